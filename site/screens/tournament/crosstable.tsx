import { apiList } from '../../lib/api.js';
import { useMe } from '../../lib/session.js';
import type { Match, Tournament } from '../../lib/types.js';
import { decimal } from '../../lib/words.js';
import { matchHref } from '../../parts/match.js';
import { Loaded, Panel, Scroller } from '../../parts/page.js';
import { readStandings, stageOf, usePartOf } from '../../parts/tournament.js';

export const MAX_CROSSTABLE = 24;

const SIGNS = { won: '1', drawn: '½', lost: '0', live: '…' };

function outcomeOf({ Running, Winner, Forfeited }: Match, name: string): keyof typeof SIGNS {
  if (Running) return 'live';
  if (Winner === name) return 'won';
  return Winner === null && Forfeited.length === 0 ? 'drawn' : 'lost';
}

export function Crosstable({ tournament }: { tournament: Tournament }) {
  const me = useMe();
  const data = usePartOf(tournament, (path) =>
    Promise.all([
      readStandings(tournament),
      apiList('GET /tournaments/{id}/matches', Number.POSITIVE_INFINITY, {
        path,
        query: { stage: stageOf(tournament) },
      }),
    ]),
  );

  function cell(match: Match | undefined, name: string, rival: string) {
    if (!match) return null;
    const outcome = outcomeOf(match, name);
    return (
      <a class={outcome} href={matchHref(tournament, match)} title={`${name} against ${rival}: ${outcome}`}>
        {SIGNS[outcome]}
      </a>
    );
  }

  return (
    <Panel>
      <Loaded data={data}>
        {([{ items: standings }, { items: matches }]) => {
          const byPair = new Map(matches.map((match) => [String(match.Players.toSorted()), match]));
          return (
            <Scroller label="Crosstable">
              <table class="cross">
                <thead>
                  <tr>
                    <th scope="col">Player</th>
                    <th scope="col">Points</th>
                    {standings.map(({ Username }, place) => (
                      <th key={Username} scope="col" title={Username}>
                        {place + 1}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {standings.map(({ Username: name, Points }, place) => (
                    <tr key={name} class={name === me ? 'mine' : undefined}>
                      <th scope="row">
                        <small>{place + 1}</small> <bdi>{name}</bdi>
                      </th>
                      <td class="key">{decimal(Points)}</td>
                      {standings.map(({ Username: rival }) => (
                        <td key={rival} class={rival === name ? 'self' : undefined}>
                          {cell(byPair.get(String([name, rival].sort())), name, rival)}
                        </td>
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
            </Scroller>
          );
        }}
      </Loaded>
    </Panel>
  );
}
