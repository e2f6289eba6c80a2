// The admin's part of a player's page in a tournament.
import { setQuery, useQuery } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import type { Game } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { CARD_GAME } from '../../lib/words.js';
import { Ask, type Fields } from '../../parts/actions.js';
import { BotFileField, botFileIn } from '../../parts/bot.js';
import { EntryFields, entryIn } from '../../parts/entry.js';
import { Empty, Loaded, Panel, Scroller } from '../../parts/page.js';
import {
  codeIn,
  readSubmitted,
  type Submission,
  SubmissionList,
  useSubmissions,
} from '../../parts/submissions.js';
import type { OfTournament, OwnEntry } from '../../parts/tournament.js';

export interface OfEntrant extends OfTournament {
  player: string;
}

export function LateBot({ tournament, player, game }: OfEntrant & { game: Game }) {
  const languages = tournament.Languages ?? [];

  function send(fields: Fields, form: HTMLFormElement) {
    const { file } = botFileIn(form, languages);
    return api('PUT /tournaments/{id}/bot/{file}', {
      path: { id: tournament.Id, file: file.name },
      query: { player, entry: JSON.stringify(entryIn(fields, game).Entry) },
      body: file,
    });
  }

  return (
    <Ask
      label="Send a bot for them"
      title={`Send a bot for ${player}`}
      submit="Send"
      will="It becomes their newest submission, also after the deadline, and is marked as sent by you. If it passes its trial, it replaces the bot that counts."
      does={send}
      done={`The bot is sent for ${player}.`}
    >
      <BotFileField languages={languages} />
      <EntryFields game={game} label="Its entry" />
    </Ask>
  );
}

export function LateEntry({ tournament: { Id: id, Clock }, player, game }: OfEntrant & { game: Game }) {
  const enter = (fields: Fields) =>
    api('PUT /tournaments/{id}/entry', {
      path: { id },
      query: { player },
      body: { Entry: entryIn(fields, game).Entry },
    });
  return (
    <Ask
      label="Enter them"
      title={`Enter ${player}`}
      submit="Enter"
      will={`This works after the deadline too, and replaces any entry that they have.${Clock ? ' They then play live.' : ''}`}
      does={enter}
      done={`${player} has entered.`}
    >
      {game.Name === CARD_GAME ? (
        <p>They play with their present deck.</p>
      ) : (
        <EntryFields game={game} label="Their entry" />
      )}
    </Ask>
  );
}

export function Bots({ tournament, player, entry }: OfEntrant & { entry: OwnEntry | null }) {
  const asked = useQuery().submission;
  return (
    <Loaded data={useSubmissions(tournament, entry, player)}>
      {(submissions) => {
        const shown =
          submissions.find((each) => String(each.Number) === asked) ??
          submissions.find(({ Counts }) => Counts) ??
          submissions[0];
        if (!shown) return <Empty>They have sent no bot.</Empty>;
        const reading = (submission: Submission) => (
          <button
            type="button"
            aria-pressed={submission === shown}
            onClick={() => setQuery({ submission: submission.Number })}
          >
            Read
          </button>
        );
        return (
          <div class="halves">
            <Panel title={`Source of submission ${shown.Number}`}>
              {shown.Language === 'wasm' ? (
                <Empty>This bot is compiled, so it has no source here. You can download its file.</Empty>
              ) : (
                <Source key={shown.Number} tournament={tournament} player={player} submission={shown} />
              )}
            </Panel>
            <Panel title="Submissions">
              <SubmissionList
                tournament={tournament}
                submissions={submissions}
                player={player}
                actions={reading}
              />
            </Panel>
          </div>
        );
      }}
    </Loaded>
  );
}

function Source({ tournament, player, submission }: OfEntrant & { submission: Submission }) {
  const read = async () => (await codeIn(await readSubmitted(tournament, submission, player))).trimEnd();
  return (
    <Loaded data={useData(read, [], { isFixed: true })}>
      {(code) => (
        <div class="source">
          <Scroller label="Source">
            <pre aria-hidden="true">
              {code
                .split('\n')
                .map((_, index) => index + 1)
                .join('\n')}
            </pre>
            <pre>{code}</pre>
          </Scroller>
        </div>
      )}
    </Loaded>
  );
}
