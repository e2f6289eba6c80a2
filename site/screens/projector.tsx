import { to } from '../lib/address.js';
import { apiList } from '../lib/api.js';
import type { Tournament } from '../lib/types.js';
import { Act } from '../parts/actions.js';
import { Empty, Heading, Loaded } from '../parts/page.js';
import { Standings } from '../parts/standings.js';
import { hasBracket, Status, summaryOf, usePartOf, useTournament } from '../parts/tournament.js';
import { Bracket } from './tournament/bracket.js';

/** What a wall holds, in letters that the last row of a room can read. */
const [ROWS, BRACKET_ROUNDS] = [10, 4];

export function Projector({ id }: { id: string }) {
  const toggleFullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  return (
    <Loaded data={useTournament(id)} title="Projector">
      {(tournament) => (
        <div class="projector">
          <Heading
            title={tournament.Name}
            about={
              <>
                <Status tournament={tournament} /> {summaryOf(tournament)}
              </>
            }
          >
            {document.fullscreenEnabled && <Act does={toggleFullScreen}>Full screen</Act>}
            <a class="button" href={to(['tournaments', id])}>
              Close
            </a>
          </Heading>
          {tournament.Status === 'open' && (
            <p class="invitation">
              Enter at <b>{location.host + location.pathname + to(['tournaments', id])}</b>
            </p>
          )}
          {hasBracket(tournament) && (tournament.Rounds ?? 0) - tournament.Round <= BRACKET_ROUNDS ? (
            <Bracket tournament={tournament} most={BRACKET_ROUNDS} />
          ) : (
            <Leaders tournament={tournament} />
          )}
        </div>
      )}
    </Loaded>
  );
}

function Leaders({ tournament }: { tournament: Tournament }) {
  return (
    <Loaded
      data={usePartOf(tournament, (path) => apiList('GET /tournaments/{id}/standings', 2 * ROWS, { path }))}
    >
      {({ items }) => {
        const half = items.length > ROWS ? Math.ceil(items.length / 2) : ROWS;
        if (items.length === 0) return <Empty>Nobody has entered.</Empty>;
        return (
          <div class="halves">
            <Standings tournament={tournament} rows={items.slice(0, half)} isBrief />
            {items.length > half && (
              <Standings
                tournament={tournament}
                rows={items.slice(half)}
                label="Standings, continued"
                isBrief
              />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
