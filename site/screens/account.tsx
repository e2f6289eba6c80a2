import { go, to } from '../lib/address.js';
import { api } from '../lib/api.js';
import { explain } from '../lib/problems.js';
import { isAdmin, ownKey, session, setSession, useMe } from '../lib/session.js';
import { forgetAll, keysFrom } from '../lib/storage.js';
import { useData } from '../lib/use-data.js';
import { Act, Ask, type Fields, Form } from '../parts/actions.js';
import { NotifyButton } from '../parts/alerts.js';
import { Check, Field, TextBox } from '../parts/fields.js';
import { Heading, Loaded, Panel } from '../parts/page.js';

const CLASSIC_TOKEN_END = '-mtcgToken';

function leave(): void {
  go('#/');
  setSession(null);
}

/** The browser forgets the token even if the server cannot be told. */
async function logOut(): Promise<void> {
  const told = api('DELETE /sessions');
  leave();
  await told;
}

/** On a classroom's computer, the next student could read a draft that stays behind. */
function LogOut() {
  const drafts = ownKey('draft.');
  if (keysFrom(drafts).length === 0) return <Act does={logOut}>Log out</Act>;

  function leaveDrafts({ keeps }: Fields) {
    if (!keeps) forgetAll(drafts);
    return logOut();
  }
  return (
    <Ask
      label="Log out"
      title="Remove your drafts?"
      look="danger"
      will="This browser holds a bot, a deck or an entry that you have not sent. Logging out removes these drafts, so that the next person at this computer cannot read them."
      does={leaveDrafts}
    >
      <Check label="Keep my drafts, because only I use this computer" name="keeps" />
    </Ask>
  );
}

export function Account() {
  const name = useMe() as string;
  const path = { name };
  const profile = useData(() => api('GET /users/{name}', { path }));

  const save = ({ Name, Bio }: Fields) =>
    api('PUT /users/{name}', { path, body: { Name: Name ?? null, Bio: Bio ?? null } });
  const changePassword = ({ Password, NewPassword = '' }: Fields) =>
    api('PUT /users/{name}/password', { path, body: { Password, NewPassword } });
  const isSetAtStart = isAdmin(name) && !session.value?.token.endsWith(CLASSIC_TOKEN_END);

  async function deleteAccount({ Password }: Fields) {
    await api('DELETE /users/{name}', { path, body: { Password } });
    for (const kind of ['draft.', 'entry.', 'inbox']) forgetAll(ownKey(kind));
    leave();
  }

  return (
    <>
      <Heading title="Your account" about={name}>
        <NotifyButton />
        <LogOut />
      </Heading>
      <div class="halves">
        <Panel title="Profile" aside={<a href={to(['players', name])}>As others see it</a>}>
          <Loaded data={profile}>
            {({ Name, Bio }) => (
              <Form submit="Save" does={save} done="Your profile is saved.">
                <Field
                  label="Name"
                  name="Name"
                  start={Name}
                  hint="Other players see this name."
                  autocomplete="nickname"
                />
                <TextBox label="About you" name="Bio" start={Bio} />
              </Form>
            )}
          </Loaded>
        </Panel>
        <Panel title="Password">
          {isSetAtStart ? (
            <p class="muted">{explain('admin_reserved', '')}</p>
          ) : (
            <Form submit="Change password" does={changePassword} done="Your password is changed." empties>
              <Field
                label="Current password"
                name="Password"
                type="password"
                autocomplete="current-password"
                required
              />
              <Field
                label="New password"
                name="NewPassword"
                type="password"
                autocomplete="new-password"
                required
              />
            </Form>
          )}
        </Panel>
      </div>
      {profile.value?.Listed && (
        <p class="muted">Your account came from a class list, so only the admin can delete it.</p>
      )}
      {profile.value && !profile.value.Listed && !isAdmin(name) && (
        <div class="row">
          <Ask
            label="Delete account"
            title="Delete your account?"
            look="danger"
            will="Your cards, coins, ratings and bots go with it. This cannot be undone."
            does={deleteAccount}
            done="Your account is deleted."
          >
            <Field
              label="Your password"
              name="Password"
              type="password"
              autocomplete="current-password"
              required
            />
          </Ask>
        </div>
      )}
    </>
  );
}
