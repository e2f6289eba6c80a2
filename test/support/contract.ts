import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';
import { BUILT_IN_GAMES } from '../../src/games/registry.js';
import { openApi } from '../../src/server/openapi.js';
import { ERRORS } from '../../src/server/problem.js';
import { ROUTES } from './routes.js';

const contractOf = (document) => ({
  document,
  ajv: addFormats(new Ajv({ strict: false })).addSchema(document, 'api'),
});
const USUAL = contractOf(JSON.parse(JSON.stringify(openApi(ROUTES, BUILT_IN_GAMES))));
const byUrl = new Map();

/** Holds a server's answers to its own OpenAPI file, which its plugins' games change. */
export async function useOwnContract({ url }) {
  byUrl.set(url, contractOf(await (await fetch(`${url}/openapi.json`)).json()));
}

/** Fails unless the OpenAPI file describes this answer: its status, its media type, its body and its code. */
export function expectInContract(url, method, target, { status, headers, body }) {
  const { document, ajv } = byUrl.get(url) ?? USUAL;
  const path = new URL(target, 'http://server').pathname.replace(/(?<=.)\/$/, '');
  const fits = (pattern) => new RegExp(`^${pattern.replace(/\{\w+\}/g, '[^/]+')}$`).test(path);
  const pattern = Object.keys(document.paths).find(fits);
  const responses = document.paths[pattern]?.[method.toLowerCase()]?.responses;
  if (!responses) return;

  const what = `${method} ${pattern} ${status}`;
  const key = status in responses ? String(status) : `${String(status)[0]}XX`;
  const type = headers.get('content-type').split(';')[0];
  const content = responses[key]?.content ?? {};
  expect(
    content[type] ?? content[type.replace(/\/.*/, '/*')],
    `${what} in ${type} is not in the OpenAPI file`,
  ).toBeDefined();
  if (!type.endsWith('json')) return;

  const steps = ['paths', pattern, method.toLowerCase(), 'responses', key, 'content', type, 'schema'];
  const validate = ajv.getSchema(
    `api#/${steps.map((step) => encodeURIComponent(step.replaceAll('/', '~1'))).join('/')}`,
  );
  expect(validate(body), `${what}: ${ajv.errorsText(validate.errors)}`).toBe(true);
  if (status < 400) return;
  expect(ERRORS[body.code]).toEqual({ status, title: body.title });
  expect(body.type).toBe(`urn:mtcg:problem:${body.code}`);
  if ([401, 403, 404, 409, 422, 429].includes(status))
    expect(responses[key].description, what).toContain(`\`${body.code}\``);
}
