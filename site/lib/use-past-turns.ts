import { useMemo } from 'preact/hooks';
import { api } from './api.js';
import type { Turn } from './types.js';
import { type Data, useData } from './use-data.js';

const PAGE_TURNS = 250;
/** A page can have 4 MB. */
const KEPT_PAGES = 16;

/** Returns a function that gives a finished battle's Turn after so many moves. It reads whole pages, each once. */
function turnReader(id: string): (moves: number) => Promise<Turn> {
  const pages = new Map<number, Promise<Turn[]>>();
  let pageTurns = PAGE_TURNS;

  function pageAt(start: number): Promise<Turn[]> {
    const known = pages.get(start);
    if (known) return known;
    const page = api('GET /battles/{id}/turns', {
      path: { id },
      query: { cursor: String(start), limit: pageTurns },
    });
    page.catch(() => pages.delete(start));
    pages.set(start, page);
    for (const old of [...pages.keys()].slice(0, -KEPT_PAGES)) pages.delete(old);
    return page;
  }

  return async function turnAfter(moves) {
    const start = moves - (moves % pageTurns);
    const page = await pageAt(start);
    const turn = page[moves - start];
    if (turn) return turn;
    if (page.length === 0) throw new Error('This battle has no such move.');
    // The server ends a page early in a slow game, or one with large boards.
    pageTurns = Math.min(pageTurns, page.length);
    return turnAfter(moves);
  };
}

/** A finished battle after so many moves, and one move earlier. Until those have come, it gives the ones before. */
export function usePastTurns(id: string, moves: number): Data<[Turn, Turn | undefined]> {
  const turnAfter = useMemo(() => turnReader(id), [id]);
  return useData(
    () => Promise.all([turnAfter(moves), moves > 0 ? turnAfter(moves - 1) : undefined]),
    [id, moves],
    { isFixed: true },
  );
}
