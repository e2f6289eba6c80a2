import { setQuery, useQuery } from '../../lib/address.js';
import { api, apiFile, apiList, untilAnswered } from '../../lib/api.js';
import { isAdmin } from '../../lib/session.js';
import { toast } from '../../lib/toast.js';
import type { Answer } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { Act, Ask, type Fields } from '../../parts/actions.js';
import { DownloadButtons } from '../../parts/export.js';
import { Field } from '../../parts/fields.js';
import { Badge, Empty, Loaded, More, Panel, PlayerLink, useRows } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { AdminHeading } from './heading.js';

type User = Answer<'GET /users'>[number];

export function Players() {
  const search = useQuery().search?.trim() || undefined;
  const rows = useRows();
  const data = useData(() => apiList('GET /users', rows, { query: { search } }), [rows, search]);
  const who = ({ Username, Name, Banned }: User) => (
    <>
      <PlayerLink name={Username} /> {Name && <bdi class="muted">{Name}</bdi>}{' '}
      {Banned && <Badge kind="failed">banned</Badge>}
    </>
  );
  return (
    <>
      <AdminHeading title="Players" about="Every account on this server." />
      <Panel>
        <div class="filters">
          <Field
            label="Username begins with"
            type="search"
            start={search}
            onValue={(text) => setQuery({ search: text })}
          />
          <DownloadButtons
            name="players"
            read={(format) => apiFile('GET /users', { query: { search, format } })}
          />
        </div>
        <Loaded data={data}>
          {(list) =>
            list.items.length === 0 ? (
              <Empty>Nobody has such a name.</Empty>
            ) : (
              <>
                <Table
                  label="Players"
                  rows={list.items}
                  keyOf={({ Username }) => Username}
                  columns={[
                    ['Player', who, 'wide'],
                    ['Coins', ({ Coins }) => Coins, 'number minor'],
                    ['Actions', (user) => <Actions user={user} />, 'actions'],
                  ]}
                />
                <More list={list} />
              </>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}

function Actions({ user: { Username: name, Banned, Coins } }: { user: User }) {
  const path = { name };
  const addCoins = ({ Amount }: Fields) =>
    untilAnswered((key) =>
      api('POST /transactions/coins', { body: { Username: name, Amount: Number(Amount) }, key }),
    );

  async function setPassword({ NewPassword = '' }: Fields) {
    await api('PUT /users/{name}/password', { path, body: { NewPassword } });
    toast(`${name} has a new password.`);
  }

  if (isAdmin(name)) return null;
  return (
    <>
      <Ask label="Coins" title={`Give ${name} coins`} submit="Give" does={addCoins}>
        <Field
          label="Amount"
          name="Amount"
          type="number"
          hint={`They have ${Coins}. A negative amount takes coins back.`}
          required
        />
      </Ask>
      <Ask label="Password" title={`Set the password of ${name}`} submit="Set" does={setPassword}>
        <Field label="New password" name="NewPassword" required />
      </Ask>
      {Banned ? (
        <Act does={() => api('DELETE /bans/{name}', { path })}>Lift ban</Act>
      ) : (
        <Ask
          label="Ban"
          title={`Ban ${name}?`}
          look="danger"
          does={({ Reason }) => api('PUT /bans/{name}', { path, body: { Reason } })}
        >
          <p>They can no longer log in or play, and are taken out of their tournaments.</p>
          <Field label="Reason" name="Reason" hint="They will see it." />
        </Ask>
      )}
      <Ask
        label="Delete"
        title={`Delete ${name}?`}
        look="danger"
        does={() => api('DELETE /users/{name}', { path })}
      >
        <p>Their cards, coins and ratings go with the account. This cannot be undone.</p>
      </Ask>
    </>
  );
}
