import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { packageFile } from '../src/lib/package-file.js';
import { codeIn, rowsOf } from './docs/markdown.js';

/** The manual's table of folders is the rule: each imports only from itself and from those below it. */
const LAYERS = rowsOf('docs/architecture.md', 'Folder in `src/`').map(([folder]) => codeIn(folder)[0]);

/** Further rules: which files may not import what. */
const BANS = [
  ['the server speaks HTTP itself', /^/, /^(node:)?(https?|http2)$|^fastify/],
  ['the HTTP layer knows nothing of the rest', /^server\/http\//, /^(?!server\/http\/).*\.ts$/],
  ['the games do no I/O', /^games\//, /^node:(?!crypto|util)|^(pg|piscina|pino)$/],
  ['the threads have no store', /^workers\//, /^db\//],
  ["a tournament's rules are pure", /^contests\/rules\//, /^node:(?!crypto)/],
  ['a lone server knows no cluster', /^matchmaking\/queue\//, /^matchmaking\/cluster\/|tickets\.ts$/],
  [
    'only the economy knows of cards',
    /^(?!games\/(mtcg\/|built-in)|(.*\/)?economy\/|cli\/(odds|demo)|index)/,
    /^games\/mtcg\/|^economy\/queries\//,
  ],
];

/** What each file imports, types included: our files by their path in `src/`, and packages by name. */
const imports = new Map(
  readdirSync(packageFile('src'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /\.c?ts$/.test(file))
    .map((file) => {
      const source = readFileSync(packageFile(`src/${file}`), 'utf8');
      const targets = [...source.matchAll(/(?: from |\bimport\(?\s?)'([^' ]+)'/g)].map(([, target]) =>
        target.startsWith('.') ? posix.join(posix.dirname(file), target).replace(/js$/, 'ts') : target,
      );
      return [file, targets];
    }),
);
const edges = [...imports].flatMap(([file, targets]) => targets.map((target) => [file, target]));
/** A file belongs to the row that names its folder most closely. */
const layerOf = (file) =>
  LAYERS.indexOf(LAYERS.filter((folder) => file.startsWith(folder)).sort((a, b) => b.length - a.length)[0]);

it('every folder is in the table, and no import runs upward', () => {
  expect([...imports.keys()].filter((file) => layerOf(file) < 0)).toEqual(['index.ts']);
  const ours = edges.filter(([, target]) => imports.has(target));
  expect(ours.length).toBeGreaterThan(500);
  expect(ours.filter(([file, target]) => layerOf(target) < layerOf(file))).toEqual([]);
});

it('no import runs in a circle', () => {
  const cleared = new Set();
  function visit(file, trail) {
    if (cleared.has(file)) return;
    expect(trail, `${[...trail, file].join(' > ')}`).not.toContain(file);
    for (const target of imports.get(file) ?? []) visit(target, [...trail, file]);
    cleared.add(file);
  }
  for (const file of imports.keys()) visit(file, []);
});

it.each(BANS)('%s', (_rule, files, targets) => {
  expect(edges.some(([file]) => files.test(file))).toBe(true);
  expect(edges.filter(([file, target]) => files.test(file) && targets.test(target))).toEqual([]);
});

it('no two files export the same name', () => {
  // A thread's entry and Node's module hooks look these up by name.
  const LOOKED_UP = ['play', 'load'];
  const names = [...imports.keys()].flatMap((file) => {
    const source = readFileSync(packageFile(`src/${file}`), 'utf8');
    const declared = /(?<=^export (?:async |abstract )?(?:function\*?|const|let|class|interface|type) )\w+/gm;
    return [...new Set(source.match(declared))];
  });
  expect(names.length).toBeGreaterThan(500);
  expect(names.filter((name, index) => names.indexOf(name) < index && !LOOKED_UP.includes(name))).toEqual([]);
});
