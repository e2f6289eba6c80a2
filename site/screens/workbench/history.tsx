import { api } from '../../lib/api.js';
import type { Script } from '../../lib/languages.js';
import { Ask } from '../../parts/actions.js';
import { Panel } from '../../parts/page.js';
import { codeIn, readSubmitted, type Submission, SubmissionList } from '../../parts/submissions.js';
import type { OfTournament } from '../../parts/tournament.js';
import { REPLACES_DRAFT } from './tools.js';
import type { Code } from './use-code.js';

interface HistoryProps extends OfTournament {
  submissions: readonly Submission[];
  entry: unknown;
  maySend: boolean;
  code: Code;
  onReplaced(): void;
}

/** A player's submissions, each with the ways back to it. */
export function History({ tournament, submissions, entry, maySend, code, onReplaced }: HistoryProps) {
  async function edit(submission: Submission) {
    code.put(submission.Language as Script, await codeIn(await readSubmitted(tournament, submission)));
    onReplaced();
  }

  async function sendAgain(submission: Submission) {
    await api('PUT /tournaments/{id}/bot/{file}', {
      path: { id: tournament.Id, file: submission.File },
      query: { entry: JSON.stringify(entry ?? undefined) },
      body: await readSubmitted(tournament, submission),
    });
    onReplaced();
  }

  function actions(submission: Submission) {
    const { Number: number, Language, Counts } = submission;
    if (!tournament.Languages?.includes(Language)) return null;
    return (
      <>
        {Language !== 'wasm' && (
          <Ask
            label="Edit"
            title={`Put submission ${number} into the editor?`}
            will={REPLACES_DRAFT}
            does={() => edit(submission)}
            done={`Submission ${number} is in the editor.`}
          />
        )}
        {maySend && !Counts && (
          <Ask
            label="Go back to it"
            title={`Go back to submission ${number}?`}
            submit="Send it again"
            will="It is sent as your newest submission. If it passes its trial, it replaces the bot that counts, and plays its matches anew."
            does={() => sendAgain(submission)}
            done={`Submission ${number} is sent again.`}
          />
        )}
      </>
    );
  }

  return (
    <Panel title="Your submissions">
      <SubmissionList tournament={tournament} submissions={submissions} actions={actions} />
    </Panel>
  );
}
