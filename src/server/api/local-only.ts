import { forwardingHeaderIn } from '../../api/client-address.js';
import { Refusal } from '../../lib/refusal.js';

const LOOPBACK_HOST = /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/i;

/**
 * Listening on loopback does not keep strangers from guessable tokens. Any web page can make a browser call
 * the server, a stranger's host name can be made to lead here, and a proxy or a tunnel brings in everyone.
 */
export function refuseStrangers(headers: ReadonlyMap<string, string>, corsOrigins: readonly string[]): void {
  const sign = signOfStranger(headers, corsOrigins);
  if (sign === undefined) return;
  throw new Refusal(
    'not_local',
    `${sign} Anyone can guess the default tokens, so they serve only this machine. Start the server with --tokens secure, or with --tokens classic if you mean it.`,
  );
}

function signOfStranger(headers: ReadonlyMap<string, string>, corsOrigins: readonly string[]) {
  const [host, origin] = [headers.get('host'), headers.get('origin')];
  if (host !== undefined && !LOOPBACK_HOST.test(host)) return 'The Host of this request is not localhost.';
  const header = forwardingHeaderIn(headers);
  if (header) return `The header ${header} shows that this request came through a proxy.`;
  if (origin === undefined || origin === `http://${host}`) return undefined;
  return corsOrigins.includes(origin) || corsOrigins.includes('*')
    ? undefined
    : 'This request comes from a page whose origin no --cors-origin names.';
}
