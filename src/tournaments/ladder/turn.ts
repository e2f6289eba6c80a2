import type { Sql } from '../../db/backends/backend.js';
import { putBot } from '../../db/queries/bots.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { entriesAfter, putLadderEntry, readRungs } from '../../db/queries/ladder-entries.js';
import { firstInLine, type QueuedEntry, queueUnlessPlayed } from '../../db/queries/ladder-line.js';
import { lockPlayers } from '../../db/queries/players.js';
import { clearFaults } from '../../db/queries/tournament-faults.js';
import { writeLines } from '../../db/queries/tournament-lines.js';
import { lockTournament, saveTournament, type Tournament } from '../../db/queries/tournaments.js';
import { ladderLines, matchBetween, outcomesOf, type Rung } from '../formats/ladder.js';
import { isOver, type Match } from '../formats/match.js';
import { emptyHarvest, type Harvest, storeHarvest } from '../moves/bout.js';
import { ladderRulesOf } from './play.js';
import { digestOfEntry, tableAround } from './table.js';

const RIVALS_A_SLICE = 128;

/** Plays some of the matches, or all, as `playLadderMatches` does. */
export type Play = (matches: Match[], entries: ReadonlyMap<number, StoredEntry>) => Promise<Harvest>;

/**
 * One entry's matches against all in the table. It plays the entry as it was at its start, so one who keeps sending is
 * ranked too. While its player stays first in the line no other turn counts, so its rivals can only become fewer.
 */
export class Turn {
  readonly #own: Rung & QueuedEntry;
  /** By the rival's slot. */
  readonly #matches = new Map<number, Match>();
  readonly #harvest = emptyHarvest();
  /** Up to this slot, all matches are over. */
  #lastSlot = -1;

  constructor(entry: QueuedEntry, slot: number) {
    this.#own = { ...entry, slot, digest: digestOfEntry(entry.player, entry) };
  }

  isOf(first: QueuedEntry): boolean {
    return first.player === this.#own.player && first.queued === this.#own.queued;
  }

  /** Goes on with the next few rivals. True once there are no more. */
  async playSlice(sql: Sql, ladder: Tournament, play: Play): Promise<boolean> {
    const own = this.#own;
    const slice = await entriesAfter(sql, ladder.rowId, this.#lastSlot, RIVALS_A_SLICE);
    const rivals = slice.filter(({ player }) => player !== own.player);
    const matches = rivals.map(
      (rival) => this.#matches.get(rival.slot) ?? matchBetween(own, rival, ladder.seed),
    );
    const entries = new Map([own, ...rivals].map((entry) => [entry.player, entry]));
    const { battles, early, faults } = await play(matches, entries);
    this.#harvest.battles.push(...battles);
    this.#harvest.early.push(...early);
    this.#harvest.faults.push(...faults);
    for (const [index, { slot }] of rivals.entries()) this.#matches.set(slot, matches[index] as Match);
    const rules = ladderRulesOf(ladder);
    if (!matches.every((match) => isOver(match, rules))) return false;
    this.#lastSlot = slice.at(-1)?.slot ?? this.#lastSlot;
    return slice.length < RIVALS_A_SLICE;
  }

  /** Puts the entry into the table, in a transaction. Returns the matches that count, or none if the turn is void. */
  async commit(sql: Sql, { id, seed }: Tournament): Promise<Match[]> {
    const own = this.#own;
    const { player } = own;
    if (own.bot) await lockPlayers(sql, player);
    const ladder = await lockTournament(sql, id);
    const first = ladder?.seed === seed ? await firstInLine(sql, ladder.rowId) : undefined;
    if (!ladder || !first || !this.isOf(first)) return [];
    const { rowId, rankBy } = ladder;
    const rivals = (await readRungs(sql, rowId)).filter((rung) => rung.player !== player);
    const matches = new Map<number, Match>();
    for (const { slot, digest } of rivals) {
      const match = this.#matches.get(slot);
      // Only after the store has gone back in time.
      if (!match?.dice?.includes(digest)) return [];
      matches.set(slot, match);
    }

    const come = [...matches.values()];
    const { lines, gone } = await tableAround(sql, ladder, player);
    const played = { ...own, outcomes: outcomesOf(player, matches) };
    // Its player may have replaced it twice since the turn began.
    if (own.bot) await putBot(sql, player, own.bot);
    await putLadderEntry(sql, ladder, played, matches);
    await writeLines(sql, ladder, ladderLines([...rivals, played], lines, { gone, come }, rankBy));
    const numbers = new Set(come.map(({ number }) => number));
    await clearFaults(sql, rowId, player);
    await storeHarvest(sql, ladder, {
      battles: this.#harvest.battles.filter(({ battle }) => numbers.has(battle.place?.match ?? 0)),
      early: this.#harvest.early.filter(({ match }) => numbers.has(match)),
      faults: this.#harvest.faults.filter(({ Match }) => numbers.has(Match)),
    });
    await queueUnlessPlayed(sql, ladder, player, digestOfEntry(player, first), false);
    await saveTournament(sql, ladder, 0);
    return come;
  }
}
