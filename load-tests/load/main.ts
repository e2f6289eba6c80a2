import { writeFileSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { spawnServer } from '../../test/support/processes.js';
import { runProgram, wholeNumber } from '../support/options.js';
import { CARD_GAME, findGame } from './game.js';
import { checkLimits } from './limits.js';
import { asHtml, asText, hasErrors, type LoadReport } from './report.js';
import { runScenario, SCENARIOS } from './scenarios.js';
import { Crowd } from './setup.js';

function addUrl(url: string, earlier: string[] = []): string[] {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new InvalidArgumentError('It must look like http://localhost:10001.');
  return [...earlier, new URL(url).origin];
}

function addEntry(text: string, earlier: unknown[] = []): unknown[] {
  try {
    return [...earlier, JSON.parse(text)];
  } catch {
    throw new InvalidArgumentError(`It must be JSON, such as '[1, 2]' or '"rock"'.`);
  }
}

/** The mixed day buys and sells cards, so it is for the card game alone. */
function scenariosFor(game: string, asked: string[] | undefined): string[] {
  const possible = Object.keys(SCENARIOS).filter((name) => game === CARD_GAME || name !== 'mixed');
  if (asked?.some((name) => !possible.includes(name)))
    throw new Error(`The scenario mixed trades cards, so it cannot play ${game}.`);
  return asked ?? possible;
}

function withPlayers(command: Command, urlMeaning: string): Command {
  return command
    .option('--url <url>', `${urlMeaning}; repeat it to spread the players over several`, addUrl)
    .option('--players <count>', 'players to set up', wholeNumber(2, 20_000), 64)
    .addOption(
      new Option('--admin-token <token>', 'for registering without limit, and stocking an empty shop').env(
        'MTCG_ADMIN_TOKEN',
      ),
    );
}

// A repeat is ignored: under npm, one Ctrl+C arrives twice.
const interruption = new AbortController();
for (const name of ['SIGINT', 'SIGTERM'])
  process.on(name, () => interruption.abort(new Error('Interrupted.')));
const { signal } = interruption;

const program = new Command('npm run load --').enablePositionalOptions();

withPlayers(program, 'your own server (default: a throwaway one)')
  .description('Put load on an mtcg server, and check every answer. Exits with 1 on any error.')
  .addOption(
    new Option('--scenario <names...>', 'what to run (default: all that suit the game)').choices(
      Object.keys(SCENARIOS),
    ),
  )
  .option('--game <name>', 'the game to play', CARD_GAME)
  .option('--entry <json>', "an entry for that game; may repeat (default: its schema's example)", addEntry)
  .addOption(
    new Option('--plugin <files...>', 'load these plugins into the throwaway server').conflicts('url'),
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
    const scenarios = scenariosFor(options.game, options.scenario);
    if (scenarios.includes('parked') && options.seconds > 500)
      throw new Error('A request waits 600 s at most, so the parked scenario can run for 500.');
    const storage = options.databaseUrl ? ['--database-url', options.databaseUrl] : ['--ephemeral'];
    const plugins = (options.plugin ?? []).flatMap((file: string) => ['--plugin', file]);
    if (!options.url) console.error('Starting a server...');
    const own = options.url
      ? undefined
      : await spawnServer([
          ...storage,
          ...plugins,
          '--restock',
          '--log-level',
          'warn',
          '--max-waiting',
          '50000',
        ]);
    const urls = options.url ?? [own?.url];
    const crowd = new Crowd(urls, options.adminToken);
    try {
      const parked = scenarios.includes('parked') ? options.parked : 0;
      for (const url of options.url ?? []) await checkLimits(url, { ...options, parked });
      const game = await findGame(urls[0], options.game, options.entry ?? []);
      const target =
        options.url?.join(', ') ??
        `a throwaway server on ${options.databaseUrl ? 'PostgreSQL' : 'the embedded store, in memory'}`;
      const report: LoadReport = { startedAt: new Date().toISOString(), target, scenarios: [] };
      const players = await crowd.setUp(options.players, signal, { withDecks: game.name === CARD_GAME });
      for (const scenario of scenarios) {
        const result = await runScenario(scenario, players, { ...options, game }, signal);
        signal.throwIfAborted();
        report.scenarios.push(result);
        console.log(asText(result));
      }
      if (options.json) writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
      if (options.html) writeFileSync(options.html, asHtml(report));
      if (report.scenarios.some(hasErrors)) process.exitCode = 1;
    } finally {
      await (own ? own.stop() : crowd.delete());
    }
  });

withPlayers(program.command('setup'), 'your server (default: http://localhost:10001)')
  .description('only set up players with decks, and write their tokens for another tool')
  .option('--out <file>', 'the token file, one a line', 'tokens.txt')
  .action(async ({ url = ['http://localhost:10001'], players: count, adminToken, out }) => {
    await checkLimits(url[0], { players: count, parked: 0, adminToken });
    const crowd = new Crowd(url, adminToken);
    const players = await crowd.setUp(count, signal).catch(async (error) => {
      await crowd.delete();
      throw error;
    });
    writeFileSync(out, players.map(({ token }) => `${token}\n`).join(''), { mode: 0o600 });
    console.log(`Wrote the tokens of ${count} players to ${out}.`);
  });

await runProgram(program);
