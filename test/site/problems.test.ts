import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { ABOUT_A_KEY, FIELDS, OWN_WORDS, QUOTED, SITE_FAULT } from '../../site/lib/problem-words.js';
import { explain, Refusal } from '../../site/lib/problems.js';
import { when } from '../../site/lib/words.js';
import { ERRORS } from '../../src/server/api/problem.js';
import { HTTP_FAULTS } from '../../src/server/http/faults.js';
import { apiWordsIn } from './api-words.js';

const UUID = '0192f3a4-5b6c-7d8e-9f01-23456789abcd';
/** Only a faulty client gets these, so they need no words of their own. */
const NEVER_THE_PLAYERS_FAULT =
  `malformed_json json_quotes_lost bad_path unknown_parameter unknown_field repeated_field
  unexpected_body bad_idempotency_key unknown_route method_not_allowed card_exists deal_exists unsupported_charset
  idempotency_key_reused`.split(/\s+/);
/** Functions that make a refusal of a fixed code. */
const MAKERS = {
  refuseIf: 'invalid_field',
  unfit: 'invalid_field',
  clash: 'invalid_parameter',
  faultyList: 'invalid_csv',
};

/** Every text that an expression can give, with a UUID for each id in it. */
function textsOf(node) {
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(textsOf);
  if (!ts.isTemplateExpression(node)) return [];
  const filling = (code) =>
    /id\b|source/i.test(code) ? UUID : /ISO/.test(code) ? '2030-01-31T19:00:00.000Z' : '7';
  return [
    node.head.text +
      node.templateSpans.map((span) => filling(span.expression.getText()) + span.literal.text).join(''),
  ];
}

function refusalsInSource() {
  const found = [];
  function visit(node) {
    const maker = (ts.isNewExpression(node) || ts.isCallExpression(node)) && node.expression.getText();
    if (maker === 'Refusal' && ts.isStringLiteral(node.arguments[0]))
      found.push(...textsOf(node.arguments[1]).map((detail) => [node.arguments[0].text, detail]));
    else if (Object.hasOwn(MAKERS, maker))
      found.push(...node.arguments.flatMap(textsOf).map((detail) => [MAKERS[maker], detail]));
    ts.forEachChild(node, visit);
  }
  for (const file of readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'))) {
    const text = readFileSync(`src/${file}`, 'utf8');
    if (/Refusal|faultyList/.test(text)) visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
  }
  return found;
}

describe("the site's words for an error", () => {
  const worded = [...Object.keys(OWN_WORDS), ...Object.keys(QUOTED), ...ABOUT_A_KEY];

  it('cover every code that a player can meet, and no other', () => {
    const unworded = Object.keys(ERRORS).filter((code) => !worded.includes(code) && !(code in HTTP_FAULTS));
    expect(unworded.toSorted()).toEqual(NEVER_THE_PLAYERS_FAULT.toSorted());
    expect([...worded, ...Object.keys(FIELDS)].filter((code) => !(code in ERRORS))).toEqual([]);
  });

  it('have no route, flag, key or UUID, for any code', () => {
    const detail = `Name is ${UUID}. Send PUT /deck first. Start with --restock. Add reissue=true to it.`;
    expect(apiWordsIn(detail)).toHaveLength(4);
    for (const code of [...Object.keys(ERRORS), 'of_a_later_release'])
      expect(apiWordsIn(explain(code, detail)), code).toEqual([]);
  });

  it("have none for any refusal in the server's source", () => {
    const refusals = refusalsInSource();
    expect(refusals.filter(([, detail]) => apiWordsIn(detail).length > 0).length).toBeGreaterThan(50);
    expect(
      refusals.map(([code, detail]) => explain(code, detail)).filter((text) => apiWordsIn(text).length > 0),
    ).toEqual([]);
  });

  it('choose by words that the server really uses', () => {
    const source = refusalsInSource();
    const said = (code) => source.filter(([own]) => own === code).map(([, detail]) => explain(code, detail));
    expect(said('admin_only')).toContain(
      'Your account came from a class list, so only the admin can delete it.',
    );
    expect(said('not_enough_coins')).toContain('You have too few coins: it costs 7, and you have 7.');
    expect(said('tournament_closed')).toContain('This tournament is only for the best 7 of an earlier one.');
  });

  it("use a form's labels and the local time", () => {
    const labels = { '[2].Name': 'Card 3', Top: 'Only its best', From: 'Take the entries of' };
    const said = (detail) => explain('invalid_field', detail, (key) => labels[key]);
    expect(said('[2].Name must not be blank.')).toBe('“Card 3” must not be blank.');
    expect(said('Top needs From, the tournament whose best it takes.')).toMatch(
      /^“Only its best” needs “Take the entries of”,/,
    );
    expect(said('StartsAt is in the past. It is 2030-01-31T19:00:00.000Z now.')).toBe(
      `“Starts at” is in the past. It is ${when('2030-01-31T19:00:00Z')} now.`,
    );
    expect(said('The body must be a JSON object.')).toBe(SITE_FAULT);
    expect(new Refusal('invalid_field', 'Clock.Seconds must be a number.').field).toBe('Clock.Seconds');
  });

  it("keep what a game or a bot's interpreter says", () => {
    const fault = 'ReferenceError: MyBoard is not defined, at line 3: let x = i--y';
    expect(explain('invalid_bot', `${fault}. PUT /tournaments/a/bot/bot.py sends Python.`)).toBe(`${fault}.`);
    expect(explain('invalid_entry', 'Entry[3] must be >= 0.')).toBe('Your entry[3] must be >= 0.');
  });
});
