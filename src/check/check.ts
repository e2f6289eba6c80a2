import { checkAssignment } from './assignment.js';
import { Checklist } from './checklist.js';
import { checkCourse } from './course.js';
import { diagnose } from './diagnosis.js';
import { EDITIONS } from './editions.js';
import { checkLoad } from './load.js';
import type { OwnPaths } from './paths.js';
import { Players } from './players.js';
import { Probe } from './probe.js';
import { checkRaces } from './races.js';
import { inWords, ReportWriter } from './report.js';

export interface CheckOptions {
  edition: keyof typeof EDITIONS;
  timeoutSeconds: number;
  ownPaths?: OwnPaths;
  /** Without it, there is no load. */
  loadSeconds?: number;
}

/** Tries the empty server at `url`, and writes a report line by line. Tells whether it passed. */
export async function checkServer(
  url: URL,
  { edition, timeoutSeconds, ownPaths = {}, loadSeconds }: CheckOptions,
  write: (line: string) => void,
): Promise<boolean> {
  const report = new Checklist(new ReportWriter(url, write));
  const probe = new Probe({ url, edition: EDITIONS[edition], ownPaths, timeoutSeconds }, report, diagnose);
  const players = new Players(probe);
  const changes = Object.entries(ownPaths).map(([course, own]) => `${own} for ${course}`);
  write(
    `Checking ${url.origin} against the course's edition ${edition}${changes.length > 0 ? `, with ${inWords(changes)}` : ''}`,
  );
  await checkCourse(probe);
  await checkAssignment(probe, players);
  await checkRaces(probe, players);
  if (loadSeconds) await checkLoad(probe, players, loadSeconds);
  report.finish();
  return !report.hasFailed;
}
