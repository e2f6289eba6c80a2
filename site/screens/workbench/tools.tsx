import { saveFile } from '../../lib/download.js';
import { fileNameIn, LANGUAGES, type Script } from '../../lib/languages.js';
import { Problem } from '../../lib/problems.js';
import { Ask, type Fields } from '../../parts/actions.js';
import { BotFileField, botFileIn } from '../../parts/bot.js';
import { codeIn } from '../../parts/submissions.js';
import type { OfTournament } from '../../parts/tournament.js';
import type { Code } from './use-code.js';

const MAX_SCRIPT_KIB = 256;

export const REPLACES_DRAFT =
  'It replaces what the editor holds in that language. Code that you have not sent or saved is then gone.';

/** What fills the editor, or saves it. */
export function Tools({ tournament, code, onReplaced }: OfTournament & { code: Code; onReplaced(): void }) {
  const { language, text = '' } = code;
  const scripts = (tournament.Languages ?? []).filter((each) => each !== 'wasm');

  function replace(script: Script, given: string) {
    code.put(script, given);
    onReplaced();
  }

  async function load(_: Fields, form: HTMLFormElement) {
    const { file, language: script } = botFileIn(form, scripts);
    if (file.size > MAX_SCRIPT_KIB * 1024)
      throw new Problem(`A bot may have ${MAX_SCRIPT_KIB} KiB at most.`, 'bot');
    replace(script as Script, await codeIn(file));
  }

  if (language === 'wasm') return null;
  return (
    <>
      <Ask
        label="Load a file"
        title="Load a file into the editor"
        submit="Load"
        will={REPLACES_DRAFT}
        does={load}
      >
        <BotFileField languages={scripts} />
      </Ask>
      <button type="button" onClick={() => saveFile(fileNameIn(language), new Blob([text]))}>
        Save as a file
      </button>
      <Ask
        label="Start over"
        title={`Go back to the starter for ${LANGUAGES[language].name}?`}
        look="danger"
        will={REPLACES_DRAFT}
        does={() => replace(language, LANGUAGES[language].starter)}
      />
    </>
  );
}

export function CompiledStarter() {
  const { starter } = LANGUAGES.wasm;
  return (
    <details>
      <summary>A starter in C++</summary>
      <div class="stack tight">
        <pre>{starter}</pre>
        <div class="row">
          <button type="button" onClick={() => saveFile('bot.cpp', new Blob([starter]))}>
            Save the starter
          </button>
        </div>
      </div>
    </details>
  );
}
