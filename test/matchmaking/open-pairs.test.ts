import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pairOpenTickets } from '../../src/matchmaking/open-pairs.js';

const ticketsOf = (rows) => rows.map(([lane, player], id) => ({ id: String(id), lane, player, mine: false }));
const idsOf = (tickets) => tickets.map(({ id }) => id).join('+');
const tables = fc
  .array(fc.tuple(fc.constantFrom('mtcg', 'war'), fc.integer({ min: 1, max: 3 })), { maxLength: 30 })
  .map(ticketsOf);
const holds = (check) => fc.assert(fc.property(tables, check), { seed: 1, numRuns: 300 });

describe('pairOpenTickets', () => {
  it('gives each ticket the oldest of another player in its lane', () => {
    const rows = ['mtcg 1', 'mtcg 1', 'war 2', 'mtcg 2', 'mtcg 1', 'mtcg 3'].map((row) => row.split(' '));
    const { pairs, unpaired } = pairOpenTickets(ticketsOf(rows));
    expect(pairs.map(idsOf)).toEqual(['0+3', '1+5']);
    expect([...unpaired.values()].map(idsOf)).toEqual(['4', '2']);
  });

  it('uses each ticket once, and leaves no two that could meet', () => {
    holds((tickets) => {
      const { pairs, unpaired } = pairOpenTickets(tickets);
      const placed = [...pairs, ...unpaired.values()].flat();
      expect(placed.toSorted((one, other) => one.id - other.id)).toEqual(tickets);
      for (const [older, newer] of pairs) {
        expect(older.lane).toBe(newer.lane);
        expect(older.player).not.toBe(newer.player);
      }
      for (const left of unpaired.values())
        expect(new Set(left.map(({ player }) => player)).size).toBeLessThan(2);
    });
  });

  it('keeps the other pairs when any one is committed', () => {
    holds((tickets) => {
      const { pairs } = pairOpenTickets(tickets);
      for (const committed of pairs) {
        const rest = tickets.filter((ticket) => !committed.includes(ticket));
        expect(pairOpenTickets(rest).pairs).toEqual(pairs.filter((pair) => pair !== committed));
      }
    });
  });
});
