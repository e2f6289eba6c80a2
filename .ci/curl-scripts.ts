// Runs the curl scripts on both back ends, each time against a new server, and prints what failed and the totals.
import { packageFile } from '../src/lib/package-file.js';
import { createDatabase, startPostgres } from '../test/support/postgres.js';
import { run, spawnServer } from '../test/support/processes.js';

const SCRIPTS = [
  ['course.sh', '--scheme', 'Basic', '--scoreboard', '/score'],
  ['course.sh', '--scheme', 'Bearer', '--scoreboard', '/scoreboard'],
  ['parallel-battles.sh'],
];

const postgres = await startPostgres();
try {
  for (const [script, ...args] of SCRIPTS) {
    for (const flags of [['--ephemeral'], ['--database-url', await createDatabase(postgres.url)]]) {
      console.log(`\n${[script, ...args].join(' ')}, against mtcg serve ${flags[0]}`);
      const server = await spawnServer(flags);
      const command = [packageFile(`scripts/${script}`), '--url', server.url, ...args];
      const { code, stdout, stderr } = await run('bash', command).finally(() => server.stop());
      console.log(code === 0 ? stdout.trimEnd().split('\n').at(-1) : stdout + stderr);
      if (code !== 0) process.exitCode = 1;
    }
  }
} finally {
  await postgres.remove();
}
