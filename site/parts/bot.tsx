// What a bot's owner and the admin see of it: its file, its faults and its output.

import { useState } from 'preact/hooks';
import { to } from '../lib/address.js';
import { api } from '../lib/api.js';
import { LANGUAGES, type Language } from '../lib/languages.js';
import { Problem } from '../lib/problems.js';
import { isAdmin, useMe } from '../lib/session.js';
import type { Answer, Battle } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { decimal } from '../lib/words.js';
import { Field } from './fields.js';
import { matchPage } from './match.js';
import { Loaded, Panel, type Parent } from './page.js';
import type { OfTournament, OwnEntry } from './tournament.js';

const ANY_OF = new Intl.ListFormat('en', { type: 'disjunction' });

const endingsOf = (languages: readonly Language[]) => languages.flatMap((name) => LANGUAGES[name].endings);

export function BotFileField({
  languages,
  ...rest
}: {
  languages: readonly Language[];
  hint?: string;
  onValue?(path: string): void;
}) {
  return (
    <Field
      label="The bot's file"
      name="bot"
      type="file"
      accept={String(endingsOf(languages))}
      required
      {...rest}
    />
  );
}

/** The file that was chosen in that field, and the language that its ending names. */
export function botFileIn(form: HTMLFormElement, languages: readonly Language[]) {
  const file = new FormData(form).get('bot') as File;
  const fits = (ending: string) => file.name.toLowerCase().endsWith(ending);
  const language = languages.find((name) => LANGUAGES[name].endings.some(fits));
  if (!language)
    throw new Problem(`Choose a file that ends in ${ANY_OF.format(endingsOf(languages))}.`, 'bot');
  return { file, language };
}

/** What a bot has printed. It takes the focus, so that keys can scroll it. */
export function Printed({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari does not focus a scrolling box by itself.
    <pre class="printed" tabIndex={0}>
      {text}
    </pre>
  );
}

export function Fault({ output, children }: Parent & { output: string }) {
  return (
    <div class="fault">
      <p>{children}</p>
      {output && <Printed text={output} />}
    </div>
  );
}

export function Faults({ tournament, faults }: OfTournament & { faults: OwnEntry['Faults'] }) {
  if (faults.length === 0) return null;
  return (
    <Panel title="Latest faults in matches">
      {faults.toReversed().map(({ Match, Reason, Output }, index) => (
        <Fault key={index} output={Output}>
          <a href={matchPage(tournament, Match)}>Match {Match}</a>: {Reason}
        </Fault>
      ))}
    </Panel>
  );
}

export function ReferenceBattles({ ids }: { ids: OwnEntry['ReferenceBattleIds'] }) {
  return Object.entries(ids).map(
    ([name, battles]) =>
      battles.length > 0 && (
        <details key={name}>
          <summary>The battles against {name}</summary>
          <p class="row">
            {battles.map((id, index) => (
              <a key={id} class="score" href={to(['battles', id])}>
                Battle {index + 1}
              </a>
            ))}
          </p>
        </details>
      ),
  );
}

interface OutputProps {
  battle: Battle;
  /** That of the move which the replay shows. */
  number: number;
}

/** Beside a replay's move. A bot is run again to get its output, so the admin has to ask for that. */
export function OutputBeside({ battle, number }: OutputProps) {
  const me = useMe();
  const [asked, ask] = useState<string>();
  // The server's own seats are named in brackets.
  const owners = battle.Players.flatMap(({ Username, Bot }) =>
    Bot && !Username.startsWith('(') ? Username : [],
  );
  const player = asked ?? owners.find((name) => name === me);
  const offered = isAdmin(me) ? owners.filter((name) => name !== player) : [];
  return (
    <>
      {player && <Output key={`${battle.Id} ${player}`} battle={battle} number={number} player={player} />}
      {offered.map((name) => (
        <button key={name} type="button" onClick={() => ask(name)}>
          <span>
            Show the output of <bdi>{name}</bdi>
          </span>
        </button>
      ))}
    </>
  );
}

function timeOf(seconds: number): string {
  const [amount, unit] = seconds < 1 ? [1000 * seconds, 'ms'] : [seconds, 's'];
  return `${decimal(Number(amount.toPrecision(3)))} ${unit}`;
}

/** It shows the bot's latest move, and at the end a last try that was no move. */
function Output({ battle, number, player }: OutputProps & { player: string }) {
  const bot = player === useMe() ? 'Your bot' : `The bot of ${player}`;
  const [path, query] = [{ id: battle.Id }, { player }];
  const data = useData<Answer<'GET /battles/{id}/output'>>(
    ({ signal }) => api('GET /battles/{id}/output', { path, query, signal }),
    [],
    {
      isFixed: true,
    },
  );
  return (
    <section
      class={data.value?.some(({ Text, Fault }) => Text || Fault) ? 'output tall' : 'output'}
      aria-label="Output"
    >
      <Loaded data={data}>
        {(notes) => {
          const note = notes.findLast((each) => each.Number <= number || number === battle.Moves?.length);
          if (!note) return <p class="muted">{bot} has not moved yet.</p>;
          return (
            <>
              <p>
                {bot} took <b>{timeOf(note.Seconds)}</b> for move {note.Number}
                {note.Fault ? ', and forfeited.' : note.Text ? ', and printed:' : '.'}
              </p>
              {(note.Text || note.Fault) && <Printed text={note.Text + (note.Fault ?? '')} />}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
