import pg from 'pg';
import { UserError } from '../../lib/errors.js';

const MALFORMED =
  'The database URL must look like postgres://user:password@host:5432/database, with symbols in the password percent-encoded.';
const SEVERAL_HOSTS =
  'The database URL names several hosts, and mtcg takes one. Give a name or an address that always leads to the primary.';
/** A bare `/`, `?` or `#` in a password ends the host early, and the password's pieces would be taken for the place. */
const CUT_PASSWORD = /^\w+:\/\/[^/?#]*(\/[^?]*|[?#][^=]*)@/;

/** What to give the driver, and the `place` in words. No error quotes the URL, which may hold a password. */
export function readUrl(url: string): { connectionString: string; place: string } {
  if (!/^(postgres(ql)?|socket):/.test(url) || CUT_PASSWORD.test(url)) throw new UserError(MALFORMED);
  // The driver takes these three for verify-full too, but says so in nine lines.
  const connectionString = /[?&]uselibpqcompat=true/.test(url)
    ? url
    : url.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/g, 'verify-full');
  const { host, port, database } = parse(connectionString);
  if (host.includes(',') && !host.startsWith('/')) throw new UserError(SEVERAL_HOSTS);
  return { connectionString, place: `PostgreSQL at ${host}:${port}/${database}` };
}

function parse(url: string): pg.Client {
  try {
    return new pg.Client(url);
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (syscall) {
      throw new UserError(
        `Cannot read a file that the database URL names (${message}). Check sslrootcert, sslcert and sslkey.`,
      );
    }
    if (code !== 'ERR_INVALID_URL' && !(error instanceof URIError)) {
      throw new UserError(`Cannot use the database URL: ${message}`);
    }
    throw new UserError(/\/\/(.*@)?[^/@]*,[^@]*$/.test(url) ? SEVERAL_HOSTS : MALFORMED);
  }
}
