import stringWidth from 'string-width';
import { z } from 'zod';
import { printableLine } from '../../lib/printable.js';

/** Each with the letter that stands for it in text. */
const COLOURS = { red: 'R', yellow: 'Y', green: 'G', blue: 'B', black: 'K', white: 'W' };
const COLOUR_NAMES = Object.keys(COLOURS) as [keyof typeof COLOURS];
const MAX_SIDE = 64;

export const colourSchema = z.enum(COLOUR_NAMES, `must be one of ${COLOUR_NAMES.join(', ')}`);

export type Colour = z.output<typeof colourSchema>;

const cellSchema = z.union(
  [
    z.null(),
    z.string().max(100),
    z.strictObject({
      text: z.string().max(100).optional(),
      colour: colourSchema.optional(),
      move: z.unknown().optional().describe('What a click on it plays.'),
      marked: z.boolean().optional().describe('Whether it stands out, as a winning line does.'),
    }),
  ],
  `must be null, a text or { text, colour, move, marked }, with one of the colours ${COLOUR_NAMES.join(', ')}`,
);

export const boardSchema = z
  .strictObject({
    rows: z.array(z.array(cellSchema).max(MAX_SIDE)).max(MAX_SIDE),
    caption: z.string().optional(),
  })
  .meta({ id: 'Board' });

/** A picture of a view, which the server turns into text and the site into a drawing. */
export type Board = z.output<typeof boardSchema>;

/** The board as lines of text, or else the view. Both are JSON text. */
export function pictureText({ view, board }: { view: string; board: string }): string {
  const { rows, caption } = (JSON.parse(board) as Board | null) ?? { rows: [], caption: view };
  const texts = rows.map((row) => row.map(cellText));
  const widths: number[] = [];
  for (const row of texts)
    for (const [column, text] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(text));
  const lines = texts.map((row) =>
    row.map((text, column) => ' '.repeat((widths[column] as number) - stringWidth(text)) + text).join(' '),
  );
  return [...lines, ...(caption ? [printableLine(caption)] : [])].map((line) => `${line}\n`).join('');
}

function cellText(cell: Board['rows'][number][number]): string {
  const { text, colour } = typeof cell === 'string' ? { text: cell, colour: undefined } : (cell ?? {});
  return printableLine(text || (colour ? COLOURS[colour] : '.'));
}
