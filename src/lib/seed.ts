import { randomUUID } from 'node:crypto';

/** 122 random bits in hex. They come from a pool: `randomBytes` costs several times as much. */
export function newSeed(): string {
  return randomUUID().replaceAll('-', '');
}
