// `mtcg replay --bot`: takes a bot through a recorded battle.
import type { SavedBattle } from '../battles/replay.js';
import type { Side } from '../games/game.js';
import { UserError } from '../lib/errors.js';
import { printableLine, printableLog } from '../lib/printable.js';
import { DEFAULT_BOT_CLOCK } from '../sandbox/limits.js';
import type { MoveNote } from '../workers/bots/jobs.js';
import type { PluginSource } from '../workers/tasks.js';
import { LOCAL_OUTPUT_BYTES, localBotPool, readBotFile } from './local-bots.js';

interface Following {
  bot: string;
  /** Without it, the seat that this very bot played. */
  seat: Side | undefined;
  sources: readonly PluginSource[];
}

export async function followWithBot(
  record: SavedBattle,
  { bot, sources, ...chosen }: Following,
): Promise<void> {
  const { Players, Moves, Bots } = record;
  if (!Moves) throw new UserError(`--bot is for games with moves, and ${record.Game} plays itself.`);
  const source = await readBotFile(bot);
  const played = ([0, 1] as const).filter((side) => Players[side].Bot === source.hash);
  const seat = chosen.seat ?? (played.length === 1 ? played[0] : undefined);
  if (seat === undefined)
    throw new UserError(
      printableLine(
        `Choose the bot's seat: --seat 0 for ${Players[0].Username}, or --seat 1 for ${Players[1].Username}.`,
      ),
    );
  const moves = Moves.map(({ Move }) => JSON.stringify(Move));
  const job = {
    rules: { game: record.Game, rulesVersion: record.RulesVersion, plugins: record.Plugins },
    seed: record.Seed,
    entries: Players,
    moves,
    seat,
    botClock: Bots ? { seconds: Bots.Clock.Seconds, increment: Bots.Clock.Increment } : DEFAULT_BOT_CLOCK,
    opening: Bots?.Opening ?? 0,
    isReturn: Bots?.IsReturn,
    hasForfeited: record.Reason === 'forfeit' && record.Winner !== Players[seat].Username,
    maxOutputBytes: LOCAL_OUTPUT_BYTES,
  };
  const pool = localBotPool(sources);
  try {
    const notes = await pool.follow(0, source, async () => job);
    if (job.opening > 0) process.stdout.write(`The first ${job.opening} moves were made at random.\n`);
    for (const note of notes) process.stdout.write(textOfNote(note, moves[note.number - 1]));
    const same = notes.filter(({ number, move }) => move !== undefined && move === moves[number - 1]).length;
    process.stdout.write(`${printableLine(bot)} plays as recorded at ${same} of ${notes.length} moves.\n`);
  } finally {
    await pool.close();
  }
}

function textOfNote({ number, text, seconds, move, fault }: MoveNote, recorded: string | undefined): string {
  const choice =
    move === recorded
      ? `plays ${move}, as recorded`
      : `would play ${move}, and the record has ${recorded ?? 'no move'}`;
  const head = printableLine(
    `Move ${number} (${seconds.toFixed(3)} s): ${fault ? `forfeits. ${fault}` : `${choice}.`}`,
  );
  return `${head}\n${text && `${printableLog(text.trimEnd()).replace(/^/gm, '    ')}\n`}`;
}
