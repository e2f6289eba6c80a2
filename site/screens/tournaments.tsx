import { setQuery, useQuery } from '../lib/address.js';
import { apiList } from '../lib/api.js';
import { isAdmin, useMe } from '../lib/session.js';
import { useData } from '../lib/use-data.js';
import { capitalised } from '../lib/words.js';
import { Check, type Option, Select } from '../parts/fields.js';
import { Empty, Heading, Loaded, More, Panel, useRows } from '../parts/page.js';
import { TournamentList } from '../parts/tournament.js';

const RENEW_MS = 5_000;
const STATUSES = ['open', 'running', 'finished', 'cancelled', 'failed'] as const;

export function Tournaments() {
  const me = useMe();
  const [query, rows] = [useQuery(), useRows()];
  const status = STATUSES.find((each) => each === query.status);
  const player = query.mine && me;
  const data = useData(
    () => apiList('GET /tournaments', rows, { query: { status, player } }),
    [rows, status, player],
    { everyMs: RENEW_MS },
  );
  return (
    <>
      <Heading title="Tournaments" about="And ladders, where each new entry plays all the others at once.">
        {isAdmin(me) && (
          <a class="button primary" href="#/admin/tournament">
            New tournament
          </a>
        )}
      </Heading>
      <Panel>
        <div class="filters">
          <Select
            label="Status"
            start={status}
            options={[['', 'Any'], ...STATUSES.map((each): Option => [each, capitalised(each)])]}
            onValue={(value) => setQuery({ status: value })}
          />
          {me && (
            <Check
              label="Only mine"
              start={Boolean(player)}
              onValue={(isOn) => setQuery({ mine: isOn ? 1 : undefined })}
            />
          )}
        </div>
        <Loaded data={data}>
          {(list) => (
            <>
              {list.items.length > 0 ? (
                <TournamentList tournaments={list.items} />
              ) : (
                <Empty>There are none.</Empty>
              )}
              <More list={list} />
            </>
          )}
        </Loaded>
      </Panel>
    </>
  );
}
