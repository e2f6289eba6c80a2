import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { hash, verify } from '@node-rs/argon2';
import PQueue from 'p-queue';
import { awakeMs } from '../../lib/awake-clock.js';
import { QUEUEING_MS } from '../../lib/deadlines.js';
import { Overloaded } from '../../lib/errors.js';

/** OWASP's settings for Argon2id, which is the library's default algorithm. */
const ARGON2 = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };
const MAX_WAITING = 256;

// Half the cores, so that a flood of logins leaves the rest to battles. Three at most, so that one
// of libuv's four threads stays free for logs and DNS.
const hashing = new PQueue({ concurrency: Math.min(3, Math.ceil(availableParallelism() / 2)) });

let decoy: Promise<string> | undefined;

async function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const overloaded = () => new Overloaded('Too many passwords are being checked.');
  if (hashing.size >= MAX_WAITING) throw overloaded();
  const dueMs = awakeMs() + QUEUEING_MS;
  return hashing.add(() => (awakeMs() > dueMs ? Promise.reject(overloaded()) : work()));
}

export function hashPassword(password: string): Promise<string> {
  return inTurn(() => hash(password.normalize('NFC'), ARGON2));
}

/** Without a hash it checks a decoy, so that an unknown name takes as long as a wrong password. */
export function isPassword(password: string, storedHash: string | undefined): Promise<boolean> {
  decoy ??= hash(randomUUID(), ARGON2);
  const against = storedHash ?? decoy;
  return inTurn(async () => verify(await against, password.normalize('NFC')));
}
