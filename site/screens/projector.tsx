import { useEffect, useState } from 'preact/hooks';
import { to } from '../lib/address.js';
import type { Match } from '../lib/types.js';
import { useFit } from '../lib/use-fit.js';
import { Act } from '../parts/actions.js';
import { MatchList } from '../parts/match-list.js';
import { Empty, Heading, Loaded } from '../parts/page.js';
import { Legend, Standings } from '../parts/standings.js';
import {
  hasBracket,
  hasTable,
  type OfTournament,
  readStandings,
  takesEntries,
  usePartOf,
  useTournament,
} from '../parts/tournament.js';
import { Bracket } from './tournament/bracket.js';
import { About } from './tournament/index.js';
import { WhyStopped, Winners } from './tournament/notes.js';
import { useRoundUnderWay } from './tournament/round.js';

/** What a wall holds, in letters that the last row of a room can read. */
const [ROWS, BRACKET_ROUNDS] = [10, 4];
const PAGE_MS = 8_000;

export function Projector({ id }: { id: string }) {
  return (
    <Loaded data={useTournament(id)} title="Projector">
      {(tournament) => <Wall tournament={tournament} />}
    </Loaded>
  );
}

/** Nobody scrolls a wall, so its letters shrink until all of it fits. */
function Wall({ tournament }: OfTournament) {
  const href = to(['tournaments', tournament.Id]);
  const roundsLeft = (tournament.Rounds ?? 0) - tournament.Round;
  const toggleFullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  return (
    <div ref={useFit()} class="projector">
      <Heading title={tournament.Name} about={<About tournament={tournament} />}>
        {document.fullscreenEnabled && <Act does={toggleFullScreen}>Full screen</Act>}
        <a class="button" href={href}>
          Close
        </a>
      </Heading>
      {takesEntries(tournament) && tournament.Top === null && (
        <p class="invitation">
          Enter at <b>{location.host + location.pathname + href}</b>
        </p>
      )}
      <WhyStopped tournament={tournament} />
      <Winners tournament={tournament} />
      {hasBracket(tournament) && roundsLeft <= BRACKET_ROUNDS ? (
        <Bracket
          tournament={tournament}
          most={roundsLeft >= BRACKET_ROUNDS - 1 ? BRACKET_ROUNDS : BRACKET_ROUNDS - 1}
        />
      ) : (
        <Leaders tournament={tournament} />
      )}
    </div>
  );
}

/** The pairings of a round that is being played take the second half of the wall. */
function Leaders({ tournament }: OfTournament) {
  const pairings = useRoundUnderWay(tournament);
  return (
    <Loaded data={usePartOf(tournament, () => readStandings(tournament, 2 * ROWS))}>
      {({ items }) => {
        if (items.length === 0) return <Empty>Nobody has entered.</Empty>;
        const table = pairings.length > 0 ? items.slice(0, ROWS) : items;
        const half = table.length > ROWS ? Math.ceil(table.length / 2) : ROWS;
        const shared = { tournament, table, isBrief: true };
        return (
          <>
            <div class="halves">
              {(hasTable(tournament) || pairings.length === 0) && (
                <Standings {...shared} rows={table.slice(0, half)} />
              )}
              {table.length > half && (
                <Standings {...shared} rows={table.slice(half)} label="Standings, continued" />
              )}
              {pairings.length > 0 && <Pairings tournament={tournament} matches={pairings} />}
            </div>
            <Legend tournament={tournament} table={table} />
          </>
        );
      }}
    </Loaded>
  );
}

/** More than fit the wall take turns. */
function Pairings({ tournament, matches }: OfTournament & { matches: Match[] }) {
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTurn((last) => last + 1), PAGE_MS);
    return () => clearInterval(timer);
  }, []);
  const pages = Math.ceil(matches.length / ROWS);
  const page = turn % pages;
  return (
    <div class="pairings">
      <h2>
        Round {matches[0]?.Round}
        {pages > 1 && `, page ${page + 1} of ${pages}`}
      </h2>
      <MatchList
        tournament={tournament}
        matches={matches.slice(page * ROWS, (page + 1) * ROWS)}
        label="Pairings"
        hidesRound
      />
    </div>
  );
}
