import { z } from 'zod';
import { MAX_KEY_LENGTH } from '../../api/idempotency.js';
import { needsBody } from '../../api/input/read.js';
import { entrySchemas, gameList } from '../../api/openapi-games.js';
import { JSON_OR_TEXT, type Route, TEXT_OR_JSON } from '../../api/route.js';
import { XLSX } from '../../api/workbook/run.js';
import type { GameList } from '../../games/game-list.js';
import { REFUSALS, type RefusalCode } from '../../lib/refusal.js';
import { VERSION } from '../../lib/version.js';
import { PROBLEM_TYPE } from './problem.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const INTRODUCTION = `The API of a server for two-player games. To play or watch without it, open [the site](/).

Open a call, choose one of its examples, and press **Execute**. For a first battle:

1. Register with \`POST /users\`.
2. Log in with \`POST /sessions\`. The docs page keeps the token until you log out or close its tab. A program sends it as
   \`Authorization: Bearer TOKEN\`.
3. Send \`POST /battles\`, whose first example needs no cards and no rival.

In a game with moves, that call answers with your first Turn. Go on with \`POST /battles/{id}/moves\`.`;

const problemSchema = z
  .object({
    status: z.int(),
    title: z.string(),
    code: z.string().describe('Stable.'),
    detail: z.string(),
    type: z.string().describe('The code as a URI.'),
  })
  .meta({ id: 'Problem' });

/** The sections of the docs page, each with the first steps of its paths. The rest go under the last. */
const SECTIONS = [
  {
    name: 'Players',
    description: 'Register and log in first.',
    steps: ['users', 'roster', 'sessions', 'friends', 'events', 'bans'],
  },
  {
    name: 'Cards',
    description: 'Buy packages, choose a deck, and follow your coins.',
    steps: ['packages', 'transactions', 'shop', 'cards', 'deck', 'species', 'wallet'],
  },
  {
    name: 'Battles',
    description: 'A battle needs a second player who asks at the same time, or the computer.',
    steps: ['games', 'battles', 'turns', 'odds', 'stats', 'scoreboard', 'score', 'players'],
  },
  {
    name: 'Tournaments',
    description: 'Enter a tournament or a ladder, yourself or with a bot. Anyone may watch.',
    steps: ['tournaments'],
  },
  { name: 'Trading', description: 'Swap cards, or sell them.', steps: ['tradings'] },
  { name: 'Server', description: 'About this server.', steps: [] },
];

