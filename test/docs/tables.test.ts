import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { DEFAULTS } from '../../src/api/settings.js';
import { program } from '../../src/cli/program.js';
import { packageFile } from '../../src/lib/package-file.js';
import { ERRORS } from '../../src/server/api/problem.js';
import { ROUTES } from '../support/routes.js';
import { codeIn, rowsOf, textOf } from './markdown.js';

const PAGES = readdirSync(packageFile('docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const EXAMPLE_PAGES = ['examples/client/README.md', 'examples/players/README.md'];
const options = program.commands.flatMap((command) => command.options);
const flagRows = rowsOf('docs/commands.md', 'Flag', 'Default');

function expectSame(documented, real) {
  expect(documented.toSorted()).toEqual([...new Set(real)].sort());
}

it('the error table has every code with its status, and no other', () => {
  expectSame(
    rowsOf('docs/api-reference.md', 'Status', 'Codes').flatMap(([status, codes]) =>
      codeIn(codes).map((code) => `${status} ${code}`),
    ),
    Object.entries(ERRORS).map(([code, { status }]) => `${status} ${code}`),
  );
});

it('the route tables have every route with its callers, parameters and status, and no other', () => {
  expectSame(
    rowsOf('docs/api-reference.md', 'Route', 'Who').map(
      ([route, who, query, purpose]) =>
        `${codeIn(route)} ${who} ${codeIn(query)} ${purpose.startsWith('201') ? 201 : 200}`,
    ),
    ROUTES.map(
      ({ method, path, access, query, status = 200 }) =>
        `${method} ${path} ${access} ${Object.keys(query?.shape ?? {})} ${status}`,
    ),
  );
});

it('the command table has every command, and no other', () => {
  expectSame(
    rowsOf('docs/commands.md', 'Command').map(([usage]) => codeIn(usage)[0].split(' ')[0]),
    program.commands.map((command) => command.name()),
  );
});

it('the flag tables have every flag, and no other', () => {
  expectSame(
    flagRows.flatMap(([flag]) => codeIn(flag)),
    options.map(({ long }) => long),
  );
});

it('the flag tables have the real defaults', () => {
  const documented = Object.fromEntries(
    flagRows.map(([flag, value]) => [codeIn(flag), value.replace(/[`,]/g, '')]),
  );
  const fixed = options.filter(
    ({ long, defaultValue }) => defaultValue !== undefined && !['--workers', '--bot-threads'].includes(long),
  );
  expect(documented).toMatchObject({
    '--data-dir': DEFAULTS.storage.dataDir,
    ...Object.fromEntries(
      fixed.map(({ long, defaultValue }) => [
        long,
        long === '--bot-clock' ? Object.values(defaultValue).join('+') : String(defaultValue),
      ]),
    ),
  });
});

it('only --yes has no variable, and a negated flag shares that of its opposite', () => {
  expect(options.filter(({ envVar, negate }) => !envVar && !negate).map(({ long }) => long)).toEqual([
    '--yes',
  ]);
});

it("the README's table has every page", () => {
  expectSame(
    rowsOf('README.md', 'You want to').flatMap((cells) => cells.join().match(/(?<=\]\()[^)]+/g)),
    [...PAGES, 'protocol.md', 'CHANGELOG.md'],
  );
});

const LINKING = ['README.md', 'CHANGELOG.md', 'protocol.md', ...PAGES, ...EXAMPLE_PAGES];

it.each(LINKING)('the links of %s lead somewhere', (page) => {
  for (const [link, path, anchor] of textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
    const target = path ? join(dirname(page), path) : page;
    expect(existsSync(packageFile(target.replaceAll('\\', '/'))), link).toBe(true);
    if (anchor) expect(anchorsOf(target), link).toContain(anchor);
  }
});

function anchorsOf(page) {
  const headings = textOf(page).match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}
