import { Command } from 'commander';
import { printable } from '../lib/printable.js';
import { VERSION } from '../lib/version.js';
import { auditCommand } from './audit.js';
import { backupCommand } from './backup.js';
import { checkCommand } from './check.js';
import { demoCommand } from './demo.js';
import { oddsCommand } from './odds.js';
import { readSwitches } from './options.js';
import { playCommand } from './play.js';
import { replayCommand } from './replay.js';
import { resetCommand } from './reset.js';
import { restoreCommand } from './restore.js';
import { serveCommand } from './serve.js';
import { warCommand } from './war.js';

/** Commander puts "Did you mean" on a line of its own, and repeats a misspelt `--database-url=...` whole. */
function plainLine(complaint: string): string {
  return printable(complaint.trim().replaceAll('\n', ' ')).replace(/(?<=\w:\/\/)\S*(?=')/g, '...');
}

// Every command's file is loaded for `--help`. So each imports what is slow to load only once it runs.
export const program = new Command('mtcg')
  .description('A server for two-player games, with matchmaking, bots, tournaments and ladders')
  .version(VERSION)
  .hook('preAction', (_program, command) => readSwitches(command))
  .configureOutput({ outputError: (text, write) => write(`${plainLine(text)}\n`) });

for (const command of [
  serveCommand,
  demoCommand,
  warCommand,
  playCommand,
  oddsCommand,
  replayCommand,
  checkCommand,
  auditCommand,
  backupCommand,
  restoreCommand,
  resetCommand,
]) {
  program.addCommand(command.copyInheritedSettings(program));
}
