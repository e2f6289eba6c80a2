// Stands in for the library in servers that run in a test's own process. Spawned ones hash at the full cost.
import { createRequire } from 'node:module';

const argon2 = createRequire(import.meta.url)('@node-rs/argon2');

let lowered = { memoryCost: 64, timeCost: 1 };

export const hash = (password, options) => argon2.hash(password, { ...options, ...lowered });

/** For a test of the cost itself. */
export function hashAtFullCost({ onTestFinished }) {
  const usual = lowered;
  lowered = {};
  onTestFinished(() => {
    lowered = usual;
  });
}

export const { verify } = argon2;
