import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';
import { BUILT_IN_GAMES } from '../../src/games/built-in.js';
import { openApi } from '../../src/server/api/openapi.js';
import { ERRORS } from '../../src/server/api/problem.js';
import { ROUTES } from './routes.js';

/** Most validators run only a few times, so they are compiled as cheaply as Ajv can. Another test lints the file itself. */
const AJV_OPTIONS = { strict: false, validateSchema: false, inlineRefs: false, code: { optimize: false } };

const contractOf = (document) => ({
  document,
  ajv: addFormats(new Ajv(AJV_OPTIONS)).addSchema(document, 'api'),
  matchers: Object.keys(document.paths).map((pattern) => ({
    pattern,
    matcher: new RegExp(`^${pattern.replace(/\{\w+\}/g, '[^/]+')}$`),
  })),
});
const USUAL = contractOf(JSON.parse(JSON.stringify(openApi(ROUTES, BUILT_IN_GAMES))));
const NO_ROUTE = ['unknown_route', 'method_not_allowed', 'bad_path', 'nul_character'];
const byUrl = new Map();

/** A server's plugins change its OpenAPI file. Any other has the usual one, even on a port that such a server had. */
export async function useContractOf({ url }, { isOwn }) {
  if (isOwn) byUrl.set(url, contractOf(await (await fetch(`${url}/openapi.json`)).json()));
  else byUrl.delete(url);
}

/**
 * Fails unless the OpenAPI file describes this answer: its status, its media type, its body and its code.
 * For a route that the file lacks, that is a refusal of the route itself.
 */
export function expectInContract(url, method, target, { status, headers, body }) {
  const { document, ajv, matchers } = byUrl.get(url) ?? USUAL;
  const path = new URL(`http://server${target}`).pathname
    .replace(/(?<=.)\/$/, '')
    .replace(/%[4-7][\da-f]/gi, decodeURIComponent);
  const pattern = matchers.find(({ matcher }) => matcher.test(path))?.pattern;
  if (pattern && method === 'OPTIONS') return void expect(status).toBe(204);
  const verb = method === 'HEAD' ? 'get' : method.toLowerCase();
  const responses = document.paths[pattern]?.[verb]?.responses;
  if (!responses) {
    const refusals = pattern ? [405] : [400, 404];
    expect(refusals, `${method} ${path} gave ${status}, and is not in the OpenAPI file`).toContain(status);
    return void expect(
      method === 'HEAD' || NO_ROUTE.includes(body.code),
      `${method} ${path}: ${body.code}`,
    ).toBe(true);
  }

  const what = `${method} ${pattern} ${status}`;
  const key = status in responses ? String(status) : `${String(status)[0]}XX`;
  const type = headers.get('content-type').split(';')[0];
  const content = responses[key]?.content ?? {};
  expect(
    content[type] ?? content[type.replace(/\/.*/, '/*')],
    `${what} in ${type} is not in the OpenAPI file`,
  ).toBeDefined();
  if (!type.endsWith('json') || method === 'HEAD') return;

  const steps = ['paths', pattern, verb, 'responses', key, 'content', type, 'schema'];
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
