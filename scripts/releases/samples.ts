import { deepEqual, ok } from 'node:assert/strict';
import { join } from 'node:path';
import type * as reading from '../../test/store/read-routes.js';
import { withoutEmptyDecks } from '../../test/store/releases.js';
import type * as filling from '../../test/store/sample-data.js';
import { commandIn, run, type Server, withServer } from '../support/commands.js';
import { CHECKOUT, importFrom } from './builds.js';

export type Samples = Awaited<ReturnType<typeof samplesOf>>;
export type Answers = Record<string, unknown>;

/** The release's own sample data and list of routes: the checkout's may use what the release lacks. */
export async function samplesOf(home: string) {
  const data: typeof filling = await importFrom(home, 'test/store/sample-data.ts');
  const { readEverything }: typeof reading = await importFrom(home, 'test/store/read-routes.ts');
  const plugins = Object.values(data.SAMPLE_PLUGINS ?? ['examples/plugin']);
  const flags = [
    '--tokens=secure',
    '--workers=1',
    ...plugins.flatMap((file) => ['--plugin', join(home, file)]),
  ];
  const env = { MTCG_ADMIN_PASSWORD: data.ADMIN_PASSWORD };
  const serverFrom =
    (folder: string) =>
    <T>(store: readonly string[], work: (server: Server) => Promise<T>) =>
      withServer(folder, [...flags, ...store], { env }, work);
  return { ...data, readEverything, withOldServer: serverFrom(home), withNewServer: serverFrom(CHECKOUT) };
}

/** Fails unless each answer holds all that the released server said. Keys may have been added, and species. */
export function assertSameAnswers(answers: Answers, released: Answers): void {
  const requests = Object.keys(released).filter((request) => !request.endsWith(' /species'));
  ok(requests.length > 0, 'Nothing was read.');
  for (const request of requests)
    assertHolds(answers[request], withoutEmptyDecks(released[request]), request);
}

function assertHolds(value: unknown, released: unknown, place: string): void {
  if (!(value instanceof Object && released instanceof Object)) {
    const [now, before] = [value, released].map((said) => JSON.stringify(said));
    deepEqual(value, released, `${place} is ${now}, and the release said ${before}.`);
    return;
  }
  const keys = Array.isArray(released) ? ['length', ...released.keys()] : Object.keys(released);
  // The deviation grows with time.
  for (const key of keys.filter((key) => key !== 'RatingDeviation'))
    assertHolds(value[key], released[key], `${place} > ${key}`);
}

export function audit(store: readonly string[]): void {
  run(CHECKOUT, process.execPath, commandIn(CHECKOUT), 'audit', ...store);
}
