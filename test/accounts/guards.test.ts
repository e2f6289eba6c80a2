import { expect, it } from 'vitest';
import { settle } from '../../src/server/settings.js';
import { mtcg } from '../support/processes.js';

// Only the settings are judged: nothing here listens on these hosts.
it.each([{ host: '0.0.0.0' }, { host: '::' }, { host: '' }, { host: '127.example' }, { trustProxy: true }])(
  'makes %j choose its tokens',
  (options) => {
    expect(() => settle(options)).toThrow('--tokens secure');
    for (const tokens of ['classic', 'secure']) expect(settle({ ...options, tokens }).tokens).toBe(tokens);
  },
);

it.each([undefined, 'localhost', '127.0.0.2', '::1'])('gives the host %s classic tokens unasked', (host) => {
  expect(settle({ host }).tokens).toBe('classic');
});

it.each([
  [{ openPackages: true }, 'classic tokens only'],
  [{ adminPassword: '' }, 'at least 8'],
  [{ adminPassword: 'e\u0301'.repeat(7) }, 'at least 8'],
  [{ adminPassword: 'x'.repeat(257) }, 'at most 256'],
])('refuses secure tokens with a setting that undoes them (%#)', (options, words) => {
  expect(() => settle({ tokens: 'secure', ...options })).toThrow(words);
});

it('stops mtcg serve with one line', async () => {
  const { code, stderr } = await mtcg(['serve', '--ephemeral', '--port', '0'], {
    env: { MTCG_TRUST_PROXY: 'true' },
    timeout: 60_000,
  });
  expect(stderr).toMatch(/^.*--trust-proxy.*--tokens secure.*\n$/);
  expect(code).toBe(1);
});
