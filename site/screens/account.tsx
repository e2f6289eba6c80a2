import { go, to } from '../lib/address.js';
import { api } from '../lib/api.js';
import { isAdmin, setSession, useMe } from '../lib/session.js';
import { toast } from '../lib/toast.js';
import { useData } from '../lib/use-data.js';
import { Act, Ask, type Fields, Form } from '../parts/actions.js';
import { Field, TextBox } from '../parts/fields.js';
import { Heading, Loaded, Panel } from '../parts/page.js';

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

export function Account() {
  const name = useMe() as string;
  const path = { name };
  const profile = useData(() => api('GET /users/{name}', { path }));

  async function save({ Name, Bio }: Fields) {
    await api('PUT /users/{name}', { path, body: { Name: Name ?? null, Bio: Bio ?? null } });
    toast('Your profile is saved.');
  }

  async function changePassword({ Password, NewPassword = '' }: Fields, form: HTMLFormElement) {
    await api('PUT /users/{name}/password', { path, body: { Password, NewPassword } });
    form.reset();
    toast('Your password is changed.');
  }

  return (
    <>
      <Heading title="Your account" about={name}>
        <Act does={logOut}>Log out</Act>
      </Heading>
      <div class="halves">
        <Panel title="Profile" aside={<a href={to(['players', name])}>As others see it</a>}>
          <Loaded data={profile}>
            {({ Name, Bio }) => (
              <Form submit="Save" does={save}>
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
          <Form submit="Change password" does={changePassword}>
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
        </Panel>
      </div>
      {!isAdmin(name) && (
        <div class="row">
          <Ask
            label="Delete account"
            title="Delete your account?"
            look="danger"
            does={({ Password }) => api('DELETE /users/{name}', { path, body: { Password } }).then(leave)}
          >
            <p>Your cards, coins and ratings go with it. This cannot be undone.</p>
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
