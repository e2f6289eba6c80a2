import { setTimeout as sleep } from 'node:timers/promises';
import type { Asked, Heard } from '../exchange.js';
import { callTitle, heard, isAccepted, mismatch, type Probe, quoteOf, repliesOf } from '../probe.js';
import { mentions } from '../shows.js';
import { call } from '../single-call.js';
import { COURSE_ELO, changeOf, type Stats, statsIn, Totals } from '../stats.js';
import { Undecided, Unfulfilled } from '../verdicts.js';
import { FIRST, SECOND } from './script.js';

const MIN_HEAD_START_MS = 500;
/** A lobby may send a lone player away after some seconds. */
const MAX_HEAD_START_MS = 3_000;

export async function checkFirstBattle(probe: Probe): Promise<void> {
  const { calls, report } = probe;
  const names = [FIRST.name, SECOND.name];
  const reads = names.map((name) => calls.get(name, '/stats'));
  const [first, second] = [calls.battle(FIRST.name), calls.battle(SECOND.name)];
  const board = calls.get(FIRST.name, '/scoreboard');
  let stats: Stats[] = [];

  for (const read of reads) {
    await call(probe, `shows the Elo of ${read.player}`, read, {
      demand: 'stats',
      usual: [200],
      inspect(reply) {
        const shown = statsIn(reply);
        stats.push(shown);
        if (shown.elo !== COURSE_ELO.start)
          report.note(`Elo starts at ${shown.elo}, and in the course at ${COURSE_ELO.start}.`);
      },
    });
  }
  // A scoreboard may list only those who have played.
  await call(probe, 'answers before the battle', board, { demand: 'scoreboard', usual: [200, 204] });

  const title = callTitle(first, 'waits for a second player, and gives both the log');
  await probe.check({ title, demand: 'battle' }, async () => {
    for (const log of await battleAfterWait(probe, first, second)) {
      probe.judge(log, [200]);
      const words = [...names, ...[...FIRST.deck, ...SECOND.deck].map(({ name }) => name)];
      if (!words.some((word) => mentions(log, word))) {
        const expected = 'a log that names the players or their cards';
        throw new Unfulfilled(expected, quoteOf(log), [[first, second]]).with({ demand: 'log' });
      }
      if (!names.every((name) => mentions(log, name)))
        report.note("A battle's log does not name both players.");
    }
  });

  await probe.check(
    { title: callTitle(calls.get(null, '/stats'), 'shows the result of the battle'), demand: 'result' },
    async () => {
      const before = stats;
      stats = [];
      for (const read of reads) stats.push(statsIn(await probe.accepted(read)));
      // The course's decks often draw, however the log may word that.
      const changes = names.map((name, index) => ({
        ...changeOf(name, [], before[index] as Stats, stats[index] as Stats),
        battles: 1,
        loggedDraws: 1,
      }));
      const totals = new Totals(report, changes, [[first, second], reads]);
      totals.expectOneEach();
      if (!totals.haveMoved)
        throw new Undecided(
          'The stats have not changed. That is right only if the battle was a draw, which your stats do not count.',
        );
    },
  );

  await call(probe, "shows both players' Elo after the battle", board, {
    demand: 'rankedBoard',
    usual: [200],
    inspect(reply) {
      const best = stats.map(({ elo }) => Math.trunc(elo)).sort((a, b) => b - a);
      const [higher = 0, lower = 0] = best.map((elo) =>
        reply.body.search(new RegExp(`(?<![\\w.])${elo}\\b`)),
      );
      if (higher < 0 || lower < 0) throw mismatch(`an answer that shows ${best.join(' and ')}`, reply);
      if (higher > lower) report.note('The scoreboard does not have the best player first.');
    },
  });
}

/** Sends the second request only once the server has had ample time to answer the first. */
async function battleAfterWait(probe: Probe, first: Asked, second: Asked): Promise<Heard[]> {
  const headStartMs = Math.min(Math.max(MIN_HEAD_START_MS, 3 * probe.slowestMs), MAX_HEAD_START_MS);
  const waiting = probe.attempt(first, headStartMs);
  const early = await Promise.race([waiting, sleep(headStartMs, undefined, { ref: false })]);
  if (!early) return repliesOf([first, second], await Promise.all([waiting, probe.attempt(second)]));
  const reply = heard(first, early);
  const error = mismatch('no answer until a second player asks', reply);
  throw isAccepted(reply) ? error.with({ demand: 'waiting' }) : error;
}
