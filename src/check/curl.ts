import type { Asked } from './exchange.js';

/** A line for a POSIX shell that sends these requests, all at once. */
export function curlLine(url: URL, requests: readonly Asked[]): string {
  const commands = requests.map((request) => command(url, request));
  if (commands.length === 1) return commands.join();
  const distinct = [...new Set(commands)];
  const repeats = commands.length / distinct.length;
  const together = `${distinct.join(' & ')} &`;
  return repeats === 1 ? `${together} wait` : `for i in $(seq ${repeats}); do ${together} done; wait`;
}

function command(url: URL, { method, path, headers, body }: Asked): string {
  const words = ['curl', '-i', '--noproxy', '*', '-X', method, url.origin + path];
  for (const header of headers) words.push('-H', header);
  if (body !== undefined) words.push('-d', body);
  return words.map(quoted).join(' ');
}

function quoted(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
