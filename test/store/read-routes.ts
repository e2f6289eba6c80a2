import { ROUTES } from '../support/routes.js';

const VARIANTS = { game: 'game=war', by: 'by=rating', format: 'format=json', limit: 'limit=1' };

/** What each caller is told by every `GET` route that needs a token, and of the tournaments, keyed as `red /cards`. */
export async function readEverything(callers) {
  const answers = {};
  for (const [name, call] of Object.entries(callers)) {
    const battleIds = (await call('GET', '/battles')).map(({ Id }) => Id);
    for (const target of targetsFor({ name: [name], id: battleIds })) {
      answers[`${name} ${target}`] = await call('GET', target);
    }
  }
  for (const { Id } of await callers.admin('GET', '/tournaments')) {
    for (const part of ['', '/standings', '/matches', '/matches/2?format=json', '/record']) {
      answers[`admin /tournaments/${Id}${part}`] = await callers.admin('GET', `/tournaments/${Id}${part}`);
    }
  }
  return answers;
}

function targetsFor(values) {
  return ROUTES.filter(({ method, access }) => method === 'GET' && access !== 'open').flatMap(
    ({ path, query }) => {
      const [slot, variable] = /\{(\w+)\}/.exec(path) ?? [];
      const paths = slot ? values[variable].map((value) => path.replace(slot, value)) : [path];
      const variants = Object.keys(query?.shape ?? {}).flatMap((key) => VARIANTS[key] ?? []);
      return paths.flatMap((filled) => [filled, ...variants.map((variant) => `${filled}?${variant}`)]);
    },
  );
}
