import { type Command, Option } from 'commander';
import {
  DEFAULTS,
  LOG_LEVELS,
  MAX_COINS,
  MAX_WAIT_SECONDS,
  type ServerOptions,
  type Settings,
} from '../api/settings.js';
import { UserError } from '../lib/errors.js';
import { printableLine } from '../lib/printable.js';
import { flag, listFlag, numberFlag, pluginOption, pluginsOf, valuesOf } from './options.js';
import { storageOf, storeCommand } from './storage.js';

const PORT = { max: 65_535 };
const THREADS = { min: 1, max: 256 };
const SECONDS = { max: MAX_WAIT_SECONDS, whole: false };

const FLAGS = [
  numberFlag('--port <port>', 'listen on this port; 0 takes a free one', PORT),
  flag('--host <address>', 'listen on this address (default: 127.0.0.1 and ::1)'),
  flag(
    '--tokens <kind>',
    'guessable tokens for the course, or random ones (default: classic, for this machine only)',
  ).choices(['classic', 'secure']),
  flag(
    '--default-game <name>',
    'the game of a request that names none, and the one that the site opens with',
  ),
  flag('--open-packages', 'let anyone add packages, without a token'),
  flag('--restock', 'make a random package when someone buys from an empty shop'),
  flag('--public', 'let anyone see the scoreboard, the players and every battle, without a token'),
  flag('--closed-registration', 'let only the admin register players, and only players see tournaments'),
  numberFlag('--daily-coins <count>', 'coins that a player may claim once a UTC day', {
    max: MAX_COINS,
  }),
  numberFlag(
    '--rated-per-pair <count>',
    'rated battles of two players in one game and UTC day (default: no limit)',
    { max: 1e9 },
  ),
  numberFlag('--workers <count>', 'battle threads; plugins get one fewer', THREADS),
  numberFlag('--bot-threads <count>', "threads for the battles between a contest's bots", THREADS),
  numberFlag('--wait <seconds>', 'how long a battle request waits, unless it says otherwise', SECONDS),
  numberFlag(
    '--match-patience <seconds>',
    'how long a request may be held for a closer rating; 0 is first come, first served',
    SECONDS,
  ),
  numberFlag('--max-waiting <count>', 'open battle requests of one player, and as many other waits', {
    min: 1,
  }),
  numberFlag('--max-connections <count>', 'open connections', { min: 1 }),
  numberFlag('--max-registrations <count>', 'registrations an hour from one address, with secure tokens', {
    max: 1e9,
  }),
  pluginOption(),
  listFlag('--cors-origin <origin>', 'let pages from this origin call the API, or * for any'),
  flag('--trust-proxy', "take the client's address from the last entry of X-Forwarded-For"),
  new Option('--no-trust-proxy', "count all of a proxy's clients as one address"),
  numberFlag('--metrics-port <port>', 'serve Prometheus metrics on this port', PORT),
  flag('--log-level <level>', 'the least important lines to log').choices(LOG_LEVELS),
];

export const serveCommand = storeCommand('serve')
  .description('run the server and its site')
  .addHelpText('after', "\nWith secure tokens, the admin's password is read from MTCG_ADMIN_PASSWORD.")
  .action(async (_options, command: Command) => {
    const options = optionsOf(command);
    const { startServer } = await import('../server/start.js');
    const server = await startServer(options);
    // A repeat is ignored: under npm, one Ctrl+C arrives twice.
    const stop = () => server.close().then(() => process.exit(0));
    process.on('SIGTERM', stop).on('SIGINT', stop);
    // Not on standard output, which stays pure JSON for whatever reads the log.
    console.error(
      `mtcg is listening on ${server.url} (open it in a browser) and keeps its data in ${server.store}`,
    );
    if (server.metricsPort !== undefined)
      console.error(`Metrics are on port ${server.metricsPort}, at /metrics`);
  });

for (const option of FLAGS) {
  // A flag that takes a value has the default of the setting of its name.
  if (option.required) option.default(DEFAULTS[option.attributeName() as keyof Settings]);
  serveCommand.addOption(option);
}

function optionsOf(command: Command): ServerOptions {
  // Node would take an empty address, as from an unset shell variable, for every address.
  if (command.getOptionValue('host') === '') throw new UserError('--host is empty.');
  const storage = storageOf(command);
  return {
    ...command.opts<ServerOptions>(),
    storage: 'ephemeral' in storage ? { ...storage, onLost: exitOnLoss } : storage,
    adminPassword: process.env.MTCG_ADMIN_PASSWORD,
    plugins: pluginsOf(command),
    corsOrigins: valuesOf(command, 'corsOrigin', ',').map(originOf),
  };
}

/** There is nothing left to drain, and a supervisor should see the failure. */
function exitOnLoss({ message }: Error): void {
  console.error(`error: ${printableLine(message)}`);
  process.exit(1);
}

/** As a browser sends it, without a path or a final slash. */
function originOf(text: string): string {
  if (text === '*') return text;
  const origin = URL.canParse(text) ? new URL(text).origin : 'null';
  if (origin === 'null')
    throw new UserError(`--cors-origin must be * or look like https://example.com, not ${text}.`);
  return origin;
}
