import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import loadWabt from 'wabt';
import { packageFile } from '../../src/lib/package-file.js';
import { languageOfFile, sourceOf } from '../../src/sandbox/languages.js';

const wabt = await loadWabt();
const FEATURES = {
  exceptions: true,
  tail_call: true,
  threads: true,
  multi_memory: true,
  relaxed_simd: true,
  memory64: true,
};

/** The bytes of a module in WebAssembly's text format. */
export function assembled(text) {
  const module = wabt.parseWat('bot.wat', text, FEATURES);
  try {
    module.resolveNames();
    return Buffer.from(module.toBinary({ write_debug_names: true }).buffer);
  } finally {
    module.destroy();
  }
}

export const javascript = (text) => sourceOf('javascript', Buffer.from(text));
export const python = (text) => sourceOf('python', Buffer.from(text));
export const wasm = (bytes) => sourceOf('wasm', bytes);

/** Bots whose function has this body, from line 2. */
export const inJavaScript = (body) =>
  javascript(`export default function move({ view, moves, seat, roll, fuel, clock }) {\n${body}\n}`);
export const inPython = (body) => python(`def move(turn):\n${body.replace(/^/gm, '    ')}\n`);

/** A program whose `_start` has this body. `(call $print FD AT LENGTH)` writes, and its memory begins with `data`. */
export const inWat = (body, { data = '1\\n', imports = '', more = '' } = {}) =>
  wasm(
    assembled(`(module ${imports}
      (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
      (memory (export "memory") 2) (data (i32.const 0) "${data}") ${more}
      (func $print (param i32 i32 i32)
        (i32.store (i32.const 1024) (local.get 1)) (i32.store (i32.const 1028) (local.get 2))
        (drop (call $write (local.get 0) (i32.const 1024) (i32.const 1) (i32.const 1032))))
      (func $main (export "_start") (local $i i32) ${body}))`),
  );

export const example = (file) =>
  sourceOf(languageOfFile(file), readFileSync(packageFile(`examples/bots/${file}`)));

export const CPP_EXAMPLE = readFileSync(packageFile('examples/bots/alpha-beta.cpp'), 'utf8');
export const hasClang =
  spawnSync('clang++', ['--target=wasm32-wasi', '-fsyntax-only', '-xc++', '-'], {
    input: '#include <chrono>',
  }).status === 0;

/** Builds C++ with the very command that the example gives. */
export function compiled(text) {
  const [program, ...words] = /clang\+\+ .*/.exec(CPP_EXAMPLE)[0].split(' ');
  const cwd = mkdtempSync(join(tmpdir(), 'mtcg-cpp-'));
  try {
    writeFileSync(join(cwd, 'alpha-beta.cpp'), text);
    execFileSync(program, words, { cwd });
    return wasm(readFileSync(join(cwd, 'alpha-beta.wasm')));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
