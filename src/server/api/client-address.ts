import ipaddr from 'ipaddr.js';
import type { Request } from '../http/message.js';

/** Whom a rate limit counts against: an IPv4 address, or the /64 that one IPv6 subscriber holds whole. */
export function clientAddress({ headers, client }: Request, trustProxy: boolean): string {
  // Only the last entry is our own proxy's word. The client may have written the others.
  const forwarded = (trustProxy && headers.get('x-forwarded-for')?.split(',').at(-1)?.trim()) || '';
  // Some proxies add the client's port. Taken for no address at all, it would put every client under one limit.
  const claimed = forwarded.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  const text = [claimed, client.address].find((candidate) => candidate && ipaddr.isValid(candidate));
  const address = ipaddr.process(text ?? '0.0.0.0');
  return address instanceof ipaddr.IPv4
    ? String(address)
    : `${ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`)}/64`;
}
