import { UserError } from '../../lib/errors.js';
import { tokenOf } from '../calls.js';
import { callTitle, heard, isAccepted, type Probe, sameness } from '../probe.js';
import { expectMentions } from '../shows.js';
import { call, expectStatus, refuses } from '../single-call.js';
import { failingWith, Undecided, Unfulfilled } from '../verdicts.js';
import { FIRST, NOT_YOURS, notEmpty, PLAYERS, type ScriptPlayer, SECOND } from './script.js';

export async function checkAccounts(probe: Probe): Promise<void> {
  const { register, logIn } = probe.calls;
  const users = probe.target.edition.isFirst
    ? PLAYERS
    : [...PLAYERS, { name: 'admin', password: 'istrator' }];
  async function canLogIn({ name, password }: Pick<ScriptPlayer, 'name' | 'password'>) {
    const outcome = await probe.askAside(logIn(name, password));
    return 'status' in outcome && isAccepted(outcome);
  }

  for (const user of users) {
    const request = register(user.name, user.password);
    await probe.check({ title: callTitle(request, `accepts ${user.name}`), demand: 'register' }, async () => {
      const outcome = await probe.attempt(request);
      if ('cause' in outcome && outcome.cause === 'unreachable' && !probe.report.hasBegun)
        throw new UserError(
          `Nothing answers at ${probe.target.url.origin}: ${outcome.got}. Is the server running, on that port?`,
        );
      const reply = heard(request, outcome);
      // The status does not tell: many servers answer 409 to any error of their database.
      if (!isAccepted(reply) && (await canLogIn(user))) {
        if (user.name === 'admin')
          throw new Undecided('Your server has its admin from the start, so this call is refused.');
        throw notEmpty(`the user ${user.name}`);
      }
      probe.judge(reply, [201]);
      return { answer: sameness(reply) };
    });
  }

  const again = register(FIRST.name, FIRST.password);
  await probe.check({ title: callTitle(again, 'refuses a name that is taken'), demand: 'uniqueName' }, () =>
    expectStatus(probe, again, [409]).catch(async (error) => {
      if (
        !(error instanceof Unfulfilled && error.reply && isAccepted(error.reply)) ||
        (await canLogIn(SECOND))
      )
        throw error;
      const problem =
        'Registering reports success but seems to store nothing, since nobody can log in afterwards.';
      throw error.with({ demand: 'register', problem, emptyAnswer: sameness(error.reply) });
    }),
  );
  await refuses(probe, 'it with another password too', register(FIRST.name, 'different'), 'uniqueName', 409);
  for (const { name, password } of users) {
    await call(probe, `gives ${name} a token`, logIn(name, password), {
      demand: 'logIn',
      usual: [200],
      inspect: (reply) =>
        reply.head.includes(tokenOf(name)) ||
        failingWith({ demand: 'tokenShown' }, () => expectMentions(reply, [tokenOf(name)])),
    });
  }
  await refuses(probe, 'a wrong password', logIn(FIRST.name, 'different'), 'password', 401);
}

export async function checkProfiles(probe: Probe): Promise<void> {
  const { get, setProfile } = probe.calls;
  const { isFirst } = probe.target.edition;
  const profileOf = (owner: string, { name }: ScriptPlayer) => get(name, '/users', `/${owner}`);
  const read = (player: ScriptPlayer) =>
    call(probe, 'answers its owner', profileOf(player.name, player), { demand: 'readProfile', usual: [200] });
  const edit = ({ name, profile }: ScriptPlayer) =>
    call(probe, 'accepts a new profile', setProfile(name, name, profile), {
      demand: 'editProfile',
      usual: [200],
    });
  const reread = (player: ScriptPlayer) =>
    call(probe, 'shows the new profile', profileOf(player.name, player), {
      demand: 'newProfile',
      usual: [200],
      inspect: (reply) => expectMentions(reply, player.profile),
    });
  const peek = (player: ScriptPlayer, owner: ScriptPlayer) =>
    refuses(probe, player.name, profileOf(owner.name, player), 'privateProfile', ...NOT_YOURS);
  const forge = ({ name }: ScriptPlayer, owner: ScriptPlayer) =>
    refuses(
      probe,
      name,
      setProfile(name, owner.name, owner.profile.with(0, 'Hoax')),
      'guardedProfile',
      ...NOT_YOURS,
    );

  await read(FIRST);
  await (isFirst ? peek(SECOND, FIRST) : read(SECOND));
  for (const player of PLAYERS) await edit(player);
  await reread(FIRST);
  if (isFirst) {
    await peek(SECOND, FIRST);
    await peek(FIRST, SECOND);
    await reread(SECOND);
  } else {
    await reread(SECOND);
    await peek(FIRST, SECOND);
    await peek(SECOND, FIRST);
    await forge(SECOND, FIRST);
    await forge(FIRST, SECOND);
  }
  await refuses(probe, 'an unknown name', profileOf('someGuy', FIRST), 'unknownProfile', 404, ...NOT_YOURS);
}
