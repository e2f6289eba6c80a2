import type { Asked, Heard } from './exchange.js';
import type { Customer } from './players.js';
import { isAccepted, isRefused, type Probe, repliesOf } from './probe.js';
import { changeOf, statsIn, Totals } from './stats.js';

export const NO_REMATCH =
  "On your server a battle takes cards from the loser's deck for good, so the same players cannot fight again.";

/** All ask for a battle at once, and each must have fought one. */
export async function fightOnce(probe: Probe, fighters: Customer[]): Promise<Totals> {
  const battles = fighters.map(({ name }) => probe.calls.battle(name));
  const totals = await totalsOf(probe, fighters, battles, () => probe.allAccepted(battles));
  totals.expectOneEach();
  return totals;
}

/** Two who have fought once ask for `count` more battles at once. `first` shows how this server counts Elo. */
export async function fightAgain(
  probe: Probe,
  pair: Customer[],
  count: number,
  first: Totals,
): Promise<Totals> {
  const battles = Array.from({ length: count }, () =>
    pair.map(({ name }) => probe.calls.battle(name)),
  ).flat();
  const totals = await totalsOf(probe, pair, battles, async () => {
    let outcomes = await Promise.all(battles.map((request) => probe.attempt(request)));
    if (outcomes.some((outcome) => 'status' in outcome && isRefused(outcome))) {
      probe.report.note("The server refuses some of a player's further battles, so fewer were fought.");
      // Whoever is left without a rival is right to wait.
      outcomes = outcomes.filter((outcome) => !('cause' in outcome && outcome.cause === 'timeout'));
    }
    return repliesOf(battles, outcomes).filter(isAccepted);
  });
  totals.expectSums({ byCourse: first.followCourse });
  return totals;
}

/** Reads the stats around `fight`, which gives the answers that were a battle. */
async function totalsOf(
  probe: Probe,
  fighters: Customer[],
  battles: Asked[],
  fight: () => Promise<Heard[]>,
): Promise<Totals> {
  const before = [];
  for (const { name } of fighters) {
    const read = probe.calls.get(name, '/stats');
    before.push({ name, read, stats: statsIn(await probe.accepted(read)) });
  }
  const logs = await fight();
  const changes = [];
  for (const { name, read, stats } of before) {
    const own = logs.filter(({ request }) => request.player === name);
    changes.push(changeOf(name, own, stats, statsIn(await probe.accepted(read))));
  }
  return new Totals(probe.report, changes, [battles, before.map(({ read }) => read)]);
}
