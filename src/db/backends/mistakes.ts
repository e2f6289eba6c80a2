import { messageOf, UserError } from '../../lib/errors.js';

export const USE_SESSION_MODE =
  'a pooler shares its sessions between clients, as PgBouncer does in transaction mode. Set pool_mode = session, or connect to PostgreSQL directly';

const CHECK_ADDRESS = 'Check that PostgreSQL is running, and that the URL has its host and port.';

/** Each pattern is tried on an error's code, a space and its message. The first that fits counts. */
const REMEDIES: [RegExp, string][] = [
  [
    /^(\w*SELF_SIGNED\w*|UNABLE_TO_(VERIFY|GET_ISSUER)\w*) /,
    "To trust it, add sslrootcert=FILE to the URL, with that certificate or its authority's. To encrypt without checking, use sslmode=no-verify.",
  ],
  [
    /^(ERR_TLS_CERT_ALTNAME_INVALID|CERT_\w+) /,
    'The certificate must be current and name the host in the URL. To encrypt without checking, use sslmode=no-verify.',
  ],
  [/does not support SSL/, 'Turn on ssl in PostgreSQL, or use sslmode=disable on a network that you trust.'],
  [/^(ENOTFOUND|EAI_AGAIN) /, 'Check the host name in the URL.'],
  [
    /^28P01 |password must be|SASL auth/,
    'Check the user and password in the URL, and percent-encode their symbols.',
  ],
  [
    /^28000 /,
    'Check the user in the URL, and that pg_hba.conf admits it. That may need sslmode=verify-full.',
  ],
  [/^3D000 /, 'Create it with createdb, or correct its name in the URL.'],
  [/^42501 /, 'The role must own the schema mtcg, or have CONNECT and CREATE on the database.'],
  [/too many (clients|connections)|^53300 /, 'Raise max_connections, or close other clients.'],
  [/read-only transaction/, 'Connect to the primary, not to a standby.'],
  [/no space left/i, 'Free some space on its disk.'],
  [/^(ECONN\w+|E\w+UNREACH|ETIMEDOUT) |connect ENOENT|timeout expired|Connection terminated/, CHECK_ADDRESS],
];

/** One line with the cause and, for the usual mistakes, the remedy. */
export function withRemedy(error: unknown, opening = ''): UserError {
  if (error instanceof UserError) return error;
  const cause = messageOf(error);
  const described = `${(error as { code?: string } | undefined)?.code} ${cause}`;
  const [, remedy] = REMEDIES.find(([pattern]) => pattern.test(described)) ?? [];
  return new UserError(opening + (remedy ? `${cause.replace(/\.$/, '')}. ${remedy}` : cause));
}

export function cannotOpen(error: unknown, place: string): UserError {
  return withRemedy(error, `Cannot open ${place}: `);
}
