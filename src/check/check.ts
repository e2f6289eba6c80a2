import { checkCourse } from './course.js';
import { EDITIONS } from './editions.js';
import { checkLoad } from './load.js';
import { Players } from './players.js';
import { Probe } from './probe.js';
import { checkRaces } from './races.js';
import { Checklist } from './report.js';

export interface CheckOptions {
  edition: keyof typeof EDITIONS;
  timeoutSeconds: number;
  /** Without it, there is no load. */
  loadSeconds?: number;
}

/** Tries the empty server at `url`, and writes a report line by line. Tells whether it passed. */
export async function checkServer(
  url: URL,
  options: CheckOptions,
  write: (line: string) => void,
): Promise<boolean> {
  const report = new Checklist(url, write);
  const probe = new Probe(url, EDITIONS[options.edition], report, options.timeoutSeconds);
  const players = new Players(probe);
  write(`Checking ${url.origin} against the course's edition ${options.edition}`);
  await checkCourse(probe);
  await checkRaces(probe, players);
  if (options.loadSeconds) await checkLoad(probe, players, options.loadSeconds);
  report.finish();
  return report.failed === 0;
}
