import { ABOUT_A_KEY, FIELDS, OWN_WORDS, QUOTED, SITE_FAULT, type Wording } from './problem-words.js';
import { capitalised, when } from './words.js';

/** A route, a flag, a parameter, a variable or a command. */
const FOR_PROGRAMMERS =
  /\b(GET|PUT|POST|DELETE) \/|(^|\s)--[a-z]+-?|(^|[\s?])[a-z]+=[\w+]+[.,]?(\s|$)|\bMTCG_|\bcurl\b|\bthe parameter\b|\b[Tt]he body\b/;
const UUID = /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/g;
const UTC_TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
/** Such as `Name`, `Clock.Seconds` or `[2].Name`, as the subject of a sentence. */
const SUBJECT = /^[\w.[\]]+(?=,| (must|is|are|cannot|needs|follows|names|has|and)\b)/;
/** In those sentences, any other capital begins a key too. What is in quotes came from the player. */
const KEY_OR_QUOTE = /"[^"]*"|(?<=[a-z,] )(?!Swiss)[A-Z][a-z]\w*/g;

type LabelOf = (key: string) => string | undefined;

/** An error for the player's eyes. A form shows it beside its field of that name, if it has one. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

/** An error of the API. Its message is in the site's words, and its `detail` in the server's. */
export class Refusal extends Problem {
  constructor(
    readonly code: string,
    readonly detail: string,
    message = explain(code, detail),
  ) {
    super(message, ABOUT_A_KEY.includes(code) ? SUBJECT.exec(detail)?.[0] : FIELDS[code]);
  }
}

/** The site's words for an error of the API. A form can say what it calls each key. */
export function explain(code: string, detail: string, labelOf: LabelOf = () => undefined): string {
  const [own, otherwise] = [OWN_WORDS[code], QUOTED[code]];
  if (own) return chosen(own, detail).replace('{midnight}', nextUtcDay);
  if (otherwise) return forPlayers(detail).replace(/^(Entry|entry|Move)\b/, yours) || otherwise;
  if (ABOUT_A_KEY.includes(code) && SUBJECT.test(detail))
    return forPlayers(labelled(detail, labelOf)) || SITE_FAULT;
  return SITE_FAULT;
}

function chosen(wording: Wording, detail: string): string {
  for (const choice of [wording].flat()) {
    if (typeof choice === 'string') return choice;
    const found = choice[0].exec(detail);
    if (found) return choice[1].replace(/\$(\d)/g, (_, group) => found[group] ?? '');
  }
  return SITE_FAULT;
}

function nextUtcDay(): string {
  return when(new Date(new Date().setUTCHours(24, 0, 0, 0)).toISOString());
}

function yours(noun: string): string {
  return `Your ${noun.toLowerCase()}`;
}

function labelled(detail: string, labelOf: LabelOf): string {
  const spelledOut = (key: string) =>
    capitalised(
      key
        .replace(/\[\d+\]|\.|(?<=[a-z])(?=[A-Z])/g, ' ')
        .trim()
        .toLowerCase(),
    ) || 'Item';
  const label = (key: string) => (key.startsWith('"') ? key : `“${labelOf(key) ?? spelledOut(key)}”`);
  return detail.replace(KEY_OR_QUOTE, label).replace(SUBJECT, label);
}

function forPlayers(text: string): string {
  return text
    .split(/(?<=\.) (?=\p{Lu}|curl)/u)
    .filter((sentence) => !FOR_PROGRAMMERS.test(sentence))
    .join(' ')
    .replace(UUID, 'that one')
    .replace(UTC_TIME, when);
}

/** Reads what a player typed into the field for their entry or their move. */
export function parseJson(text: string, field: 'entry' | 'move'): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Problem(`${yours(field)} is not JSON: ${(error as Error).message}`, field);
  }
}
