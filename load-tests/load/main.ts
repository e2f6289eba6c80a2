import { writeFileSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { spawnServer } from '../../test/support/processes.js';
import { runProgram, wholeNumber } from '../support/options.js';
import { asHtml, asText, hasErrors, type LoadReport } from './report.js';
import { runScenario, SCENARIOS } from './scenarios.js';
import { setUpPlayers } from './setup.js';

function addUrl(url: string, earlier: string[] = []): string[] {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new InvalidArgumentError('It must look like http://localhost:10001.');
  return [...earlier, new URL(url).origin];
}

function withPlayers(command: Command, urlMeaning: string): Command {
  return command
    .option('--url <url>', `${urlMeaning}; repeat it to spread the players over several`, addUrl)
    .option('--players <count>', 'players to set up', wholeNumber(2, 20_000), 64)
    .addOption(
      new Option('--admin-token <token>', 'for stocking an empty shop (default: the classic one)').env(
        'MTCG_ADMIN_TOKEN',
      ),
    );
}

const program = new Command('npm run load --').enablePositionalOptions();

withPlayers(program, 'your own server (default: a throwaway one)')
  .description('Put load on an mtcg server, and check every answer. Exits with 1 on any error.')
  .addOption(
    new Option('--scenario <names...>', 'what to run')
      .choices(Object.keys(SCENARIOS))
      .default(Object.keys(SCENARIOS), 'all'),
  )
  .option('--seconds <count>', 'the length of each scenario', wholeNumber(1, 3_600), 10)
  .option('--parked <count>', 'connections in the parked scenario', wholeNumber(1, 50_000), 1_000)
  .addOption(
    new Option(
      '--database-url <url>',
      'give the throwaway server this PostgreSQL instead of memory',
    ).conflicts('url'),
  )
  .option('--json <file>', 'write the figures as JSON')
  .option('--html <file>', 'write a page with plots')
  .action(async (options) => {
    if (options.scenario.includes('parked') && options.seconds > 500)
      throw new Error('A request waits 600 s at most, so the parked scenario can run for 500.');
    const storage = options.databaseUrl ? ['--database-url', options.databaseUrl] : ['--ephemeral'];
    if (!options.url) console.error('Starting a server...');
    const own = options.url
      ? undefined
      : await spawnServer([...storage, '--restock', '--log-level', 'warn', '--max-waiting', '50000']);
    try {
      const target =
        options.url?.join(', ') ??
        `a throwaway server on ${options.databaseUrl ? 'PostgreSQL' : 'the embedded store, in memory'}`;
      const report: LoadReport = { startedAt: new Date().toISOString(), target, scenarios: [] };
      const players = await setUpPlayers(options.url ?? [own?.url], options.players, options.adminToken);
      for (const scenario of options.scenario) {
        const result = await runScenario(scenario, players, options);
        report.scenarios.push(result);
        console.log(asText(result));
      }
      if (options.json) writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
      if (options.html) writeFileSync(options.html, asHtml(report));
      if (report.scenarios.some(hasErrors)) process.exitCode = 1;
    } finally {
      await own?.stop();
    }
  });

withPlayers(program.command('setup'), 'your server (default: http://localhost:10001)')
  .description('only set up players with decks, and write their tokens for another tool')
  .option('--out <file>', 'the token file, one a line', 'tokens.txt')
  .action(async ({ url = ['http://localhost:10001'], players: count, adminToken, out }) => {
    const players = await setUpPlayers(url, count, adminToken);
    writeFileSync(out, players.map(({ token }) => `${token}\n`).join(''), { mode: 0o600 });
    console.log(`Wrote the tokens of ${count} players to ${out}.`);
  });

await runProgram(program);
