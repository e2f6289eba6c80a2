import ipaddr from 'ipaddr.js';
import type { Request } from '../server/http/message.js';

const FORWARDING_HEADER = /^(?:via|forwarded|x-forwarded-.*|x-real-ip|(?:cf-connecting|true-client)-ip)$/;

/** Whom a rate limit counts against: an IPv4 address, or the /64 that one IPv6 subscriber holds whole. */
export function clientAddress({ headers, client }: Request, trustProxy: boolean | undefined): string {
  // Only the last entry is our own proxy's word. The client may have written the others.
  const forwarded = (trustProxy && headers.get('x-forwarded-for')?.split(',').at(-1)?.trim()) || '';
  // Some proxies add the client's port. Left in, it would make the address invalid, and put every client under one limit.
  const claimed = forwarded.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  const text = [claimed, client.address].find((candidate) => candidate && ipaddr.isValid(candidate));
  const address = ipaddr.process(text ?? '0.0.0.0');
  return address instanceof ipaddr.IPv4
    ? String(address)
    : `${ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`)}/64`;
}

/** The name of a header that only a proxy adds, if the request has one. */
export function forwardingHeaderIn(headers: ReadonlyMap<string, string>): string | undefined {
  for (const name of headers.keys()) if (FORWARDING_HEADER.test(name)) return name;
  return undefined;
}

/** Tells the operator what to do if `clientAddress` would give a local proxy's address, unless they have accepted that. */
export function proxyFault(
  { headers, client }: Request,
  trustProxy: boolean | undefined,
): string | undefined {
  const header = forwardingHeaderIn(headers);
  const isLocal = ipaddr.isValid(client.address) && ipaddr.process(client.address).range() === 'loopback';
  if (!header || !isLocal || trustProxy === false) return undefined;
  const cause = `The header ${header} shows that this request came through a proxy, so all its clients would share one limit on logins.`;
  if (!trustProxy)
    return `${cause} Start the server with --trust-proxy if the proxy sets X-Forwarded-For, or with --no-trust-proxy to accept the shared limit.`;
  if (headers.has('x-forwarded-for')) return undefined;
  return `${cause} Have the proxy set X-Forwarded-For, or start the server with --no-trust-proxy to accept the shared limit.`;
}
