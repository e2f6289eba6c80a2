import { expect, it } from 'vitest';
import { standingsText } from '../../src/contests/results/text.js';
import { standingOfLine, UNPLAYED } from '../../src/contests/rules/lines.js';

it('lines up names of any script, and spells out what would move a cursor', () => {
  const rows = ['東京タワー', 'Zoe\u0308', 'a\x1b\n'].map((name) => standingOfLine(UNPLAYED, name));
  const lines = standingsText('Cup', rows).split('\n').slice(2, -1);
  expect(lines.map((line) => line.replace(/(Points|0\.0) .*/, '$1'))).toEqual([
    'Rank  Player      Points',
    '   1  東京タワー     0.0',
    '   1  Zoe\u0308            0.0',
    '   1  a\\u001b\\n      0.0',
  ]);
});
