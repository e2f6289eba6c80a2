import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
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
