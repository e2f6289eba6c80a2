import { cpus } from 'node:os';
import { Argument, Command, Option } from 'commander';
import { runSql, startPostgres } from '../../test/support/postgres.js';
import { runProgram, wholeNumber } from '../support/options.js';
import { withProgress } from '../support/text.js';
import { battles } from './battles.js';
import { bots, unruly } from './bots.js';
import { cards } from './cards.js';
import { commands } from './commands.js';
import { contests } from './contests.js';
import { crossing } from './crossing.js';
import { deadline } from './deadline.js';
import { events } from './events.js';
import { FLOODS } from './flood-kinds.js';
import { floods } from './floods.js';
import { http } from './http.js';
import { ENTRANTS, STORES } from './lab.js';
import { ladders } from './ladders.js';
import { LISTS, lists } from './lists.js';
import { mixed } from './mixed.js';
import { moves } from './moves.js';
import { parked } from './parked.js';
import { peer } from './peer.js';
import { practice } from './practice.js';
import { release, releaseMoves } from './release.js';
import { scale } from './scale.js';
import { scoreboards } from './scoreboards.js';
import { searches } from './searches.js';
import { soak } from './soak.js';
import { starts } from './starts.js';
import { term } from './term.js';
import { tournaments } from './tournaments.js';

const BENCHMARKS = {
  release,
  'release-moves': releaseMoves,
  battles,
  scoreboards,
  mixed,
  lists,
  cards,
  http,
  parked,
  starts,
  commands,
  crossing,
  events,
  tournaments,
  ladders,
  moves,
  bots,
  searches,
  practice,
  unruly,
  contests,
  deadline,
  term,
  peer,
  scale,
  floods,
  soak,
};
const ALL = Object.keys(BENCHMARKS);

const program = new Command('npm run bench --')
  .description(
    'Measure mtcg beside its latest release and a baseline, on a throwaway PostgreSQL with fsync and synchronous commit on.',
  )
  .addArgument(
    new Argument('[benchmarks...]').choices(ALL).default(
      ALL.filter((name) => name !== 'soak'),
      'all but soak',
    ),
  )
  .option('--rounds <count>', 'interleaved rounds, of which the median counts', wholeNumber(1, 99), 5)
  .option('--seconds <count>', 'the length of one run', wholeNumber(1, 600), 3)
  .option(
    '--players <counts>',
    'for release and battles',
    (text) => text.split(',').map(wholeNumber(2, 1_000)),
    [2, 64, 1_000],
  )
  .option(
    '--battles <counts>',
    'for release-moves and peer: how many at once',
    (text) => text.split(',').map(wholeNumber(1, 500)),
    [1, 32, 256],
  )
  .addOption(
    new Option('--entrants <names...>', 'for battles')
      .choices(Object.keys(ENTRANTS))
      .default(Object.keys(ENTRANTS), 'all'),
  )
  .addOption(
    new Option('--floods <names...>', 'for floods')
      .choices(Object.keys(FLOODS))
      .default(Object.keys(FLOODS), 'all'),
  )
  .addOption(
    new Option(
      '--stores <names...>',
      'for release, release-moves, scoreboards, mixed, lists, floods, tournaments and ladders',
    )
      .choices(Object.keys(STORES))
      .default(Object.keys(STORES), 'both'),
  )
  .addOption(new Option('--lists <routes...>', 'for lists').choices(LISTS).default(LISTS, 'all'))
  .option('--plot <file>', 'for battles: write an SVG')
  .option('--plans <file>', 'for ladders: a CSV of Blotto plans, in place of random ones')
  .option('--minutes <count>', 'for soak', wholeNumber(1, 600), 10)
  .action(async (names: (keyof typeof BENCHMARKS)[], options) => {
    const postgres = await startPostgres({ fsync: 'on', synchronous_commit: 'on' });
    try {
      const [{ server_version }] = await runSql(postgres.url, 'show server_version');
      console.log(
        `${cpus().length} cores (${cpus()[0].model}), Node ${process.versions.node}, PostgreSQL ${server_version}`,
      );
      for (const name of names) {
        const startMs = performance.now();
        const progress = () => `${name}: running for ${Math.round((performance.now() - startMs) / 1000)} s`;
        console.log(
          `\n${name}\n\n${await withProgress(progress, BENCHMARKS[name]({ ...options, postgresUrl: postgres.url }))}`,
        );
      }
    } finally {
      await postgres.remove();
    }
  });

await runProgram(program);
