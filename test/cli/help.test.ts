import { expect, it } from 'vitest';
import { program } from '../../src/cli/program.js';
import { VERSION } from '../../src/lib/version.js';
import { succeeds } from './outcomes.js';

const names = program.commands.map((command) => command.name());

it('--help lists the commands', async () => {
  const listed = (await succeeds(['--help'])).match(/(?<=^ {2})[a-z]+/gm);
  expect(listed.join(' ')).toBe('serve demo war play odds replay check audit backup restore reset help');
});

it.each(names)('%s has --help', async (name) => {
  expect(await succeeds([name, '--help'])).toMatch(new RegExp(`^Usage: mtcg ${name} .*\\n\\n\\w+`));
});

it("--version is the package's", async () => {
  expect(await succeeds(['--version'])).toBe(`${VERSION}\n`);
});
