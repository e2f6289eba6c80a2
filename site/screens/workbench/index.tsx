import { useMemo, useRef, useState } from 'preact/hooks';
import { setQuery } from '../../lib/address.js';
import { api, isRefusal } from '../../lib/api.js';
import { fileNameIn, LANGUAGES, type Language } from '../../lib/languages.js';
import type { Refusal } from '../../lib/problems.js';
import type { Game } from '../../lib/types.js';
import { useAction } from '../../lib/use-action.js';
import type { Fields } from '../../parts/actions.js';
import { BotFileField, botFileIn } from '../../parts/bot.js';
import { EntryFields, entryIn } from '../../parts/entry.js';
import { Select } from '../../parts/fields.js';
import { Loaded, Panel } from '../../parts/page.js';
import { type Submission, useSubmissions } from '../../parts/submissions.js';
import { hasEnded, type OfTournament, type OwnEntry } from '../../parts/tournament.js';
import { Editor } from './editor.js';
import { History } from './history.js';
import { Rules, Verdict } from './notes.js';
import { CompiledStarter, Tools } from './tools.js';
import { RivalSelect, type Tried, TriedBattles } from './try.js';
import { useCode } from './use-code.js';

interface WorkbenchProps extends OfTournament {
  game: Game;
  own: OwnEntry | null;
  maySend: boolean;
}

export function Workbench(props: WorkbenchProps) {
  return (
    <Loaded data={useSubmissions(props.tournament, props.own)}>
      {(submissions) => <Bench {...props} submissions={submissions} />}
    </Loaded>
  );
}

function Bench({
  tournament,
  game,
  own,
  maySend,
  submissions,
}: WorkbenchProps & { submissions: Submission[] }) {
  const code = useCode(tournament, submissions);
  const { language } = code;
  const form = useRef<HTMLFormElement>(null);
  const [tried, setTried] = useState<Tried[]>();
  const [problem, setProblem] = useState<{ text: string }>();
  /** The number of a submission whose trial is to be reported here. */
  const [awaited, setAwaited] = useState<number>();
  // What an interpreter says of a bot is for a programmer, and stays as it is.
  const onError = (error: Error) =>
    setProblem({ text: isRefusal(error, 'invalid_bot') ? (error as Refusal).detail : error.message });
  const [trying, sending] = [useAction(onError), useAction(onError)];
  const trial = submissions.find(({ Number: number }) => number === awaited);
  const trialsFault = useFaultOf(trial);
  const fault = problem ?? trialsFault;

  function clear() {
    setProblem(undefined);
    setAwaited(undefined);
  }

  function request() {
    clear();
    const element = form.current as HTMLFormElement;
    const fields = Object.fromEntries(new FormData(element)) as Fields;
    const body =
      language === 'wasm'
        ? botFileIn(element, ['wasm']).file
        : new File([code.text ?? ''], fileNameIn(language));
    const query = { entry: JSON.stringify(entryIn(fields, game).Entry) };
    return { against: fields.against, input: { path: { id: tournament.Id, file: body.name }, query, body } };
  }

  async function tryIt() {
    const { against, input } = request();
    setTried(undefined);
    const battles = await api('PUT /tournaments/{id}/try/{file}', {
      ...input,
      query: { ...input.query, against },
    });
    const text = battles.find(({ Fault }) => Fault)?.Fault;
    setQuery({ step: undefined, battle: undefined });
    setTried(battles);
    if (text) setProblem({ text });
  }

  async function send() {
    await api('PUT /tournaments/{id}/bot/{file}', request().input);
    setAwaited((submissions[0]?.Number ?? 0) + 1);
  }

  return (
    <>
      <Panel>
        <div class="filters">
          <Select
            label="Language"
            start={language}
            options={(tournament.Languages ?? []).map((each) => [each, LANGUAGES[each].name])}
            onValue={(chosen) => {
              clear();
              code.choose(chosen as Language);
            }}
          />
          <Tools tournament={tournament} code={code} onReplaced={clear} />
        </div>
        <form ref={form} onSubmit={(event) => event.preventDefault()}>
          {language === 'wasm' ? (
            <>
              <BotFileField
                languages={['wasm']}
                hint="Compile your program for WASI, and choose its .wasm file."
              />
              <CompiledStarter />
            </>
          ) : (
            <Loaded data={{ value: code.text, error: code.error }}>
              {(text) => (
                <div class="stack tight">
                  <Editor
                    language={language}
                    code={text}
                    onCode={(typed) => code.put(language, typed)}
                    fault={fault}
                  />
                  <small>
                    {code.isUnsent && <b>This draft is not sent. It is kept in this browser. </b>}
                    Tab indents, and Escape and then Tab leaves the editor.
                  </small>
                </div>
              )}
            </Loaded>
          )}
          <EntryFields game={game} sent={own?.Entry} place={tournament.Id} />
          {fault && (
            <p class="problem" role="alert">
              {fault.text}
            </p>
          )}
          {trial && <Verdict trial={trial} />}
          <div class="filters">
            {!hasEnded(tournament) && (
              <RivalSelect
                tournament={tournament}
                game={game}
                hasBot={submissions.some(({ Counts }) => Counts)}
              >
                <button type="button" aria-busy={trying.isBusy} onClick={() => trying.run(tryIt)}>
                  Try
                </button>
              </RivalSelect>
            )}
            {maySend ? (
              <button
                type="button"
                class="primary"
                aria-busy={sending.isBusy}
                onClick={() => sending.run(send)}
              >
                Send
              </button>
            ) : (
              <p class="muted">You cannot send a bot now.</p>
            )}
          </div>
        </form>
        <Rules tournament={tournament} game={game} />
      </Panel>
      {trying.isBusy && (
        <p class="loading" role="status">
          Playing two battles…
        </p>
      )}
      {tried && <TriedBattles battles={tried} />}
      {submissions.length > 0 && (
        <History
          tournament={tournament}
          submissions={submissions}
          entry={own?.Entry}
          maySend={maySend}
          code={code}
          onReplaced={clear}
        />
      )}
    </>
  );
}

/** A trial's fault must stay the same object while the list is read again, or its line would be marked anew. */
function useFaultOf(trial: Submission | undefined): { text: string } | undefined {
  const text = trial?.Faults[0]?.Reason;
  return useMemo(() => (text ? { text } : undefined), [text]);
}
