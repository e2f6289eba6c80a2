// Meters the bots' interpreters, starts each once, and keeps its memory in dist/sandbox/built. That takes seconds, which no
// server and no `mtcg play` should have to spend. It runs after the compiler.
import { hash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { packageFile } from '../dist/lib/package-file.js';
import { builtFile, variablesOf } from '../dist/sandbox/image.js';
import { INSTRUCTIONS_A_SECOND, MAX_OUTPUT_BYTES } from '../dist/sandbox/limits.js';
import { Machine, newSurroundings } from '../dist/sandbox/machine.js';
import { meter } from '../dist/sandbox/meter/module.js';
import { textOf } from '../dist/sandbox/output.js';
import { LIBRARY_FILE } from '../dist/sandbox/python.js';
import { INTERPRETERS } from '../dist/sandbox/script.js';

const { resolve } = createRequire(import.meta.url);
const PARTS = {
  javascript: { module: 'quickjs-wasi/quickjs.wasm', runner: 'runner.js' },
  python: { module: 'pyodide/pyodide.asm.wasm', runner: 'runner.py' },
};

function build(interpreter, { module, runner }) {
  const { bytes } = meter(readFileSync(resolve(module)), interpreter.exports);
  const surroundings = newSurroundings('', MAX_OUTPUT_BYTES);
  const machine = new Machine(new WebAssembly.Module(bytes), interpreter.link, surroundings);
  const text = readFileSync(packageFile(`src/sandbox/runners/${runner}`), 'utf8').replaceAll('\r\n', '\n');
  try {
    const address = machine.run(60 * INSTRUCTIONS_A_SECOND, () => interpreter.boot(machine, text));
    const variables = variablesOf(machine).map(({ value }) => value);
    const write = (ending, contents) => writeFileSync(builtFile(`${interpreter.name}.${ending}`), contents);
    write('wasm', bytes);
    write('memory.gz', gzipSync(machine.memory.buffer));
    write('json', JSON.stringify({ runner: address, instructions: surroundings.instructions, variables }));
  } finally {
    process.stderr.write(textOf(surroundings.output));
  }
}

const sources = readdirSync(packageFile('src/sandbox'), { recursive: true }).filter((file) =>
  file.includes('.'),
);
const inputs = [...sources.map((file) => `src/sandbox/${file}`), 'scripts/build-sandbox.js', 'package.json'];
const stamp = hash('sha256', Buffer.concat(inputs.map((file) => readFileSync(packageFile(file)))));

if (!existsSync(builtFile('.stamp')) || readFileSync(builtFile('.stamp'), 'utf8') !== stamp) {
  mkdirSync(builtFile(''), { recursive: true });
  copyFileSync(resolve('pyodide/python_stdlib.zip'), builtFile(LIBRARY_FILE));
  for (const [name, parts] of Object.entries(PARTS)) build(INTERPRETERS[name], parts);
  writeFileSync(builtFile('.stamp'), stamp);
}
