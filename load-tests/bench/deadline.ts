// A class's last night before the deadline, on a ladder of bots whose clock is scaled down a hundred times.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { stepBotLadder } from '../../dist/contests/rules/bot-ladder.js';
import { type Source, sourceOf } from '../../dist/sandbox/languages.js';
import { CPP_EXAMPLE, compiled, example } from '../../test/sandbox/support.js';
import { runSql } from '../../test/support/postgres.js';
import { SimulatedLadder } from '../../test/support/simulated-ladder.js';
import { type Row, table } from '../support/text.js';
import { median, medianMs, ratio } from './compare.js';
import { ENTRANTS, type Lab, type Site, SMALL, withSites } from './lab.js';
import { ADMIN, json, openForBots, registerAdmin, secondsToPlay, sendBot } from './organiser.js';

const [CLASS, UPLOADS, BATTLES] = [120, 300, 10];
const SETTINGS = { Ladder: true, Battles: BATTLES, BotClock: { Seconds: 1, Increment: 0.001 } };
const BESIDE_A_HOG = 60;
const TIMES = 10;

const sql = ({ storage }: Site, text: string, values: unknown[] = []) =>
  runSql((storage as { databaseUrl: string }).databaseUrl, text, values);

let editions = 0;

/** The same bot with another comment, or in WebAssembly with an empty section of its own. */
function changed({ language, bytes }: Source): Source {
  const mark = String(++editions).padStart(6, '0');
  const tail = { javascript: `\n// ${mark}`, python: `\n# ${mark}`, wasm: `\0\x07\x06${mark}` }[language];
  return sourceOf(language, Buffer.concat([bytes, Buffer.from(tail)]));
}

/** Gives how long the rank took, and how many battles the bot had paid for by then. */
async function upload(site: Site, path: string, token: string, source: Source) {
  const startMs = performance.now();
  await sendBot(site, path, token, changed(source));
  const { Standing } = await json(site, { path: `${path}/entry?until=ranked&wait=600`, token });
  return { ms: performance.now() - startMs, battles: Standing.Battles as number };
}

export async function deadline(lab: Lab): Promise<string> {
  const searchers = [
    example('alpha-beta.py'),
    example('alpha-beta.js'),
    example('alpha-beta.py'),
    compiled(CPP_EXAMPLE),
  ];
  const tables = await withSites(lab, [[ENTRANTS.mtcg, SMALL]], async ([site]) => {
    await registerAdmin(site);
    return [await night(site, searchers), await forecast(site, searchers), await bySize(site)];
  });
  return tables.map(table).join('\n\n');
}

async function night(site: Site, searchers: Source[]): Promise<Row[]> {
  const path = await openForBots(site, [], SETTINGS);
  const [hog, ...students] = site.players(CLASS + 1);
  let sent = 0;
  /** Two students at a time. After the first of each, they come in an order that looks random. */
  async function uploads(count: number) {
    const [results, end] = [[], sent + count];
    async function oneAfterAnother() {
      while (sent < end) {
        const index =
          sent < CLASS ? sent++ : createHash('md5').update(String(sent++)).digest().readUInt16BE() % CLASS;
        results.push(await upload(site, path, students[index].token, searchers[index % searchers.length]));
      }
    }
    await Promise.all([oneAfterAnother(), oneAfterAnother()]);
    const sorted = (key: 'ms' | 'battles') =>
      results.map((result) => result[key]).sort((one, other) => one - other);
    return {
      ms: median(sorted('ms')),
      slowestMs: sorted('ms').at(-1),
      battles: median(sorted('battles')),
      most: sorted('battles').at(-1),
    };
  }
  const all = await uploads(UPLOADS);
  const [{ battle_ms }] = await sql(
    site,
    'select timed_used_ms / timed_battles as battle_ms from tournaments',
  );
  const calm = await uploads(BESIDE_A_HOG);
  let isOver = false;
  async function hogAway() {
    while (!isOver) await Promise.race([upload(site, path, hog.token, searchers[0]), sleep(500)]);
  }
  const hogging = hogAway();
  const hogged = await uploads(BESIDE_A_HOG);
  isOver = true;
  await hogging;
  await json(site, { method: 'DELETE', path, token: ADMIN });
  const whole = (CLASS - 1) * BATTLES;
  return [
    [`${UPLOADS} uploads of ${CLASS} bots`, 'Measured', 'Beside', 'Ratio'],
    [
      'Median battles to a rank, beside all its matches',
      all.battles,
      whole,
      (all.battles / whole).toFixed(4),
    ],
    ['Most battles to a rank', all.most, '', ''],
    ['CPU ms for them, beside all its matches', all.battles * battle_ms, whole * battle_ms, ''],
    ['Median and slowest ms to a rank', all.ms, all.slowestMs, ''],
    [
      'Median ms beside one who uploads without a pause, and without',
      hogged.ms,
      calm.ms,
      ratio(hogged.ms, calm.ms),
    ],
  ];
}

