// What one player has done in one tournament. The admin also sees their bots.
import { to } from '../lib/address.js';
import { api, nullOn } from '../lib/api.js';
import { isAdmin, useMe } from '../lib/session.js';
import { useData } from '../lib/use-data.js';
import { Faults, ReferenceBattles } from '../parts/bot.js';
import { Badge, Empty, Heading, Loaded, Panel } from '../parts/page.js';
import { useGame } from '../parts/server.js';
import { StandingFigures } from '../parts/standings.js';
import {
  hasPastLadder,
  hasTable,
  isLadder,
  readEntry,
  readStandings,
  takesBots,
  useChosenStage,
  usePartOf,
  useTournament,
} from '../parts/tournament.js';
import { Value } from '../parts/value.js';
import { Bots, LateBot, LateEntry, type OfEntrant } from './admin/entrant-tools.js';
import { Removal } from './tournament/controls.js';
import { MatchesOf, StageSelect } from './tournament/matches.js';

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
          <Value value={entry.Entry} />
        </Panel>
      )}
      {seesAll && takesBots(whole) && <Bots tournament={whole} player={player} entry={entry ?? null} />}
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
