// What one player has done in one tournament. The admin also sees their bots.
import { setQuery, to, useQuery } from '../lib/address.js';
import { api, nullOn } from '../lib/api.js';
import { isAdmin, useMe } from '../lib/session.js';
import type { Game } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { CARD_GAME, plainly } from '../lib/words.js';
import { Ask, type Fields } from '../parts/actions.js';
import { BotFileField, botFileIn, Faults, ReferenceBattles } from '../parts/bot.js';
import { EntryFields, entryIn } from '../parts/entry.js';
import { Badge, Empty, Heading, Loaded, Panel, Scroller } from '../parts/page.js';
import { useGame } from '../parts/server.js';
import { StandingFigures } from '../parts/standings.js';
import {
  codeIn,
  readSubmitted,
  type Submission,
  SubmissionList,
  useSubmissions,
} from '../parts/submissions.js';
import {
  hasPastLadder,
  hasTable,
  isLadder,
  type OfTournament,
  readEntry,
  readStandings,
  takesBots,
  useChosenStage,
  usePartOf,
  useTournament,
} from '../parts/tournament.js';
import { Removal } from './tournament/controls.js';
import { MatchesOf, StageSelect } from './tournament/matches.js';

interface OfEntrant extends OfTournament {
  player: string;
}

export function Entrant({ id, name }: { id: string; name: string }) {
  return (
    <Loaded data={useTournament(id)} title={name}>
      {(tournament) => <Page tournament={tournament} player={name} />}
    </Loaded>
  );
}

function Page({ tournament: whole, player }: OfEntrant) {
  const me = useMe();
  const seesAll = isAdmin(me) && !player.startsWith('(');
  const tournament = useChosenStage(whole);
  const game = useGame(whole.Game);
  const table = usePartOf(tournament, () => readStandings(tournament)).value;
  const standing = table?.items.find(({ Username }) => Username.toLowerCase() === player.toLowerCase());
  const entry = usePartOf(whole, async () =>
    seesAll ? readEntry(whole, player).catch(nullOn('unknown_player')) : null,
  ).value;
  const account = useData(async () =>
    seesAll ? api('GET /users/{name}', { path: { name: player } }) : null,
  ).value;
  const about = (
    <>
      {account?.RealName && <bdi>{account.RealName} </bdi>}in{' '}
      <a href={to(['tournaments', whole.Id])}>{whole.Name}</a>{' '}
      {standing?.Out && <Badge>{standing.Out}</Badge>}
    </>
  );
  return (
    <>
      <Heading title={player} about={about}>
        {seesAll && game && whole.Status === 'open' && takesBots(whole) && (
          <LateBot tournament={whole} player={player} game={game} />
        )}
        {seesAll && game && whole.Status === 'open' && whole.Bots !== 'required' && (
          <LateEntry tournament={whole} player={player} game={game} />
        )}
        {standing &&
          me &&
          !isAdmin(me) &&
          me !== standing.Username &&
          isLadder(whole) &&
          whole.Status === 'open' && (
            <a class="button" href={to(['play', whole.Game], { ladder: whole.Id, opponent: player })}>
              Practise
            </a>
          )}
        {entry && <Removal tournament={whole} player={player} out={entry.Standing?.Out} />}
        {!player.startsWith('(') && (
          <a class="button" href={to(['players', player], { game: whole.Game })}>
            Profile
          </a>
        )}
      </Heading>
      {hasPastLadder(whole) && (
        <div class="filters">
          <StageSelect tournament={whole} />
        </div>
      )}
      {table && !standing && <Empty>They are not in the table.</Empty>}
      {standing && hasTable(tournament) && (
        <Panel>
          <StandingFigures tournament={tournament} standing={standing} />
          {entry && tournament === whole && <ReferenceBattles ids={entry.ReferenceBattleIds} />}
        </Panel>
      )}
      {entry && entry.Entry !== null && game?.Entry && (
        <Panel title="Entry">
          <pre>{plainly(entry.Entry)}</pre>
        </Panel>
      )}
      {seesAll && takesBots(whole) && <Bots tournament={whole} player={player} />}
      {entry && <Faults tournament={whole} faults={entry.Faults} />}
      {standing &&
        (isLadder(tournament) || tournament.Status !== 'open' ? (
          <Panel title="Matches">
            <MatchesOf tournament={tournament} player={standing.Username} />
          </Panel>
        ) : (
          <Empty>They have entered, and no match has been played yet.</Empty>
        ))}
    </>
  );
}

function LateBot({ tournament, player, game }: OfEntrant & { game: Game }) {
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

function LateEntry({ tournament: { Id: id, Clock }, player, game }: OfEntrant & { game: Game }) {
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

function Bots({ tournament, player }: OfEntrant) {
  const asked = useQuery().submission;
  return (
    <Loaded data={useSubmissions(tournament, player)}>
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
