// Node 20 and 22 cannot be told to ask the C library for powers. That library gives the nearest number all but always,
// so this works the nearest one out, and has each `**` of a plugin call it.
import Module, { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../../lib/package-file.js';
import { POWER, withPowerCalls } from './rewrite-powers.js';

/** The bits after the point. */
const BITS = 120n;
const ONE = 1n << BITS;
const fixed = (value: number) => BigInt(Math.round(value * Number(ONE)));
const LN_2 = lnNearOne(2n * ONE);
const roughPower = Math.pow;

export function imitateLibc(): void {
  Math.pow = (base, exponent) => nearestPower(Number(base), Number(exponent));
  Reflect.set(globalThis, POWER, (base: number, exponent: number) =>
    typeof base === 'bigint' ? base ** exponent : nearestPower(Number(base), Number(exponent)),
  );
  register(pathToFileURL(packageFile('dist/workers/dialects/rewrite-powers.js')));
  // On these versions of Node, no hook sees CommonJS.
  const commonJs = Module.prototype as unknown as { _compile(source: string, ...rest: unknown[]): unknown };
  const compile = commonJs._compile;
  commonJs._compile = function (source, ...rest) {
    return compile.call(this, withPowerCalls(source), ...rest);
  };
}

/** The logarithms of the true power and of the rough one differ by the rough one's relative error. */
function nearestPower(base: number, exponent: number): number {
  const rough = roughPower(base, exponent);
  if (![base, exponent, rough].every((value) => Math.abs(Math.log2(Math.abs(value))) < 800)) return rough;
  const error = ((fixed(exponent) * ln(Math.abs(base))) >> BITS) - ln(Math.abs(rough));
  return rough + rough * (Number(error) / Number(ONE));
}

function ln(value: number): bigint {
  const twos = Math.round(Math.log2(value));
  return lnNearOne(fixed(value / roughPower(2, twos))) + BigInt(twos) * LN_2;
}

/** By the series of 2 atanh((x - 1) / (x + 1)). */
function lnNearOne(value: bigint): bigint {
  const ratio = ((value - ONE) << BITS) / (value + ONE);
  const square = (ratio * ratio) >> BITS;
  let sum = 0n;
  for (let term = ratio, divisor = 1n; term !== 0n; term = (term * square) / ONE, divisor += 2n)
    sum += term / divisor;
  return 2n * sum;
}
