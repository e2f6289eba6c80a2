import { type Format, type Report, winnerOf } from '../battles/report.js';
import type { Battle, BattlePlayer, BotTerms } from '../db/queries/battles.js';
import type { Side } from '../games/game.js';
import type { SeatedMove } from '../games/moves/types.js';
import { isPracticeRival } from '../games/record.js';
import { textOfEntry } from '../workers/entry-text.js';
import { VARIES } from './accept.js';
import { Reply, TYPE_OF_FORMAT } from './route.js';

/** A record without its rounds and its braces. It is joined from text, because the JSON of each entry is cached. */
function membersOf(battle: Battle, hiddenSeats: readonly Side[] = []): string {
  const { id, game, playedAtMs, seed, rulesVersion, plugins, players, isRated } = battle;
  const head = {
    Id: id,
    Game: game,
    PlayedAt: new Date(playedAtMs).toISOString(),
    Seed: seed,
    RulesVersion: rulesVersion,
    Plugins: plugins,
  };
  const seats = `${seatJson(players[0], hiddenSeats.includes(0))},${seatJson(players[1], hiddenSeats.includes(1))}`;
  return `${inner(JSON.stringify(head))},"Players":[${seats}],"Winner":${JSON.stringify(winnerOf(battle))},"Rated":${isRated}${battle.reason ? `,"Reason":"${battle.reason}"` : ''}`;
}

function seatJson({ name, entry, eloBefore, eloAfter }: BattlePlayer, isHidden: boolean): string {
  const members = inner(
    isHidden ? JSON.stringify({ ...entry, Entry: undefined, EntryHidden: true }) : textOfEntry(entry),
  );
  return `{"Username":${JSON.stringify(name)}${members && ','}${members},"EloBefore":${eloBefore},"EloAfter":${eloAfter}}`;
}

function inner(objectJson: string): string {
  return objectJson.slice(1, -1);
}

export function summariesOf(battles: readonly Battle[]): string {
  // Not `join`, which would copy the whole page once more.
  let items = '';
  for (const battle of battles) items += `${items && ','}{${membersOf(battle)}}`;
  return `[${items}]\n`;
}

export function headersOf({ id, players, reason }: Battle): Record<string, string> {
  return isPracticeRival(players[1].name) && !reason
    ? VARIES
    : { 'Content-Location': `/battles/${id}`, ...VARIES };
}

export function battleReply(report: Report, format: Format): Reply {
  const body = format === 'json' ? recordOf(report) : report.log;
  return new Reply(TYPE_OF_FORMAT[format], body, headersOf(report.battle));
}

/** A battle's record as JSON, with any further keys that are `added`. */
export function recordOf(
  { battle, rounds, scores, unavailable, hiddenSeats }: Report,
  added?: object,
): string {
  const Moves =
    battle.moves && (JSON.parse(battle.moves) as SeatedMove[]).map(([Seat, Move]) => ({ Seat, Move }));
  const Bots = battle.botTerms && shownTerms(battle.botTerms);
  const more = inner(JSON.stringify({ Moves, Scores: scores, Bots, Unavailable: unavailable, ...added }));
  return `{${membersOf(battle, hiddenSeats)},"Rounds":${rounds}${more && ','}${more}}\n`;
}

function shownTerms({ clock, opening = 0, isReturn = false }: BotTerms) {
  return {
    Clock: { Seconds: clock.seconds, Increment: clock.increment },
    Opening: opening,
    IsReturn: isReturn,
  };
}
