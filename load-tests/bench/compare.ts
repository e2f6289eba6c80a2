import { battle, everyoneLoops } from '../support/battling.js';
import { type OperationFigures, Recorder } from '../support/recorder.js';
import type { Lab, Site } from './lab.js';

const WARM_UP_SECONDS = 1;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function medianMs(times: number, work: () => unknown): Promise<number> {
  const all: number[] = [];
  while (all.length < times) {
    const startMs = performance.now();
    await work();
    all.push(performance.now() - startMs);
  }
  return median(all);
}

export function ratio(value: number, base: number): string {
  return `${(value / base).toFixed(2)}x`;
}

/** Measures each in turn, round after round, so that a drifting machine treats all alike. Gives the medians. */
export async function interleaved<Subject, Figures extends Record<string, number>>(
  { rounds }: Lab,
  subjects: readonly Subject[],
  measure: (subject: Subject) => Promise<Figures>,
): Promise<Figures[]> {
  const runs = subjects.map((): Figures[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, subject] of subjects.entries()) runs[index].push(await measure(subject));
  }
  return runs.map(
    (all) =>
      Object.fromEntries(
        Object.keys(all[0]).map((key) => [key, median(all.map((run) => run[key]))]),
      ) as Figures,
  );
}

/** Runs a load after a warm-up. Any wrong answer ends the benchmark. */
export async function measured(
  site: Site,
  seconds: number,
  load: (recorder: Recorder) => Promise<unknown>,
): Promise<OperationFigures[]> {
  const recorder = new Recorder(seconds, WARM_UP_SECONDS);
  await load(recorder);
  if (recorder.errors.size > 0) throw new Error(`${site.name}: ${[...recorder.errors].join('; ')}`);
  await site.settle();
  return recorder.figures();
}

/** `meanwhile` is a further load, which records no times. */
export async function battleRate(
  site: Site,
  players: number,
  seconds: number,
  meanwhile?: (recorder: Recorder) => Promise<void>,
) {
  const [{ perSecond, p50Ms, p99Ms }] = await measured(site, seconds, (recorder) =>
    Promise.all([
      everyoneLoops(recorder, site.players(players), (connection, player) =>
        battle(recorder, connection, player, { query: 'wait=1' }),
      ),
      meanwhile?.(recorder),
    ]),
  );
  return { rate: perSecond / 2, p50Ms, p99Ms };
}
