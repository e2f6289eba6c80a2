import type { BattleCard, Effect } from './card.js';

const MAX_FACTOR = 1_000_000;
const CODE = /^[a-z][a-z0-9_]{0,63}$/;
const ONE_LINE = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

/** Plugins are plain JavaScript. A bad answer must fail the battle, and never decide it. */
export function checkEffect(effect: Effect, source: BattleCard): void {
  const fault = faultOf(effect);
  if (fault) throw new Error(`The species "${source.species}" returned an effect ${fault}`);
}

function faultOf(effect: unknown): string | undefined {
  if (typeof effect !== 'object') return 'that is not an object';
  const { code, text, factor, loses }: Record<string, unknown> = effect as Record<string, unknown>;
  if (typeof code !== 'string' || !CODE.test(code)) return 'whose code is not in snake_case';
  if (typeof text !== 'string' || !ONE_LINE.test(text)) {
    return 'whose text is not one line of 1 to 200 characters';
  }
  if (loses === true) return factor === undefined ? undefined : 'with both "factor" and "loses"';
  const isFactor = typeof factor === 'number' && factor >= 0 && factor <= MAX_FACTOR;
  return isFactor ? undefined : 'with neither "loses: true" nor a factor from 0 to 1,000,000';
}
