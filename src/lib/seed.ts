import { randomBytes } from 'node:crypto';

/** 128 random bits in hex. */
export function newSeed(): string {
  return randomBytes(16).toString('hex');
}
