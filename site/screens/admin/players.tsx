import { setQuery, useQuery } from '../../lib/address.js';
import { api, apiFile, apiList, untilAnswered } from '../../lib/api.js';
import { isAdmin } from '../../lib/session.js';
import { toast } from '../../lib/toast.js';
import type { Answer } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { counted } from '../../lib/words.js';
import { Ask, type Fields } from '../../parts/actions.js';
import { DownloadButtons } from '../../parts/export.js';
import { Field } from '../../parts/fields.js';
import { Badge, Empty, Loaded, More, Panel, PlayerLink, useRows } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { AdminHeading } from './heading.js';

type User = Answer<'GET /users'>[number];

export function Players() {
  const search = useQuery().search?.trim() || undefined;
  const rows = useRows();
  const data = useData(() => apiList('GET /users', rows, { query: { contains: search } }), [rows, search]);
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
            label="Find a username or a name"
            type="search"
            start={search}
            onValue={(text) => setQuery({ search: text })}
          />
          <DownloadButtons
            name="players"
            read={(format) => apiFile('GET /users', { query: { contains: search, format } })}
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

  async function addCoins({ Amount }: Fields) {
    const body = { Username: name, Amount: Number(Amount) };
    const { Balance } = await untilAnswered((key) => api('POST /transactions/coins', { body, key }));
    toast(`${name} now has ${counted(Balance, 'coin')}.`);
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
      <Ask
        label="Password"
        title={`Set the password of ${name}`}
        submit="Set"
        will="Their present password stops working, and they are logged out everywhere."
        does={({ NewPassword = '' }) => api('PUT /users/{name}/password', { path, body: { NewPassword } })}
        done={`${name} has a new password.`}
      >
        <Field label="New password" name="NewPassword" required />
      </Ask>
      {Banned ? (
        <Ask
          label="Lift ban"
          title={`Lift the ban of ${name}?`}
          will="They can log in and play again, and are put back into their tournaments that have not started."
          does={() => api('DELETE /bans/{name}', { path })}
          done={`${name} is no longer banned.`}
        />
      ) : (
        <Ask
          label="Ban"
          title={`Ban ${name}?`}
          look="danger"
          will="They can no longer log in or play, and are taken out of their tournaments. You can lift the ban, but they lose their running battles and their tournaments that have started."
          does={({ Reason }) => api('PUT /bans/{name}', { path, body: { Reason } })}
          done={`${name} is banned.`}
        >
          <Field label="Reason" name="Reason" hint="They will see it." />
        </Ask>
      )}
      <Ask
        label="Delete"
        title={`Delete ${name}?`}
        look="danger"
        will="Their name, bots, cards, coins and ratings go with the account, so take the grades first. This cannot be undone."
        does={() => api('DELETE /users/{name}', { path })}
        done={`${name} is deleted.`}
      />
    </>
  );
}