async function forecast(site: Site, searchers: Source[]): Promise<Row[]> {
  const rows: Row[] = [['A final of 16 bots', 'FinalSeconds', 'Seconds taken', 'Ratio']];
  for (const [Format, Battles, Increment] of [
    ['round-robin', 4, 0.001],
    ['knockout', 2, 0.01],
  ] as const) {
    const sources = Array.from({ length: 16 }, (_, index) => searchers[index % searchers.length]);
    const path = await openForBots(site, sources, {
      Ladder: true,
      Format,
      Battles,
      BotClock: { Seconds: 1, Increment },
    });
    while ((await json(site, { path })).Progress.Played < 60) await sleep(100);
    const { FinalSeconds } = (await json(site, { path })).Progress;
    const seconds = await secondsToPlay(site, path);
    rows.push([Format, FinalSeconds, seconds, ratio(FinalSeconds, seconds)]);
  }
  return rows;
}

/** With random bots, while the ladder still has matches to play. The step alone is timed with nearly all of them played. */
async function bySize(site: Site): Promise<Row[]> {
  const random = example('random.js');
  const figures = [];
  for (const size of [60, 600]) {
    const path = await openForBots(site, Array(size).fill(random), { Ladder: true });
    const tokens = site.players(size).map(({ token }) => token);
    await json(site, { path: `${path}/entry?until=ranked&wait=600`, token: tokens.at(-1) });
    const pageMs = await medianMs(TIMES, () => json(site, { path: `${path}/standings?limit=50` }));
    // Each upload is another player's, since one who keeps sending has to wait for the others' shares.
    const rankMs = await medianMs(TIMES, () => upload(site, path, tokens.shift(), random));
    await json(site, { method: 'DELETE', path, token: ADMIN });
    const state = nearlyWhole(size);
    figures.push([pageMs, rankMs, await medianMs(TIMES, () => stepBotLadder(JSON.parse(state)))]);
  }
  const names = [
    'A page of standings',
    'From an upload to its rank',
    'A step that counts, ranks and chooses',
  ];
  const [small, large] = figures;
  return [
    ['Ms', '60 bots', '600 bots', 'Ratio'],
    ...names.map((name, row) => [name, small[row], large[row], ratio(large[row], small[row])]),
  ];
}

/** As JSON: a whole ladder, but for a newcomer whose last battles have just been played. */
function nearlyWhole(size: number): string {
  const ladder = new SimulatedLadder(
    ({ seats: [one, other] }) => ({ winner: Number(Math.random() * (one + other) > one) }),
    { battles: 1 },
  );
  ladder.state.placements = Array.from({ length: size - 1 }, (_, slot) => {
    const firstWins = Array.from({ length: slot }, (_, rival) =>
      Number(Math.random() * (slot + rival + 2) < slot + 1),
    );
    const counts = { firstWins, secondWins: firstWins.map((wins) => 1 - wins) };
    return {
      slot,
      player: slot + 1,
      digest: String(slot),
      turn: slot,
      outcomes: firstWins.map((wins) => 2 * wins).join(''),
      counts,
    };
  });
  ladder.send(size);
  while (ladder.played < 10) {
    ladder.step();
    ladder.play();
  }
  return JSON.stringify(ladder.state);
}
