import type { Pair, Side } from '../games/game.js';
import { printableLine, printableLog } from '../lib/printable.js';
import { INSTRUCTIONS_A_SECOND } from '../sandbox/limits.js';
import type { LocalPlayer, Played } from './play-battle.js';

export function report(played: Played, players: Pair<LocalPlayer>, after = ''): void {
  const { log, scores } = played;
  process.stdout.write(printableLog(log));
  if (scores)
    process.stdout.write(
      `Scores: ${players.map(({ name }, seat) => `${name} ${scores[seat]}`).join(', ')}\n`,
    );
  for (const seat of [0, 1] as const) reportBot(played, players, seat);
  process.stdout.write(after);
}

/** Only after the battle, since a bot's output could show its hand to a person who plays it. */
export function reportBot(
  { outputs, instructions, fault }: Played,
  players: Pair<LocalPlayer>,
  seat: Side,
): void {
  const { name } = players[seat];
  if (outputs[seat]) process.stderr.write(`${name} printed:\n${printableLog(outputs[seat].trimEnd())}\n`);
  const used = instructions[seat];
  if (used > 0)
    process.stderr.write(
      `${name} used ${(used / INSTRUCTIONS_A_SECOND).toFixed(3)} s of its clock, in ${used} instructions.\n`,
    );
  if (fault?.seat === seat) process.stderr.write(`${name} forfeits. ${printableLine(fault.reason)}\n`);
}
