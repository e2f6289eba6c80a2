import { randomFillSync } from 'node:crypto';

const SEED_BYTES = 16;

// Asking for random bytes costs about the same for many as for few.
const pool = Buffer.alloc(256 * SEED_BYTES);
let used = pool.length;

/** 128 random bits in hex. */
export function newSeed(): string {
  if (used === pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  used += SEED_BYTES;
  return pool.toString('hex', used - SEED_BYTES, used);
}
