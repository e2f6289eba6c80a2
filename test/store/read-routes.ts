import { ROUTES } from '../support/routes.js';

const VARIANTS = { game: 'game=war', by: 'by=rating', format: 'format=json', limit: 'limit=1' };

/** What each caller is told by every `GET` route that needs a token, and of the tournaments, keyed as `red /cards`. */
export async function readEverything(callers) {
  const answers = {};
  for (const [name, call] of Object.entries(callers)) {
    const battles = await call('GET', '/battles');
    const battleIds = battles.map(({ Id }) => Id);
    const withTurns = [
      ...battles.filter(({ Reason }) => Reason).map(({ Id }) => Id),
      ...(await call('GET', '/battles?status=running')).map(({ Battle }) => Battle),
    ];
    const dealIds = (await call('GET', '/tradings')).map(({ Id }) => Id);
    const tournaments = (await call('GET', `/tournaments?player=${name}`)).map(({ Id }) => Id);
    const withBots = tournaments.filter((id) => id.startsWith('bots'));
    const ofLadder = withBots.length > 0 ? await call('GET', `/tournaments/bots/matches?player=${name}`) : [];
    const values = {
      users: [name],
      players: [name],
      battles: battleIds,
      turn: withTurns,
      turns: battles.filter(({ Reason }) => Reason).map(({ Id }) => Id),
      tradings: dealIds,
      tournaments,
      output: ofLadder.flatMap(({ BattleIds }) => BattleIds),
      match: ofLadder.flatMap(({ BattleIds }) => BattleIds),
      '{number}': withBots,
    };
    for (const target of targetsFor(name, values)) {
      answers[`${name} ${target}`] = withoutClocks(await call('GET', target));
    }
  }
  for (const name of Object.keys(callers))
    answers[`admin /users/${name}`] = await callers.admin('GET', `/users/${name}`);
  for (const { Id, Status, Players } of await callers.admin('GET', '/tournaments')) {
    const more = ['/grades', Players > 2 && '/matches/2?format=json', Status === 'finished' && '/record'];
    for (const part of ['', '/standings', '/matches', ...more.filter(Boolean)]) {
      answers[`admin /tournaments/${Id}${part}`] = await callers.admin('GET', `/tournaments/${Id}${part}`);
    }
  }
  return answers;
}

const withoutClocks = (answer) =>
  JSON.parse(JSON.stringify(answer, (key, value) => (key === 'Clocks' ? undefined : value)));

/** `values` fill a path's variable, by its last or its first step. */
function targetsFor(caller, values) {
  return ROUTES.filter(
    ({ method, access }) => method === 'GET' && ['player', 'spectator', 'anyone', caller].includes(access),
  ).flatMap(({ path, query }) => {
    const [, step, slot, ...rest] = path.split('/');
    const paths = slot
      ? (values[rest.at(-1)] ?? values[step]).map((value) => path.replace(slot, value).replace('{number}', 1))
      : [path];
    const variants = Object.keys(query?.shape ?? {}).flatMap((key) => VARIANTS[key] ?? []);
    return paths.flatMap((filled) => [filled, ...variants.map((variant) => `${filled}?${variant}`)]);
  });
}
