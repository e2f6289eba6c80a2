import { go, to } from '../lib/address.js';
import { api } from '../lib/api.js';
import type { Friend } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { Act, Ask, type Fields, Form } from '../parts/actions.js';
import { Field, Select } from '../parts/fields.js';
import { Badge, Empty, Heading, Loaded, Panel, PlayerLink } from '../parts/page.js';
import { useGameOptions } from '../parts/server.js';
import { Table } from '../parts/table.js';

const RENEW_MS = 4_000;

const befriend = (name: string) => api('PUT /friends/{name}', { path: { name } });

export function Friends() {
  const friends = useData(() => api('GET /friends'), [], { everyMs: RENEW_MS });

  const invite = ({ Username = '' }: Fields) => befriend(Username.trim());

  const who = ({ Username, Status }: Friend) => (
    <>
      <PlayerLink name={Username} /> {Status === 'sent' && <Badge>invited</Badge>}
      {Status === 'received' && <Badge kind="open">invites you</Badge>}
    </>
  );
  return (
    <>
      <Heading title="Friends" about="Friends can challenge each other, for rating or for fun." />
      <Panel>
        <div class="filters">
          <Form submit="Invite" does={invite} done="Your invitation is sent." empties>
            <Field label="Username" name="Username" required />
          </Form>
        </div>
        <Loaded data={friends}>
          {(list) =>
            list.length === 0 ? (
              <Empty>You have no friends here yet.</Empty>
            ) : (
              <Table
                label="Friends"
                rows={list}
                keyOf={({ Username }) => Username}
                columns={[
                  ['Player', who, 'wide'],
                  ['Actions', (friend) => <Actions friend={friend} />, 'actions'],
                ]}
              />
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}

function Actions({ friend: { Username: name, Status, Challenges } }: { friend: Friend }) {
  const games = useGameOptions();
  const end = () => api('DELETE /friends/{name}', { path: { name } });
  if (Status === 'sent')
    return (
      <Act does={end} done="Your invitation is withdrawn.">
        Withdraw
      </Act>
    );
  if (Status === 'received')
    return (
      <>
        <Act look="primary" does={() => befriend(name)} done={`You and ${name} are friends.`}>
          Accept
        </Act>
        <Act does={end} done="The invitation is declined.">
          Decline
        </Act>
      </>
    );
  return (
    <>
      <Ask
        label="Challenge"
        title={`Challenge ${name}`}
        submit="Go on"
        does={({ game = '' }) => go(to(['play', game], { rival: 'friend', opponent: name }))}
      >
        <Select label="Game" name="game" start={Challenges[0]} options={games} />
      </Ask>
      <Ask
        label="Remove"
        title={`End your friendship with ${name}?`}
        look="danger"
        will="You can no longer challenge each other, until one of you accepts a new invitation."
        does={end}
        done={`You and ${name} are no longer friends.`}
      />
    </>
  );
}
