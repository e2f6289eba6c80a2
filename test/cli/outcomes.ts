import { expect } from 'vitest';
import { mtcg } from '../support/processes.js';

/** The output of a command that must succeed. */
export async function succeeds(args, options = {}) {
  const { code, stdout, stderr } = await mtcg(args, options);
  expect(code, stderr).toBe(0);
  return stdout;
}

/** The one line with which a command must fail. */
export async function complaintOf(args, options = {}) {
  // A server that starts when it should not would never end.
  const { code, stdout, stderr } = await mtcg(args, { timeout: 80_000, ...options });
  expect(stderr).toMatch(/^error: [^\n]+\n$/);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  return stderr;
}
