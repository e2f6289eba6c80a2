import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildOf, CHECKOUT } from '../../scripts/releases/builds.js';
import { commandIn, run } from '../../scripts/support/commands.js';
import { CPP_EXAMPLE, compiled } from '../../test/sandbox/support.js';
import { type Row, table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import { LATEST, type Lab } from './lab.js';

/** Runs the `mtcg` of the package in `home`, which must succeed. */
export function secondsOfCommand(home: string, ...args: string[]): number {
  const startMs = performance.now();
  run(home, process.execPath, commandIn(home), ...args);
  return (performance.now() - startMs) / 1000;
}

/** How long the commands that need no server take, from their start to their exit. */
export async function commands(lab: Lab): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'mtcg-bench-'));
  const wasm = join(scratch, 'alpha-beta.wasm');
  writeFileSync(wasm, compiled(CPP_EXAMPLE).bytes);
  const play = (bot: string, ...flags: string[]) => [
    'play',
    'connect4',
    bot,
    'computer',
    '--seed=1',
    ...flags,
  ];
  const hardlyThinking = '--bot-clock=1+0.001';
  const alsoReleased = {
    '`--help`': ['--help'],
    '`demo`': ['demo'],
    '`odds` of two decks': [
      'odds',
      'Dragon:50,Ork:45,FireSpell:25,Knight:20',
      'Kraken:16,FireElf:25,WaterSpell:40,Wizzard:30',
    ],
    '`play`, JavaScript': play('examples/bots/random.js'),
    '`play --battles 200`, JavaScript': play('examples/bots/look-ahead.js', '--battles=200'),
  };
  const onlyOurs = {
    '`play`, Python': play('examples/bots/random.py'),
    '`play`, WebAssembly': play(wasm, hardlyThinking),
    '`play --battles 200`, Python': play('examples/bots/alpha-beta.py', '--battles=200', hardlyThinking),
  };
  const rows: Row[] = [['Command', 'Seconds', `Release ${LATEST.version}`, 'Ratio']];
  try {
    for (const [name, args] of Object.entries({ ...alsoReleased, ...onlyOurs })) {
      const homes = name in alsoReleased ? [CHECKOUT, buildOf(LATEST)] : [CHECKOUT];
      const [ours, released] = await interleaved(lab, homes, async (home) => ({
        seconds: secondsOfCommand(home, ...args),
      }));
      rows.push([
        name,
        ours.seconds,
        released?.seconds ?? '',
        released ? ratio(ours.seconds, released.seconds) : '',
      ]);
    }
    return table(rows);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
