import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/stores.js';
import { succeeds } from './outcomes.js';

it("prints the calls and a battle, and stays out of the person's own store", async () => {
  const cwd = scratchFolder();
  const output = await succeeds(['demo'], { cwd, env: { MTCG_DATA_DIR: 'own' } });
  for (const name of ['red', 'blue']) expect(output).toMatch(new RegExp(`${name} +POST /battles +200`));
  expect(output).toMatch(/ 1\. .*\nElo: \w+ 100 -> \d+ .*\nBattle id: [\da-f-]{36}\n/s);
  expect(readdirSync(cwd)).toEqual([]);
});