/** What a path's first variable part names, by the refusal for one that does not exist. */
const UNKNOWN: [RegExp, RefusalCode][] = [
  [/^\/tournaments\/\{/, 'unknown_tournament'],
  [/^\/battles\/\{/, 'unknown_battle'],
  [/^\/tradings\/\{/, 'unknown_deal'],
  [/^\/packages\/\{/, 'unknown_package'],
  [/\{name\}/, 'unknown_player'],
];

const NEXT_PAGE = {
  Link: {
    description: '`<...>; rel="next"`, unless this is the last page. A scoreboard adds `<...>; rel="prev"`.',
    schema: { type: 'string' },
  },
};

const BYTES = { type: 'string', format: 'binary' };

/**
 * Generated clients expect JSON, but most send no `Accept`. Nor does the course's script, which must get text. So where
 * text is the usual answer, the OpenAPI file makes `format` required.
 */
const REQUIRED_FORMAT = {
  name: 'format',
  in: 'query',
  required: true,
  description:
    'Send `json` for the typed answer, or `plain` for text. The server also takes a request without it, and then answers as `Accept` prefers, or else with the log as text.',
  schema: { type: 'string', enum: ['json', 'plain'], default: 'json' },
};

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'For 24 hours, the same key returns the first success and does nothing again.',
  schema: { type: 'string', minLength: 1, maxLength: MAX_KEY_LENGTH },
};

/** The OpenAPI 3.1 description of the routes, made from their declarations. */
export function openApi(routes: readonly Route[], games: GameList): object {
  const schemas: Record<string, JsonSchema> = {};

  /** Named schemas move to `components`. Objects stay open, so that a later release may add fields. */
  function jsonSchema(schema: z.ZodType): JsonSchema {
    const text = JSON.stringify(z.toJSONSchema(z.object({ schema }), { io: 'input' }), withoutSafeBounds);
    const { $defs, properties } = JSON.parse(text.replaceAll('#/$defs/', '#/components/schemas/'));
    Object.assign(schemas, $defs);
    return properties.schema;
  }

  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route, jsonSchema) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'mtcg',
      version: VERSION,
      description: `${INTRODUCTION}\n\n${gameList(games)}`,
      license: { name: 'MIT', identifier: 'MIT' },
    },
    servers: [{ url: '/' }],
    tags: SECTIONS.map(({ name, description }) => ({ name, description })),
    paths,
    components: {
      schemas: { ...schemas, ...entrySchemas(games) },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}

/** zod bounds every integer by what a double holds, and the docs page would show that as its example. */
function withoutSafeBounds(_key: string, value: unknown): unknown {
  return typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER ? undefined : value;
}

function operation(route: Route, jsonSchema: (schema: z.ZodType) => JsonSchema): object {
  const variables = route.path.match(/(?<=\{)\w+/g) ?? [];
  const isUsuallyText = route.answersIn === TEXT_OR_JSON;
  const query = Object.entries(route.query?.shape ?? {}).map(([name, schema]) =>
    name === 'format' && isUsuallyText
      ? REQUIRED_FORMAT
      : { name, in: 'query', description: schema.description, schema: jsonSchema(schema) },
  );
  // Some generators type an answer by its first media type alone.
  const types = isUsuallyText ? JSON_OR_TEXT : (route.answersIn ?? ['application/json']);
  const contentOf = (answer: z.ZodType | undefined) =>
    Object.fromEntries(
      types.map((type) => [
        type,
        {
          schema:
            type === 'application/json' && answer
              ? jsonSchema(answer)
              : type === XLSX
                ? BYTES
                : { type: 'string' },
        },
      ]),
    );
  const examples = Object.entries(route.examples ?? {}).map(([name, value]) => [name, { value }]);
  const success = {
    description: 'Done.',
    headers: route.query?.shape.cursor && NEXT_PAGE,
    content: contentOf(route.answer),
  };
  const content = { [PROBLEM_TYPE]: { schema: jsonSchema(problemSchema) } };
  const refusals = [...codesByStatus(route)].map(([status, codes]) => [
    status,
    { description: codes.map((code) => `\`${code}\`: ${REFUSALS[code].title}.`).join(' '), content },
  ]);
  return {
    operationId: route.name,
    tags: [sectionOf(route)],
    summary: route.summary + (route.access === 'admin' ? ' (admin)' : ''),
    security: securityOf(route),
    parameters: [
      ...variables.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
      ...query,
      ...(route.idempotent ? [IDEMPOTENCY_KEY] : []),
    ],
    requestBody: route.body && {
      required: needsBody(route),
      content: {
        [route.bodyType ?? 'application/json']: {
          schema: route.bodyType === 'application/octet-stream' ? BYTES : jsonSchema(route.body),
          examples: Object.fromEntries(examples),
        },
        ...(route.takesWorkbook && { [XLSX]: { schema: BYTES } }),
      },
    },
    responses: {
      [route.status ?? 200]: success,
      ...(route.created && { 201: { description: 'Begun.', content: contentOf(route.created) } }),
      ...Object.fromEntries(refusals),
      '4XX': { description: 'The request is malformed, too large or too slow.', content },
      '5XX': { description: 'A fault or overload. A 503 has `Retry-After`.', content },
    },
  };
}

function securityOf({ access, heedsToken }: Route): object[] {
  if (access === 'player' || access === 'admin') return [{ token: [] }];
  return access !== 'open' || heedsToken ? [{}, { token: [] }] : [];
}

function sectionOf({ path }: Route): string {
  const [, first] = path.split('/');
  return SECTIONS.find(({ steps }) => steps.some((step) => step === first))?.name ?? 'Server';
}

function codesByStatus(route: Route): Map<number, RefusalCode[]> {
  const { access, query, body, bodyType, idempotent, errors = [] } = route;
  const codes: RefusalCode[] = [...errors, 'not_local', 'unknown_parameter', 'unknown_field'];
  for (const [pattern, code] of UNKNOWN) if (pattern.test(route.path)) codes.push(code);
  if (access !== 'open') codes.push('missing_token', 'invalid_token');
  if (access !== 'open' && !route.takesSuspendedToken) codes.push('banned');
  if (access === 'admin') codes.push('admin_only');
  if (query) codes.push('invalid_parameter');
  if (bodyType) codes.push('empty_body', 'bad_text_encoding', 'nul_character', 'unexpected_body');
  else if (body) codes.push('malformed_json', 'missing_field', 'invalid_field');
  if (idempotent) codes.push('bad_idempotency_key', 'idempotency_key_reused');
  const byStatus = new Map<number, RefusalCode[]>();
  for (const code of new Set(codes))
    byStatus.set(REFUSALS[code].status, [...(byStatus.get(REFUSALS[code].status) ?? []), code]);
  return byStatus;
}
