import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { blocksOf } from './markdown.js';
import { projectWith } from './tools.js';

const PAGE = 'docs/development.md';

it("the contributor's first route gives the answer that it declares", async () => {
  const file = join(projectWith('zod'), 'die.ts');
  const source = blocksOf(PAGE, 'ts')[0].replace("'../../api/route.js'", () =>
    JSON.stringify(packageFile('src/api/route.ts')),
  );
  writeFileSync(file, source);
  const { dieRoute } = await import(file);
  expect([1, 2, 3, 4, 5, 6]).toContain(dieRoute.answer.parse(dieRoute.handle()).Roll);
});

it('the tests that the contributor is told to run exist', () => {
  const names = blocksOf(PAGE, 'sh')[0].match(/test\/\S+/g);
  expect(names.filter((name) => !existsSync(packageFile(`${name}.test.ts`)))).toEqual([]);
});
