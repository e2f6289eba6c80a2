/** Controls other than the line feed, line and paragraph separators, and the marks that reorder text. */
const UNSAFE = /(?!\n)[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const MAX_LINE_LENGTH = 500;

/**
 * Makes text from a file safe for a terminal, by spelling out what could move the cursor, change
 * colours or turn the writing around. Line feeds stay.
 *
 * @example
 * printable('\x1b[2Jgone'); // '\\u001b[2Jgone'
 */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** As `printable`, for text that must stay on one line. */
export function printableLine(text: string): string {
  return printable(text).replaceAll('\n', '\\n');
}

/** As `printable`, for a battle's log, whose tabs stay. */
export function printableLog(text: string): string {
  return text.split('\t').map(printable).join('\t');
}

/** The first line of a plugin's or a bot's words, made fit for a log or an answer. */
export function asLine(text: string): string {
  const [line = ''] = text.trim().split('\n', 1);
  return printable(
    line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}...` : line,
  ).toWellFormed();
}
