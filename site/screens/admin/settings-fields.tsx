import { LANGUAGES, type Language } from '../../lib/languages.js';
import type { Game, Tournament } from '../../lib/types.js';
import { FORMATS } from '../../lib/words.js';
import type { Fields } from '../../parts/actions.js';
import { Check, Field, type Option, Select } from '../../parts/fields.js';
import type { Parent } from '../../parts/page.js';
import { localTime } from './settings-body.js';

const FORMAT_HINTS: Record<string, string> = {
  'round-robin': 'Everyone meets everyone, which suits grades.',
  swiss: 'A few rounds, in which players with equal points meet.',
  knockout: 'Whoever loses a match is out.',
};
const WHO_PLAYS: Option[] = [
  ['allowed', 'People or their bots'],
  ['required', 'Only bots'],
  ['forbidden', 'Only people, live'],
];

interface GroupProps {
  /** Missing for a new tournament. */
  now: Tournament | undefined;
  /** What the form holds at present. */
  fields: Fields;
  game: Game | undefined;
}

export function Group({ title, children }: Parent & { title: string }) {
  return (
    <fieldset class="settings">
      <legend>{title}</legend>
      {children}
    </fieldset>
  );
}

export function MatchFields({ now, fields: { Format: format = 'round-robin', Ladder }, game }: GroupProps) {
  const isKnockout = format === 'knockout';
  const rankings: Option[] = [
    ['', 'What is usual for the game'],
    ['points', 'Matches won'],
    ...(game?.Moves && (Ladder || !isKnockout) ? [['battles', 'The share of battles won'] as const] : []),
    ...(game?.Plugin && !isKnockout ? [['score', "The game's mean score"] as const] : []),
  ];
  return (
    <Group title="Matches">
      <Select
        label={Ladder ? 'Format of the final' : 'Format'}
        name="Format"
        start={now?.Format}
        options={Object.entries(FORMATS)}
        hint={FORMAT_HINTS[format]}
      />
      <Field
        label="Battles in a match"
        name="Battles"
        type="number"
        min={1}
        start={now?.Battles ?? 1}
        required
        hint={game?.Moves && 'For bots, take an even number. They play each opening from both seats.'}
      />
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
      {rankings.length > 2 && (
        <Select label="Ranked by" name="RankBy" start={now?.RankBy} options={rankings} />
      )}
    </Group>
  );
}

export function TimeFields({ now, fields: { Ladder } }: GroupProps) {
  return (
    <Group title="Times">
      <Field
        label="Deadline"
        name="ClosesAt"
        type="datetime-local"
        start={localTime(now?.ClosesAt)}
        hint="From then until the start, only you can send a late entry. If you leave it empty, the start is the deadline."
      />
      <Field
        label={Ladder ? 'Final starts at' : 'Starts at'}
        name="StartsAt"
        type="datetime-local"
        start={localTime(now?.StartsAt)}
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
    </Group>
  );
}

export function PlayerFields({ now, fields }: GroupProps) {
  const who = fields.Ladder ? 'required' : fields.Bots;
  const seconds = { type: 'number', min: 0, step: 'any' } as const;
  return (
    <>
      {!fields.Ladder && (
        <Group title="Players">
          <Select label="Who may play" name="Bots" start={now?.Bots} options={WHO_PLAYS} />
          {who !== 'required' && (
            <>
              <Field
                label="Seconds on each clock"
                name="Clock.Seconds"
                {...seconds}
                start={now?.Clock?.Seconds}
                required={fields['Clock.Increment'] !== undefined}
                hint="For people. Leave it empty for the game's own clock."
              />
              <Field
                label="Seconds added for a move"
                name="Clock.Increment"
                {...seconds}
                start={now?.Clock?.Increment}
              />
            </>
          )}
        </Group>
      )}
      {who !== 'forbidden' && (
        <Group title="Bots">
          <Field
            label="A bot's seconds for a battle"
            name="BotClock.Seconds"
            {...seconds}
            start={now?.BotClock?.Seconds ?? 5}
            required
            hint="Its work is counted, so a busy server costs it nothing."
          />
          <Field
            label="A bot's seconds added for a move"
            name="BotClock.Increment"
            {...seconds}
            start={now?.BotClock?.Increment ?? 0.1}
            hint="This decides most of how long the matches take."
          />
          <Field
            label="Random moves at the start"
            name="Opening"
            type="number"
            min={0}
            start={now?.Opening}
            hint="They keep two bots from repeating one battle. Leave it empty for the game's usual number."
          />
          <Field
            label="Battles against each reference"
            name="ReferenceBattles"
            type="number"
            min={1}
            start={now?.ReferenceBattles ?? 20}
            hint="A reference is a bot of your own, such as a pass mark."
          />
          <fieldset>
            <legend>Languages</legend>
            {Object.entries(LANGUAGES).map(([language, { name }]) => (
              <Check
                key={language}
                label={name}
                name={language}
                start={now?.Languages?.includes(language as Language) ?? true}
              />
            ))}
          </fieldset>
        </Group>
      )}
    </>
  );
}

export function SourceFields({ now, fields, earlier }: GroupProps & { earlier: readonly Tournament[] }) {
  return (
    <Group title="After an earlier tournament">
      <Select
        label="Take the entries of"
        name="From"
        start={now?.From ?? ''}
        options={[['', 'None'], ...earlier.map(({ Id, Name }): Option => [Id, Name])]}
        hint="They are taken once it has ended."
      />
      {fields.From && (
        <Field
          label="Only its best"
          name="Top"
          type="number"
          min={2}
          start={now?.Top}
          hint="How many qualify. Nobody else can then enter. Leave it empty for all."
        />
      )}
    </Group>
  );
}
