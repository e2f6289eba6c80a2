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

/** Control characters are spelt out, so that the text is safe in a terminal. */
export function textOf({ maxBytes, head, tail, totalBytes }: Output): string {
  const gap = totalBytes > maxBytes ? `\n[${totalBytes - maxBytes} bytes of output are left out here]\n` : '';
  return printableLog(Buffer.from(head + gap + tail.slice(-maxBytes / 2), 'latin1').toString());
}
