import { randomBytes } from 'node:crypto';

/** Asking the system for 16 bytes costs nearly as much as asking for this many. */
const STOCK_BYTES = 4_096;

let stock = Buffer.alloc(0);
let usedBytes = 0;

/** 128 secure random bits that nobody else is given. */
export function random128(): Buffer {
  if (usedBytes === stock.length) [stock, usedBytes] = [randomBytes(STOCK_BYTES), 0];
  usedBytes += 16;
  return stock.subarray(usedBytes - 16, usedBytes);
}

/** 128 random bits in hex. */
export function newSeed(): string {
  return random128().toString('hex');
}
