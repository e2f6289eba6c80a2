import { address, go, to, useQuery } from '../lib/address.js';
import { api } from '../lib/api.js';
import { setSession } from '../lib/session.js';
import { type Fields, Form } from '../parts/actions.js';
import { Field } from '../parts/fields.js';
import { Heading, Panel } from '../parts/page.js';
import { useServer } from '../parts/server.js';

/** It also stands in for any screen that needs a login, which then appears in its place. */
export function LogIn({ isNew = false }: { isNew?: boolean }) {
  const { next = '#/' } = useQuery();
  const back = /^#\/(login|register)\b/.test(address.value) ? next : address.value;
  const isClosed = useServer().Limits.Registrations === 0;
  const title = isNew ? 'Register' : 'Log in';

  async function logIn({ Username: typed = '', Password = '' }: Fields) {
    const body = { Username: typed.trim(), Password };
    if (isNew) await api('POST /users', { body });
    const token = await api('POST /sessions', { body });
    // The name as it was registered, which may differ in case from what was typed.
    const { Username } = await api('GET /stats', { token });
    go(back);
    setSession({ username: Username, token });
  }

  return (
    <div class="narrow stack">
      <Heading title={title} />
      <Panel>
        <Form submit={title} does={logIn}>
          <Field label="Username" name="Username" autocomplete="username" required />
          <Field
            label="Password"
            name="Password"
            type="password"
            autocomplete={isNew ? 'new-password' : 'current-password'}
            required
          />
        </Form>
      </Panel>
      <p class="muted">
        {isNew ? 'Have an account? ' : 'New here? '}
        {isClosed && !isNew ? (
          'The admin makes the accounts on this server.'
        ) : (
          <a href={to([isNew ? 'login' : 'register'], { next: back })}>{isNew ? 'Log in' : 'Register'}</a>
        )}
      </p>
    </div>
  );
}
