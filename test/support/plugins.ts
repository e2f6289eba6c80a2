import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../src/lib/package-file.js';
import { scratchFolder } from './stores.js';

export const GREMLINS = ['Gremlin:30', 'Gremlin:30', 'Gremlin:30', 'Gremlin:30', 'Gremlin:30'];

export function pluginFile(source) {
  const file = join(scratchFolder(), 'plugin.mjs');
  writeFileSync(file, source);
  return file;
}

/** A plugin with one monster, whose `ownEffect` has the body `inBattle`. `atLoad` runs in each new thread. */
export function gremlinPlugin(inBattle, { atLoad = '', species = 'gremlin' } = {}) {
  return pluginFile(`${atLoad}
    export default {
      name: 'gremlins',
      version: '1.0.0',
      species: ({ Monster }) => [
        class extends Monster {
          static species = '${species}';
          static description = 'Up to no good.';
          ownEffect() { ${inBattle} }
        },
      ],
    };`);
}

export const BLOTTO = packageFile('examples/games/blotto.js');
export const DILEMMA = packageFile('examples/games/dilemma.js');
export const KUHN = packageFile('examples/games/kuhn.js');
export const EVEN_PLAN = Array(10).fill(10);
/** Beats the even plan. */
export const STEEP_PLAN = [0, 0, 0, 0, 11, 13, 16, 18, 20, 22];

/** A plugin whose games take any entry and are won by the first seat, unless their `members` say otherwise. */
export function gamePlugin(membersByName, { name = 'trial', version = '1' } = {}) {
  const games = Object.entries(membersByName).map(
    ([game, members]) =>
      `{ name: '${game}', description: 'On trial.', entry: {}, ...{ play: () => ({ winner: 0, rounds: [] }) }, ...{ ${members} } }`,
  );
  return pluginFile(`export default { name: '${name}', version: '${version}', games: [${games}] };`);
}
