// Times the exact odds of one pair of decks, beside estimating them by playing battles.
// Run: npx tsc && npx tsx load-tests/odds.ts
import { cpus } from 'node:os';
import { Bestiary } from '../dist/games/mtcg/bestiary.js';
import { makeCard } from '../dist/games/mtcg/card-name.js';
import { exactOdds, type OddsCard } from '../dist/games/mtcg/odds.js';
import { mapPair } from '../dist/games/sides.js';
import { mtcg } from '../dist/index.js';

const LIMIT_MS = 20;
const RUNS = 101;
const SAMPLES = 100_000;

// Equal cards can end up with either player, so these decks reach every state, and with a booster on
// each side there are as many states as there can be. Traps add the work of specialities.
const WORST_CASE = [
  deckOf('Troll:10:boost,Troll:10,Trap:10,FireSpell:10'),
  deckOf('Troll:10:boost,Troll:10,Trap:10,FireSpell:10'),
] as const;
const COURSE = [
  deckOf('WaterGoblin:10,Dragon:50,WaterSpell:20,RegularSpell:28'),
  deckOf('RegularSpell:50,Knight:20,WaterSpell:22,RegularSpell:45'),
] as const;

type Decks = typeof COURSE;

function deckOf(text: string): OddsCard[] {
  return text.split(',').map((card) => {
    const [Name = '', damage, boost] = card.split(':');
    return { Name, Damage: Number(damage), Boost: Boolean(boost) };
  });
}

function timed<T>(work: () => T): { ms: number; result: T } {
  const start = performance.now();
  const result = work();
  return { ms: performance.now() - start, result };
}

function sample(decks: Decks, withLog: boolean) {
  const { catalogue } = new Bestiary();
  const seats = mapPair(decks, (deck, side) => ({
    Username: side === 0 ? 'red' : 'blue',
    Deck: deck.map((card, slot) => makeCard({ ...card, Id: `${slot}` }, catalogue)),
    Boost: deck.some((card) => card.Boost) ? `${deck.findIndex((card) => card.Boost)}` : null,
  }));
  let [firstWins, logBytes] = [0, 0];
  for (let seed = 0; seed < SAMPLES; seed++) {
    const outcome = mtcg.play(seats, seed.toString(16));
    if (outcome.winner === 0) firstWins++;
    if (withLog) logBytes += Buffer.byteLength(outcome.log());
  }
  return { firstWins: firstWins / SAMPLES, logBytes: logBytes / SAMPLES };
}

function report(title: string, decks: Decks): void {
  const runs = Array.from({ length: RUNS }, () => timed(() => exactOdds(decks)));
  const times = runs.map(({ ms }) => ms);
  const medianMs = times.toSorted((a, b) => a - b)[RUNS >> 1] ?? Number.NaN;
  const [exact] = exactOdds(decks).Wins;
  const sampled = timed(() => sample(decks, false));
  const logged = timed(() => sample(decks, true));
  const margin = 4 * Math.sqrt((exact * (1 - exact)) / SAMPLES);

  const percent = (chance: number) => `${(100 * chance).toFixed(4)}%`;
  const each = (ms: number) => `${((1000 * ms) / SAMPLES).toFixed(1)} µs`;
  console.log(`${title}
  exact     ${medianMs.toFixed(2)} ms (first call ${times[0]?.toFixed(1)} ms): the first deck wins ${percent(exact)}
  sampled   ${sampled.ms.toFixed(0)} ms for ${SAMPLES} battles: ${percent(sampled.result.firstWins)}
  a battle  ${each(sampled.ms)}, or ${each(logged.ms)} with its log of ${logged.result.logBytes.toFixed(0)} bytes`);

  if (Math.abs(sampled.result.firstWins - exact) > margin)
    throw new Error('Sampling disagrees with the odds');
  if (!(medianMs < LIMIT_MS)) throw new Error(`The odds took more than ${LIMIT_MS} ms`);
}

console.log(`Node ${process.version}, ${cpus()[0]?.model}, median of ${RUNS} runs`);
report('Worst case, both boosted', WORST_CASE);
report("The course script's decks", COURSE);
