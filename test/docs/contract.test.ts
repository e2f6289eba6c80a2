import { expect, it } from 'vitest';
import { expectInContract } from '../support/contract.js';

const headers = new Headers({ 'Content-Type': 'application/json' });
const check = (method, path, status, body) => () =>
  expectInContract('', method, path, { status, headers, body });

it('the contract check fails on a route that the OpenAPI file lacks, unless the server lacks it too', () => {
  expect(check('GET', '/secret', 200, {})).toThrow('is not in the OpenAPI file');
  expect(check('PUT', '/wallet', 200, {})).toThrow('is not in the OpenAPI file');
  expect(check('GET', '/secret', 404, { code: 'unknown_player' })).toThrow('unknown_player');
  expect(check('GET', '/secret', 404, { code: 'unknown_route' })).not.toThrow();
  expect(check('GET', '/shop', 200, { Price: 5 })).toThrow('Packages');
});
