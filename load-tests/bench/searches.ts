import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../../dist/lib/package-file.js';
import { Bot } from '../../dist/sandbox/bot.js';
import type { Source } from '../../dist/sandbox/languages.js';
import { DEFAULT_BOT_CLOCK as clock, MAX_OUTPUT_BYTES as maxOutputBytes } from '../../dist/sandbox/limits.js';
import { CPP_EXAMPLE, compiled, example } from '../../test/sandbox/support.js';
import { type Row, table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import type { Lab } from './lab.js';

const TURN = { view: { Columns: Array(7).fill([]) }, moves: [1, 2, 3, 4, 5, 6, 7], seat: 0, clock };
/** A native search stops by the real clock, and gets long enough to warm up. */
const NATIVE_SECONDS = 1;
const NATIVE_TURN = JSON.stringify({ ...TURN, clock: { increment: NATIVE_SECONDS } });

const pathOf = (ending: string) => packageFile(`examples/bots/alpha-beta.${ending}`);
const positionsIn = (output: string) => Number(/(\d+) positions\n$/.exec(output)?.[1]);

/** The three alpha-beta examples on the empty board, in the sandbox and run natively. It needs python3 and clang. */
export async function searches(lab: Lab): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'mtcg-bench-'));
  const program = join(folder, 'alpha-beta');
  execFileSync('clang++', ['-O2', pathOf('cpp'), '-o', program]);
  const inNode = `const { default: move } = await import('${pathToFileURL(pathOf('js'))}');
    const end = Date.now() + ${NATIVE_SECONDS * 1000};
    let [calls, left] = [0, 1];
    move({ ...${NATIVE_TURN}, fuel: () => (++calls % 256 ? left : (left = Number(Date.now() < end))) });`;
  const inPython = `import json, runpy, types
turn = json.loads('${NATIVE_TURN}')
runpy.run_path(${JSON.stringify(pathOf('py'))})["move"](types.SimpleNamespace(**{**turn, "clock": types.SimpleNamespace(**turn["clock"])}))`;
  const languages: [string, Source, string[]][] = [
    [
      'JavaScript, beside Node',
      example('alpha-beta.js'),
      [process.execPath, '--input-type=module', '-e', inNode],
    ],
    ['Python, beside python3', example('alpha-beta.py'), ['python3', '-c', inPython]],
    ['C++, beside clang -O2', compiled(CPP_EXAMPLE), ['sh', '-c', '"$0" 2>&1 >/dev/null', program]],
  ];
  const rows: Row[] = [
    ['Search', 'Positions in a move', 'Its real ms', 'Positions a second', 'Natively', 'Ratio'],
  ];
  for (const [title, source, [command, ...args]] of languages) {
    const bot = new Bot({ source, clock, dice: '', maxOutputBytes });
    function sandboxed() {
      const startMs = performance.now();
      bot.move({ view: JSON.stringify(TURN.view), moves: JSON.stringify(TURN.moves) }, 0);
      return { positions: positionsIn(bot.output), ms: performance.now() - startMs };
    }
    function native() {
      const output = execFileSync(command, args, { input: NATIVE_TURN, encoding: 'utf8' });
      return { positions: positionsIn(output), ms: NATIVE_SECONDS * 1000 };
    }
    bot.load();
    sandboxed();
    const figures = await interleaved(lab, [sandboxed, native], async (measure) => measure());
    bot.close();
    const [own, natively] = figures.map(({ positions, ms }) => (1000 * positions) / ms);
    rows.push([title, figures[0].positions, figures[0].ms, own, natively, ratio(own, natively)]);
  }
  rmSync(folder, { recursive: true });
  return table(rows);
}
