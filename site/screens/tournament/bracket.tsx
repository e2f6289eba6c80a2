import { api } from '../../lib/api.js';
import { useMe } from '../../lib/session.js';
import type { Match, Tournament } from '../../lib/types.js';
import { causeOf, hasScore, isLive, matchHref } from '../../parts/match.js';
import { Loaded, Panel, Scroller } from '../../parts/page.js';
import { usePartOf } from '../../parts/tournament.js';

const NAMES_FROM_LAST = ['Final', 'Semi-finals', 'Quarter-finals'];

/** It shows the last `most` rounds, since each one before them doubles its height. */
export function Bracket({ tournament, most = 6 }: { tournament: Tournament; most?: number }) {
  const last = tournament.Rounds ?? 0;
  const first = Math.max(1, last - most + 1);
  const rounds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const data = usePartOf(tournament, (path) =>
    Promise.all(
      rounds.map((round) =>
        round > tournament.Round + 1 ? [] : api('GET /tournaments/{id}/matches', { path, query: { round } }),
      ),
    ),
  );

  return (
    <Panel>
      {first > 1 && <p class="muted">From round {first} on. The list of matches has the rounds before.</p>}
      <Loaded data={data}>
        {(played) => (
          <Scroller label="Bracket">
            <div class="bracket">
              {rounds.map((round, column) => (
                <div key={round}>
                  <h2>{NAMES_FROM_LAST[last - round] ?? `Round ${round}`}</h2>
                  <ol>
                    {Array.from({ length: 2 ** (last - round) }, (_, place) => (
                      <li key={place}>
                        <Tie
                          tournament={tournament}
                          match={played[column]?.[place]}
                          feeders={played[column - 1]?.slice(2 * place, 2 * place + 2)}
                        />
                      </li>
                    ))}
                  </ol>
                </div>
              ))}
            </div>
          </Scroller>
        )}
      </Loaded>
    </Panel>
  );
}

/** Until a match has begun, it shows the winners of the two that feed it. */
function Tie({ tournament, match, feeders }: { tournament: Tournament; match?: Match; feeders?: Match[] }) {
  const me = useMe();
  const isBye = match?.Players[1] === null;
  // Seats are drawn, and the lines should not cross.
  const isSwapped = match && feeders?.[0]?.Winner === match.Players[1];
  const sides = (isSwapped ? [1, 0] : [0, 1]).map((seat) => {
    const name = match ? match.Players[seat] : feeders?.[seat]?.Winner;
    const kinds = [
      name && name === match?.Winner && 'winner',
      name && name === me && 'mine',
      !name && 'muted',
    ];
    return (
      <span key={seat} class={kinds.filter(Boolean).join(' ')}>
        <bdi>{name ?? (isBye ? 'bye' : '…')}</bdi>
        {match && hasScore(match) && <b>{match.Wins[seat]}</b>}
      </span>
    );
  });
  if (!match || isBye) return <div class="tie">{sides}</div>;
  const note = isLive(tournament, match) ? 'being played' : causeOf(match);
  return (
    <a class={match.Running ? 'tie live' : 'tie'} href={matchHref(tournament, match)}>
      {sides}
      {note && <small>{note}</small>}
    </a>
  );
}
