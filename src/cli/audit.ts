import type { Command } from 'commander';
import { printable } from '../lib/printable.js';
import { storeCommand, withStore } from './storage.js';

export const auditCommand = storeCommand('audit')
  .description(
    'check that coins, cards, stats, battles, bots, tournaments and ladders add up; exit 1 if they do not',
  )
  .action(async (_options, command: Command) => {
    const { audit } = await import('../db/admin/audit.js');
    const findings = await withStore(command, { mustExist: true }, (db) => db.maintenance('read', audit));
    for (const { rule, breaches, examples } of findings) {
      console.log(breaches === 0 ? `ok      ${rule}` : `BREACH  ${rule} (${breaches})`);
      for (const example of examples) console.log(`          ${printable(example)}`);
    }
    if (findings.some(({ breaches }) => breaches > 0)) process.exitCode = 1;
  });
