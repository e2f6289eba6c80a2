import { useState } from 'preact/hooks';
import { go, to } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import type { Body, Tournament } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { CARD_GAME, FORMATS } from '../../lib/words.js';
import { type Fields, Form } from '../../parts/actions.js';
import { Check, Field, type Option, Select } from '../../parts/fields.js';
import { Panel } from '../../parts/page.js';
import { useGame, useGameOptions } from '../../parts/server.js';
import { AdminHeading } from './heading.js';

const BOTS: Option[] = [
  ['allowed', 'Allowed'],
  ['required', 'Required'],
  ['forbidden', 'Forbidden'],
];
const RANKINGS: Option[] = [
  ['', "The game's choice"],
  ['points', 'Points'],
  ['score', 'Score'],
  ['battles', 'Share of battles won'],
];

/** As a field of the type `datetime-local` holds it. */
function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** A field that is empty, or not shown, gets its default. */
function settingsIn(fields: Fields) {
  const number = (name: string) => (fields[name] === undefined ? null : Number(fields[name]));
  return {
    Name: fields.Name,
    Format: fields.Format,
    Battles: number('Battles'),
    Rounds: number('Rounds'),
    RankBy: fields.RankBy ?? null,
    StartsAt: fields.StartsAt ? new Date(fields.StartsAt).toISOString() : null,
    RoundSeconds: number('RoundSeconds'),
    Ladder: fields.Ladder !== undefined,
    Bots: fields.Bots ?? null,
    Clock: fields.Seconds ? { Seconds: number('Seconds'), Increment: number('Increment') ?? 0 } : null,
    From: fields.From ?? null,
    Top: number('Top'),
  } as Omit<Body<'POST /tournaments'>, 'Id' | 'Game'>;
}

export function NewTournament() {
  return (
    <>
      <AdminHeading title="New tournament" about="Players enter until it starts. Then it plays itself." />
      <SettingsForm />
    </>
  );
}

/** For a new tournament, or to change an open one. */
export function SettingsForm({ tournament: now }: { tournament?: Tournament }) {
  const [gameName, setGame] = useState(now?.Game ?? CARD_GAME);
  const [format, setFormat] = useState<string>(now?.Format ?? 'round-robin');
  const [isLadder, setLadder] = useState(now?.Ladder ?? false);
  const [from, setFrom] = useState(now?.From ?? '');
  const [game, games] = [useGame(gameName), useGameOptions()];
  const earlier = (useData(() => api('GET /tournaments')).value ?? []).filter(
    ({ Game, Id }) => Game === gameName && Id !== now?.Id,
  );

  async function save(fields: Fields) {
    const body = settingsIn(fields);
    const { Id } = await (now
      ? api('PUT /tournaments/{id}', { path: { id: now.Id }, body })
      : api('POST /tournaments', { body: { ...body, Id: fields.Id?.trim(), Game: gameName } }));
    go(to(['tournaments', Id]));
  }

  return (
    <Panel>
      <Form submit={now ? 'Save' : 'Create'} does={save}>
        <div class="settings">
          <Field label="Name" name="Name" start={now?.Name} required />
          {!now && <Field label="Short name" name="Id" hint="For its address, such as friday. Optional." />}
          {!now && <Select label="Game" start={gameName} options={games} onValue={setGame} />}
          <Select
            label="Format"
            name="Format"
            start={format}
            options={Object.entries(FORMATS)}
            onValue={setFormat}
          />
          <Field label="Battles in a match" name="Battles" type="number" min={1} start={now?.Battles ?? 1} />
          {format === 'swiss' && (
            <Field
              label="Rounds"
              name="Rounds"
              type="number"
              min={1}
              start={now?.Rounds}
              hint="Leave it empty to fit the field."
            />
          )}
          {format !== 'knockout' && (game?.Plugin || game?.Moves) && (
            <Select label="Ranked by" name="RankBy" start={now?.RankBy} options={RANKINGS} />
          )}
          <Field
            label="Starts at"
            name="StartsAt"
            type="datetime-local"
            start={now?.StartsAt && localTime(now.StartsAt)}
            hint="Leave it empty to start it yourself."
          />
          <Field
            label="Seconds between rounds"
            name="RoundSeconds"
            type="number"
            min={0}
            step="any"
            start={now?.RoundSeconds ?? 0}
            hint="A pause lets a room follow it."
          />
          {game?.Moves && !isLadder && (
            <>
              <Select label="Bots" name="Bots" start={now?.Bots} options={BOTS} />
              <Field
                label="Seconds on each clock"
                name="Seconds"
                type="number"
                min={1}
                step="any"
                start={now?.Clock?.Seconds}
                hint="Leave it empty for the game's own clock."
              />
              <Field
                label="Seconds added for a move"
                name="Increment"
                type="number"
                min={0}
                step="any"
                start={now?.Clock?.Increment}
              />
            </>
          )}
          {(earlier.length > 0 || from) && (
            <Select
              label="Take the entries of"
              name="From"
              start={from}
              onValue={setFrom}
              options={[['', 'None'], ...earlier.map(({ Id, Name }): Option => [Id, Name])]}
            />
          )}
          {from && (
            <Field
              label="Only its best"
              name="Top"
              type="number"
              min={2}
              start={now?.Top}
              hint="How many. Leave it empty for all."
            />
          )}
        </div>
        <Check
          label="Ladder: until the start, each new entry plays all the others at once"
          name="Ladder"
          start={isLadder}
          onValue={setLadder}
        />
      </Form>
    </Panel>
  );
}
