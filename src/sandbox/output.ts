import { printableLog } from '../lib/printable.js';

/**
 * What a bot has printed. Past its limit the middle is dropped, since the last lines tell most about a crash. The texts
 * hold one byte in each character, as a write may end within a letter.
 */
export interface Output {
  readonly maxBytes: number;
  head: string;
  tail: string;
  totalBytes: number;
}

export const newOutput = (maxBytes: number): Output => ({ maxBytes, head: '', tail: '', totalBytes: 0 });

export function print(output: Output, bytes: Buffer): void {
  const half = output.maxBytes / 2;
  const forHead = Math.min(bytes.length, half - output.head.length);
  output.head += bytes.toString('latin1', 0, forHead);
  output.tail += bytes.toString('latin1', Math.max(forHead, bytes.length - half));
  // Cutting only now and then keeps a short write cheap.
  if (output.tail.length > 2 * half) output.tail = output.tail.slice(-half);
  output.totalBytes += bytes.length;
}

/**
 * What was printed from one count of bytes up to another, or else all. Control characters are spelt out, so that the
 * text is safe in a terminal.
 */
export function textOf({ maxBytes, head, tail, totalBytes }: Output, from = 0, to = totalBytes): string {
  const end = tail.slice(-maxBytes / 2);
  const inEnd = (count: number) => Math.max(0, count - totalBytes + end.length);
  const hasGap = totalBytes > maxBytes && from <= head.length && head.length < to;
  const gap = hasGap ? `\n[${totalBytes - maxBytes} bytes of output are left out here]\n` : '';
  const kept = head.slice(from, to) + gap + end.slice(inEnd(from), inEnd(to));
  return printableLog(Buffer.from(kept, 'latin1').toString());
}
