import { isIP } from 'node:net';
import type { Request } from '../http/message.js';

/** Whom a rate limit counts against: an IPv4 address, or the /64 that one IPv6 subscriber holds whole. */
export function clientAddress({ headers, client }: Request, trustProxy: boolean): string {
  // Only the last entry is our own proxy's word. The client may have written the others.
  const forwarded = trustProxy && headers.get('x-forwarded-for')?.split(',').at(-1)?.trim();
  const claimed = forwarded ? bareAddress(forwarded) : '';
  const address = isIP(claimed) ? claimed : bareAddress(client.address);
  return isIP(address) === 6 ? networkOf(address) : address;
}

/** Some proxies add the client's port. Taken for no address at all, it would put every client under one limit. */
function bareAddress(text: string): string {
  return text
    .replace(/^\[(.*)\](?::\d+)?$/, '$1')
    .replace(/^([\d.]+):\d+$/, '$1')
    .replace(/%.*/, '')
    .replace(/^::ffff:(?=\d+\.)/i, '');
}

function networkOf(address: string): string {
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return `${groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16).toString(16))
    .join(':')}::/64`;
}
