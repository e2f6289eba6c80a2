import { isIP } from 'node:net';
import type { Request } from '../http/message.js';

/** Whom a rate limit counts against: an IPv4 address, or the /64 that one IPv6 subscriber holds whole. */
export function clientAddress({ headers, client }: Request, trustProxy: boolean): string {
  // Only the last entry is our own proxy's word. The client may have written the others.
  const forwarded = trustProxy && headers.get('x-forwarded-for')?.split(',').at(-1)?.trim();
  const address = (forwarded && isIP(forwarded) ? forwarded : client.address).replace(
    /^::ffff:(?=\d+\.)/i,
    '',
  );
  return isIP(address) === 6 ? networkOf(address) : address;
}

function networkOf(address: string): string {
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return `${groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16).toString(16))
    .join(':')}::/64`;
}
