import type { LoadHook } from 'node:module';
import { type AssignmentExpression, type BinaryExpression, parse, type Token } from 'acorn';
import { simple as walk } from 'acorn-walk';

/** The global function that takes the place of `**`. */
export const POWER = '__mtcgPower';

/** An operator, and not the start of a comment. */
const MAY_HAVE_POWER = /[^/*]\*\*[^/*]/;

/** Turns `a ** b` into `POWER(a, b)`, and `a **= b` into `a = POWER(a, b)`. */
export function withPowerCalls(source: string): string {
  if (!MAY_HAVE_POWER.test(source)) return source;
  const tokens: Token[] = [];
  const program = parse(source, {
    ecmaVersion: 'latest',
    allowImportExportEverywhere: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    onToken: tokens,
  });
  const operators = tokens.filter(({ start }) => source.startsWith('**', start));
  const edits: [start: number, end: number, text: string][] = [];
  function rewrite({ operator, start, end, left }: BinaryExpression | AssignmentExpression): void {
    if (!operator.startsWith('**')) return;
    const sign = operators.find((token) => token.start >= left.end) as Token;
    if (operator === '**') edits.push([start, start, ` ${POWER}(`], [sign.start, sign.end, ',']);
    else edits.push([sign.start, sign.end, `= ${POWER}(${source.slice(left.start, left.end)},`]);
    edits.push([end, end, ')']);
  }
  walk(program, { BinaryExpression: rewrite, AssignmentExpression: rewrite });
  return edits
    .sort((one, other) => other[0] - one[0] || other[1] - one[1])
    .reduce((text, [start, end, added]) => text.slice(0, start) + added + text.slice(end), source);
}

/** Node calls it for each ES module. */
export const load: LoadHook = async (url, context, nextLoad) => {
  const loaded = await nextLoad(url, context);
  if (loaded.format !== 'module') return loaded;
  return { ...loaded, source: withPowerCalls(Buffer.from(loaded.source as Uint8Array).toString()) };
};
