import { buildOf, importFrom, RELEASES } from '../../scripts/releases/builds.js';
import { commandIn } from '../../scripts/support/commands.js';
import { MTCG } from '../../test/support/processes.js';
import type { Row } from '../support/text.js';
import { ratio } from './compare.js';
import type { Entrant, Lab } from './lab.js';

const RELEASE = RELEASES[RELEASES.length - 1];

export const releasedHome = () => buildOf(RELEASE);
export const twinName = (name: string) => `${name} (${RELEASE.version})`;

/** With `released`, each mtcg entrant is followed by its twin: the latest release, started in the same way. */
export function withTwins({ released }: Lab, entrants: readonly Entrant[]): Entrant[] {
  return entrants.flatMap((entrant) => {
    const [command, ...flags] = entrant.args;
    if (!released || command !== MTCG || entrant.habits) return [entrant];
    const home = releasedHome();
    return [entrant, { ...entrant, name: twinName(entrant.name), args: [commandIn(home), ...flags], home }];
  });
}

/** A release refuses a store that a newer build has migrated, so its own code must make, fill and audit one. */
export async function storeToolsIn(home: string) {
  const { openDatabase } = await importFrom(home, 'dist/db/open.js');
  const { audit } = await importFrom(home, 'dist/db/admin/audit.js');
  const { fill } = await importFrom(home, 'load-tests/bench/fill.ts');
  return { openDatabase, audit, fill };
}

/** With `released`, adds to a table the ratio in the column headed `title` of each row to its twin below it. */
export function againstTwins({ released }: Lab, title: string, [head, ...rows]: readonly Row[]): Row[] {
  if (!released) return [head, ...rows];
  const column = head.indexOf(title);
  return [
    [...head, `Against ${RELEASE.version}`],
    ...rows.map((row, index) => {
      const next = rows[index + 1];
      const hasTwin = next?.[0] === twinName(String(row[0]));
      return [...row, hasTwin ? ratio(Number(row[column]), Number(next[column])) : ''];
    }),
  ];
}
