import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { go, to } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import type { Tournament } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { type Fields, Form } from '../../parts/actions.js';
import { Check, Field, Select } from '../../parts/fields.js';
import { Panel } from '../../parts/page.js';
import { useGame, useGameOptions, useServer } from '../../parts/server.js';
import { hasEnded } from '../../parts/tournament.js';
import { Forecast } from './forecast.js';
import { AdminHeading } from './heading.js';
import { lossesBy, refuseNoLanguage, settingsIn } from './settings-body.js';
import { Group, MatchFields, PlayerFields, SourceFields, TimeFields } from './settings-fields.js';

const USUAL_CLASS = 30;
const MOST_LISTED = 1_000;

export function NewTournament() {
  return (
    <>
      <AdminHeading title="New tournament" about="Players enter until its deadline. Then it plays itself." />
      <SettingsForm />
    </>
  );
}

/** What the form within an element holds. A choice can bring further fields, so it is read again after each drawing. */
function useFields() {
  const whole = useRef<HTMLDivElement>(null);
  const [held, setHeld] = useState('{}');
  function read() {
    const given = [...new FormData(whole.current?.querySelector('form') ?? undefined)];
    setHeld(JSON.stringify(Object.fromEntries(given.filter(([, value]) => value !== ''))));
  }
  useLayoutEffect(read);
  return { fields: JSON.parse(held) as Fields, watcher: { ref: whole, onInput: read } };
}

/** For a new tournament, or to change an open one. */
export function SettingsForm({ tournament: now }: { tournament?: Tournament }) {
  const { fields, watcher } = useFields();
  const { DefaultGame } = useServer();
  const gameName = now?.Game ?? fields.Game ?? DefaultGame;
  const [game, games] = [useGame(gameName), useGameOptions()];
  const all = useData(() => api('GET /tournaments', { query: { limit: MOST_LISTED } })).value ?? [];
  const earlier = all
    .slice(all.findIndex(({ Id }) => Id === now?.Id) + 1)
    .filter(({ Game }) => Game === gameName);
  const settings = settingsIn(fields, now);
  const losses = lossesBy(
    settings,
    now,
    earlier.find(({ Id }) => Id === fields.From),
  );
  const group = { now, fields, game };

  async function save(given: Fields) {
    const body = settingsIn(given, now);
    refuseNoLanguage(body);
    // Without its fields, the choice of an earlier tournament stays as it is.
    const source =
      earlier.length > 0 && !isSourceFixed(now, earlier) ? {} : { From: undefined, Top: undefined };
    const { Id } = await (now
      ? api('PUT /tournaments/{id}', { path: { id: now.Id }, body: { ...body, ...source } })
      : api('POST /tournaments', { body: { ...body, Id: given.Id?.trim(), Game: gameName } }));
    go(to(['tournaments', Id]));
  }

  return (
    <div {...watcher}>
      <Panel>
        <Form submit={now ? 'Save' : 'Create'} does={save}>
          <Group title="What it is">
            <Field label="Name" name="Name" start={now?.Name} required />
            {!now && (
              <Field
                label="Short name"
                name="Id"
                hint="For its address, such as friday. You may leave it empty."
              />
            )}
            {!now && <Select label="Game" name="Game" start={DefaultGame} options={games} />}
            <Check
              label="Ladder: until the deadline, each new entry at once plays all the others"
              name="Ladder"
              start={now?.Ladder}
            />
          </Group>
          <MatchFields {...group} />
          <TimeFields {...group} />
          {game?.Moves && <PlayerFields {...group} />}
          {earlier.length > 0 && !isSourceFixed(now, earlier) && (
            <SourceFields {...group} earlier={earlier} />
          )}
          <Group title="Forecast">
            <Field
              label="Players to expect"
              name="expected"
              type="number"
              min={2}
              start={now && now.Players >= 2 ? now.Players : USUAL_CLASS}
              hint="This is only for the forecast."
            />
            <Forecast
              noun={settings.Ladder ? 'final' : 'tournament'}
              saved={now}
              plan={{
                format: settings.Format,
                players: Math.min(
                  Math.round(Number(fields.expected)),
                  settings.Top ?? Number.POSITIVE_INFINITY,
                ),
                battles: settings.Battles ?? 1,
                rounds: settings.Rounds ?? null,
                roundSeconds: settings.RoundSeconds ?? 0,
                referenceBattles: (now?.References.length ?? 0) * (settings.ReferenceBattles ?? 0),
                increment: settings.BotClock?.Increment ?? null,
              }}
            />
          </Group>
          {losses.length > 0 && (
            <p class="warning" role="status">
              {losses.join(' ')}
            </p>
          )}
        </Form>
      </Panel>
    </div>
  );
}

/** The entries of an earlier tournament are taken once it has ended. */
function isSourceFixed(now: Tournament | undefined, earlier: readonly Tournament[]): boolean {
  return earlier.some((source) => source.Id === now?.From && hasEnded(source));
}
