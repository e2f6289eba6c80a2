import { setQuery, to, useQuery } from '../../lib/address.js';
import { api, apiFile, apiList } from '../../lib/api.js';
import { isAdmin, useMe } from '../../lib/session.js';
import type { Standing, Tournament } from '../../lib/types.js';
import { Ask } from '../../parts/actions.js';
import { DownloadButtons } from '../../parts/export.js';
import { Field } from '../../parts/fields.js';
import { Empty, Loaded, More, Panel, useRows } from '../../parts/page.js';
import { Standings } from '../../parts/standings.js';
import { hasEnded, isLadder, usePartOf } from '../../parts/tournament.js';

/** A smaller field needs no search. */
const SEARCH_FROM = 20;

export function StandingsTab({ tournament }: { tournament: Tournament }) {
  const me = useMe();
  const { find } = useQuery();
  const rows = useRows();
  const count = find ? Number.POSITIVE_INFINITY : rows;
  const standings = usePartOf(
    tournament,
    (path) => apiList('GET /tournaments/{id}/standings', count, { path }),
    [count],
  );
  const path = { id: tournament.Id };
  const isFound = ({ Username, Name }: Standing) =>
    `${Username} ${Name ?? ''}`.toLowerCase().includes(find?.trim().toLowerCase() ?? '');

  const removal = ({ Username: player, Out }: Standing) =>
    !Out && (
      <Ask
        label="Remove"
        title={`Remove ${player}?`}
        look="danger"
        does={() => api('DELETE /tournaments/{id}/entry', { path, query: { player } })}
      >
        <p>
          {tournament.Status === 'open'
            ? 'Their entry is taken out.'
            : 'They forfeit the matches still to come, and rank last.'}
        </p>
      </Ask>
    );
  const practice = ({ Username: opponent }: Standing) =>
    opponent !== me && (
      <a href={to(['play', tournament.Game], { ladder: tournament.Id, opponent })}>Practise</a>
    );
  const actions =
    isAdmin(me) && !hasEnded(tournament) ? removal : me && isLadder(tournament) ? practice : undefined;

  if (tournament.Players === 0)
    return (
      <Empty>
        Nobody has entered.{' '}
        {tournament.Status === 'open' && (
          <a href={to(['tournaments', tournament.Id, 'entry'])}>Be the first</a>
        )}
      </Empty>
    );
  return (
    <Panel>
      {tournament.TieBreak && <p class="muted">{tournament.TieBreak}</p>}
      {tournament.Players > SEARCH_FROM && (
        <div class="filters">
          <Field
            label="Find a player"
            type="search"
            start={find}
            onValue={(text) => setQuery({ find: text })}
          />
        </div>
      )}
      <Loaded data={standings}>
        {(list) => {
          const found = list.items.filter(isFound);
          const shown = { items: found.slice(0, rows), hasMore: list.hasMore || found.length > rows };
          if (found.length === 0)
            return (
              <Empty>
                {!find
                  ? 'No entry has been played yet.'
                  : list.hasMore
                    ? 'Searching…'
                    : 'Nobody has such a name.'}
              </Empty>
            );
          return (
            <>
              <Standings tournament={tournament} rows={shown.items} actions={actions} />
              <div class="row">
                <More list={shown} />
                <DownloadButtons
                  name={`${tournament.Id}-standings`}
                  read={(format) => apiFile('GET /tournaments/{id}/standings', { path, query: { format } })}
                />
              </div>
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}
