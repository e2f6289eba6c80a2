import { randomInt, randomUUID } from 'node:crypto';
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

/** This queue stays short, because requests first wait for their turn in the handlers' queue for `passwords`. */
const hashing = new PQueue({ concurrency: HASHES_AT_ONCE });

/** Lists of passwords wait here, so that a login never has more than a few of them before it. */
const bulk = new PQueue({ concurrency: Math.max(1, HASHES_AT_ONCE - 1) });

/** Leaves out the characters that are mistaken for each other on paper. */
const READABLE = 'abcdefghjkmnpqrstuvwxyz23456789';

let decoy: Promise<string> | undefined;

export function hashPassword(password: string): Promise<string> {
  return hashing.add(() => hash(password.normalize('NFC'), ARGON2));
}

/** Hashes one password of a long list. `stopIfUnwanted` is called when its turn comes. */
export function hashInBulk(password: string, stopIfUnwanted: () => void): Promise<string> {
  return bulk.add(() => {
    stopIfUnwanted();
    return hashPassword(password);
  });
}

/** Like `k7mq-2xfa-9tdw`, which has 59 bits. With its dashes, no spreadsheet takes it for a number. */
export function randomPassword(): string {
  const group = () => Array.from({ length: 4 }, () => READABLE[randomInt(READABLE.length)]).join('');
  return `${group()}-${group()}-${group()}`;
}

/** Without a hash it checks a decoy, so that an unknown name takes as long as a wrong password. */
export function isPassword(password: string, storedHash: string | undefined): Promise<boolean> {
  decoy ??= hash(randomUUID(), ARGON2);
  const against = storedHash ?? decoy;
  return hashing.add(async () => verify(await against, password.normalize('NFC')));
}
