import { Command } from 'commander';
import { VERSION } from '../version.js';
import { auditCommand } from './audit.js';
import { backupCommand } from './backup.js';
import { demoCommand } from './demo.js';
import { oddsCommand } from './odds.js';
import { replayCommand } from './replay.js';
import { resetCommand } from './reset.js';
import { restoreCommand } from './restore.js';
import { serveCommand } from './serve.js';
import { warCommand } from './war.js';

export const program = new Command('mtcg')
  .description('A matchmaking server for Monster Trading Cards and WAR')
  .version(VERSION)
  // Commander puts its "Did you mean" on a line of its own.
  .configureOutput({ outputError: (text, write) => write(`${text.trim().replaceAll('\n', ' ')}\n`) });

for (const command of [
  serveCommand,
  demoCommand,
  warCommand,
  oddsCommand,
  replayCommand,
  auditCommand,
  backupCommand,
  restoreCommand,
  resetCommand,
]) {
  program.addCommand(command.copyInheritedSettings(program));
}
