import { expect, it } from 'vitest';
import { SituationCache } from '../../src/battles/moves/cache.js';

const at = (number) => ({ battle: { id: 'b' }, position: { number, state: '{}' }, ending: null, sights: [] });

it('does not call a situation fresh whose answer a notice has overtaken', () => {
  const cache = new SituationCache();
  const keep = cache.expect('b');
  cache.markStale('b');
  keep(at(2));
  expect([cache.get('b'), cache.getIfFresh('b')]).toEqual([at(2), undefined]);
  cache.expect('b')(at(3));
  expect(cache.getIfFresh('b')).toEqual(at(3));
});

it('keeps a move rather than a read that began before it', () => {
  const cache = new SituationCache();
  const [keepRead, keepMove] = [cache.expect('b'), cache.expect('b')];
  keepMove(at(2));
  keepRead(at(1));
  expect(cache.getIfFresh('b')).toEqual(at(2));
});

it('does not trust a read that took the place of a move under way', () => {
  const cache = new SituationCache();
  const keepMove = cache.expect('b');
  cache.clear();
  cache.expect('b')(at(1));
  keepMove(at(2));
  expect(cache.getIfFresh('b')).toBeUndefined();
});
