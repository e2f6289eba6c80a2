import { deepEqual, equal } from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../support/checks.js';
import { run } from '../support/commands.js';
import { CHECKOUT } from './builds.js';

const COMPILER_OPTIONS = {
  target: 'ES2023',
  module: 'NodeNext',
  types: ['node'],
  strict: true,
  noUncheckedIndexedAccess: true,
  noImplicitOverride: true,
  // So that to import an export is to use it.
  noUnusedLocals: true,
  skipLibCheck: true,
};

/** A program that was written for the release must work with the checkout, unchanged. */
export async function checkExports(version: string, home: string, scratch: string): Promise<void> {
  const program = readFileSync(new URL(`programs/${version}.ts`, import.meta.url), 'utf8');
  const printed = await check('a program uses all its exports', () => {
    const exported = namesIn(
      readFileSync(join(home, 'dist/index.d.ts'), 'utf8'),
      /^export [^{]*\{(.*?)\}/gms,
    );
    deepEqual(namesIn(program, /^import [^{]*\{([^}]*)\} from 'mtcg'/gm), exported);
    return compileAndRun(program, home, scratch);
  });
  await check('that program compiles, and prints the same, with the checkout', () =>
    equal(compileAndRun(program, CHECKOUT, scratch), printed),
  );
}

function namesIn(source: string, lists: RegExp): string[] {
  return [...source.matchAll(lists)].flatMap(([, list]) => list.match(/\b(?!type\b)\w+/g) ?? []).sort();
}

function compileAndRun(program: string, home: string, scratch: string): string {
  const project = mkdtempSync(join(scratch, 'project-'));
  const modules = join(project, 'node_modules');
  mkdirSync(modules);
  symlinkSync(home, join(modules, 'mtcg'), 'junction');
  for (const name of ['zod', '@types'])
    symlinkSync(join(home, 'node_modules', name), join(modules, name), 'junction');
  writeFileSync(join(project, 'package.json'), '{"type": "module"}');
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions: COMPILER_OPTIONS }));
  writeFileSync(join(project, 'program.ts'), program);
  run(project, process.execPath, join(CHECKOUT, 'node_modules/typescript/bin/tsc'));
  return run(project, process.execPath, 'program.js');
}
