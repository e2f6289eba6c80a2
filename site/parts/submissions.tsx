import type { ComponentChildren } from 'preact';
import { api, apiFile } from '../lib/api.js';
import { saveFile } from '../lib/download.js';
import { Problem } from '../lib/problems.js';
import { isAdmin } from '../lib/session.js';
import type { Answer, Tournament } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { capitalised, when } from '../lib/words.js';
import { Act } from './actions.js';
import { Fault } from './bot.js';
import { Badge } from './page.js';
import type { OfTournament, OwnEntry } from './tournament.js';

export type Submission = Answer<'GET /tournaments/{id}/submissions'>[number];

const STATUSES: Record<Submission['Status'], [text: string, kind: string]> = {
  trying: ['on trial', 'running'],
  active: ['passed', 'open'],
  failed: ['failed its trial', 'failed'],
  replaced: ['passed', ''],
};

/**
 * From the newest. Only the admin may name a `player`. A busy ladder changes all the time, so the list is read again
 * only when that player's `entry` tells of a change.
 */
export function useSubmissions({ Id: id }: Tournament, entry: OwnEntry | null, player?: string) {
  const read = () => api('GET /tournaments/{id}/submissions', { path: { id }, query: { player } });
  return useData(read, [JSON.stringify(entry?.Submission), entry?.Pending]);
}

export function readSubmitted(
  { Id: id }: Tournament,
  { Number: number }: Submission,
  player?: string,
): Promise<Blob> {
  return apiFile('GET /tournaments/{id}/submissions/{number}', {
    path: { id, number: String(number) },
    query: { player },
  });
}

/** As an editor holds it. PowerShell saves a text as UTF-16, which the server takes too. */
export async function codeIn(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new Problem('The file is not text in UTF-8, so it cannot be shown here.', 'bot');
  }
}

interface SubmissionsProps extends OfTournament {
  submissions: readonly Submission[];
  player?: string;
  actions(submission: Submission): ComponentChildren;
}

export function SubmissionList({ tournament, submissions, player, actions }: SubmissionsProps) {
  const download = async (submission: Submission) =>
    saveFile(submission.File, await readSubmitted(tournament, submission, player));
  return (
    <ol class="submissions" aria-label="Submissions">
      {submissions.map((submission) => {
        const { Number: number, At, By, File, Status, Counts, Faults } = submission;
        const [status, kind] = STATUSES[Status];
        return (
          <li key={number}>
            <div class="heading">
              <p>
                <b>Submission {number}</b> <Badge kind={kind}>{capitalised(status)}</Badge>{' '}
                {Counts && <Badge kind="ladder">Counts</Badge>}
                <small>
                  {[File, At && when(At), isAdmin(By) && 'sent by the admin'].filter(Boolean).join(' · ')}
                </small>
              </p>
              <div class="row">
                {actions(submission)}
                <Act does={() => download(submission)}>Download</Act>
              </div>
            </div>
            {Faults.length > 0 && (
              <details open={submission === submissions[0]}>
                <summary>What went wrong in its trial</summary>
                <div class="stack tight">
                  {Faults.filter((fault, index) => fault.Reason !== Faults[index - 1]?.Reason).map(
                    ({ Reason, Output }) => (
                      <Fault key={Reason} output={Output}>
                        {Reason}
                      </Fault>
                    ),
                  )}
                </div>
              </details>
            )}
          </li>
        );
      })}
    </ol>
  );
}
