import { checkAssignment } from './assignment.js';
import { Checklist } from './checklist.js';
import { checkAccounts, checkProfiles } from './course/accounts.js';
import { checkFirstBattle } from './course/battle.js';
import { checkDecks, checkPackages } from './course/cards.js';
import { checkTrading } from './course/trading.js';
import { diagnose } from './diagnosis.js';
import { EDITIONS } from './editions.js';
import { checkLoad } from './load.js';
import type { OwnPaths } from './paths.js';
import { Players } from './players.js';
import { Probe } from './probe.js';
import { checkRaces } from './races.js';
import { inWords, ReportWriter } from './report.js';

/** The parts of the course's script, by their titles in the report. */
const SCRIPT = {
  Accounts: checkAccounts,
  Packages: checkPackages,
  Decks: checkDecks,
  Profiles: checkProfiles,
  Battle: checkFirstBattle,
  Trading: checkTrading,
};

interface CheckOptions {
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
  for (const [title, checkPart] of Object.entries(SCRIPT)) {
    report.section(title);
    await checkPart(probe);
  }
  await checkAssignment(probe, players);
  await checkRaces(probe, players);
  if (loadSeconds) await checkLoad(probe, players, loadSeconds);
  report.finish();
  return !report.hasFailed;
}
