import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { hash, verify } from '@node-rs/argon2';
import PQueue from 'p-queue';

/** OWASP's settings for Argon2id, which is the library's default algorithm. */
const ARGON2 = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

/**
 * Half the cores, so that a flood of logins leaves the rest to battles. Three at most, so that one
 * of libuv's four threads stays free for logs and DNS.
 */
export const HASHES_AT_ONCE = Math.min(3, Math.ceil(availableParallelism() / 2));

/** It stays short, because requests wait before it, for their turn as `passwords`. */
const hashing = new PQueue({ concurrency: HASHES_AT_ONCE });

let decoy: Promise<string> | undefined;

export function hashPassword(password: string): Promise<string> {
  return hashing.add(() => hash(password.normalize('NFC'), ARGON2));
}

/** Without a hash it checks a decoy, so that an unknown name takes as long as a wrong password. */
export function isPassword(password: string, storedHash: string | undefined): Promise<boolean> {
  decoy ??= hash(randomUUID(), ARGON2);
  const against = storedHash ?? decoy;
  return hashing.add(async () => verify(await against, password.normalize('NFC')));
}
