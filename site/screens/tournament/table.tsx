import { setQuery, to, useQuery } from '../../lib/address.js';
import { apiFile } from '../../lib/api.js';
import { isAdmin, useMe } from '../../lib/session.js';
import type { Standing } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { DownloadButtons } from '../../parts/export.js';
import { Field } from '../../parts/fields.js';
import { Empty, Loaded, More, Panel, useRows } from '../../parts/page.js';
import { Legend, Standings } from '../../parts/standings.js';
import type { Column } from '../../parts/table.js';
import {
  asLadder,
  hasPastLadder,
  isLadder,
  type OfTournament,
  readStandings,
  stageOf,
  usePartOf,
} from '../../parts/tournament.js';
import { Removal } from './controls.js';
import { RoundUnderWay } from './round.js';

/** A smaller field needs no search. */
const SEARCH_FROM = 20;

/** Only the admin's rows have a `Name`. */
export function isNamed({ Username, Name }: Pick<Standing, 'Username' | 'Name'>, part = ''): boolean {
  return `${Username} ${Name ?? ''}`.toLowerCase().includes(part.trim().toLowerCase());
}

export function StandingsTab({ tournament }: OfTournament) {
  if (tournament.Players === 0) return <Empty>Nobody has entered.</Empty>;
  return (
    <>
      <RoundUnderWay tournament={tournament} />
      <TablePanel tournament={tournament} />
    </>
  );
}

export function LadderTab({ tournament }: OfTournament) {
  return (
    <>
      <p class="muted">This is the ladder as it stood when the final began.</p>
      <TablePanel tournament={asLadder(tournament)} isPast />
    </>
  );
}

/** A final's table has each player's rank on the ladder beside it. */
function useLadderColumn({ tournament }: OfTournament): Column<Standing> | false {
  const isFinal = hasPastLadder(tournament);
  const ladder = useData(async () => (isFinal ? readStandings(asLadder(tournament)) : null), [isFinal]).value;
  const ranks = new Map(ladder?.items.map(({ Username, Rank }) => [Username, Rank]));
  return ranks.size > 0 && ['On the ladder', ({ Username }) => ranks.get(Username) ?? '–', 'number minor'];
}

function TablePanel({ tournament, isPast }: OfTournament & { isPast?: boolean }) {
  const me = useMe();
  const { find } = useQuery();
  const rows = useRows();
  const count = find ? undefined : rows;
  const standings = usePartOf(tournament, () => readStandings(tournament, count), [count]);
  const ladderColumn = useLadderColumn({ tournament });
  const [path, stage] = [{ id: tournament.Id }, stageOf(tournament)];

  const removal = ({ Username, Out }: Standing) => (
    <Removal tournament={tournament} player={Username} out={Out} />
  );
  const practice = ({ Username: opponent }: Standing) =>
    opponent !== me && (
      <a href={to(['play', tournament.Game], { ladder: tournament.Id, opponent })}>Practise</a>
    );
  const mayPractise = me && isLadder(tournament) && tournament.Status === 'open';
  const actions = isAdmin(me) ? !isPast && removal : mayPractise && practice;

  return (
    <Panel>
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
        {({ items: table, hasMore }) => {
          const found = table.filter((row) => isNamed(row, find));
          const shown = { items: found.slice(0, rows), hasMore: hasMore || found.length > rows };
          if (found.length === 0)
            return (
              <Empty>
                {!find ? 'No entry has been played yet.' : hasMore ? 'Searching…' : 'Nobody has such a name.'}
              </Empty>
            );
          return (
            <>
              <Standings
                tournament={tournament}
                table={table}
                rows={shown.items}
                further={[ladderColumn, actions ? ['Actions', actions, 'actions minor'] : false]}
              />
              <Legend tournament={tournament} table={table} />
              <div class="row">
                <More list={shown} />
                <DownloadButtons
                  name={`${tournament.Id}-${isPast ? 'ladder' : 'standings'}`}
                  read={(format) =>
                    apiFile('GET /tournaments/{id}/standings', { path, query: { stage, format } })
                  }
                />
              </div>
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}
