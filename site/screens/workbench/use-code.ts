import { useEffect, useState } from 'preact/hooks';
import { LANGUAGES, type Language, type Script } from '../../lib/languages.js';
import { remember, remembered } from '../../lib/session.js';
import type { Tournament } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { useDraft } from '../../lib/use-draft.js';
import { codeIn, readSubmitted, type Submission } from '../../parts/submissions.js';

export type Code = ReturnType<typeof useCode>;

/** What the editor holds: the draft in the chosen language, or else the newest submission in it, or else its starter. */
export function useCode(tournament: Tournament, submissions: readonly Submission[]) {
  const { Id, Languages: allowed } = tournament;
  const [wanted, setWanted] = useState(remembered(`language.${Id}`) ?? submissions[0]?.Language);
  const language = allowed?.find((each) => each === wanted) ?? allowed?.[0] ?? 'javascript';
  const drafts = {
    javascript: useDraft<string>(`bot.${Id}.javascript`),
    python: useDraft<string>(`bot.${Id}.python`),
  };
  const [draft, setDraft] = language === 'wasm' ? [] : drafts[language];

  const newest = submissions.find((each) => each.Language === language && language !== 'wasm');
  const key = `${language} ${newest?.Number}`;
  const read = async () => ({ key, text: newest && (await codeIn(await readSubmitted(tournament, newest))) });
  const { value, error } = useData(read, [key], { isFixed: true });
  const sent = value?.key === key ? value : undefined;
  // A draft that the server has must not hide a later bot from another computer.
  useEffect(() => {
    if (draft !== undefined && draft === sent?.text) setDraft?.(undefined);
  }, [sent]);

  function choose(chosen: Language) {
    remember(`language.${Id}`, chosen);
    setWanted(chosen);
  }

  function put(script: Script, text: string) {
    drafts[script][1](text);
    choose(script);
  }

  const text = draft ?? (newest ? sent?.text : LANGUAGES[language].starter);
  return { language, choose, put, text, error, isUnsent: draft !== undefined && draft !== sent?.text };
}
