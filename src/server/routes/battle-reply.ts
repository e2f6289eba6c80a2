import { type Format, type Report, winnerOf } from '../../battles/report.js';
import type { Battle } from '../../db/battles.js';
import { COMPUTER } from '../../games/record.js';
import type { Request } from '../http/message.js';
import { JSON_TYPE, Reply, TEXT_TYPE } from '../route.js';

const JSON_RANGES = rangesCovering('application', 'json');
const TEXT_RANGES = rangesCovering('text', 'plain');
const WEIGHT = /;\s*q=([^;]*)/i;

/** For every answer whose format comes from `formatOf`. */
export const VARIES = { Vary: 'Accept' };

export function formatOf({ headers }: Request, asked: Format | undefined): Format {
  if (asked) return asked;
  const accept = headers.get('accept');
  if (accept === undefined || accept === '*/*') return 'plain';
  return quality(accept, JSON_RANGES) > quality(accept, TEXT_RANGES) ? 'json' : 'plain';
}

/** Patterns that find a range and its parameters, the most specific first. Splitting a long header costs far more. */
function rangesCovering(type: string, subtype: string): RegExp[] {
  return [`${type}/${subtype}`, `${type}/\\*`, '\\*/\\*'].map(
    (range) => new RegExp(`(?:^|,)\\s*${range}\\s*(;[^,]*)?(?:,|$)`, 'i'),
  );
}

/** The weight of the most specific range that covers the media type, as RFC 9110 has it. */
function quality(accept: string, ranges: readonly RegExp[]): number {
  for (const range of ranges) {
    const found = range.exec(accept);
    if (found) return Number(WEIGHT.exec(found[1] ?? '')?.[1] ?? 1);
  }
  return 0;
}

export function summaryOf(battle: Battle) {
  return {
    Id: battle.id,
    Game: battle.game,
    PlayedAt: new Date(battle.playedAtMs).toISOString(),
    Seed: battle.seed,
    RulesVersion: battle.rulesVersion,
    Plugins: battle.plugins,
    Players: battle.players.map(({ name, entry, eloBefore, eloAfter }) => ({
      Username: name,
      ...entry,
      EloBefore: eloBefore,
      EloAfter: eloAfter,
    })),
    Winner: winnerOf(battle),
    Rated: battle.isRated,
  };
}

export function battleReply(report: Report, format: Format): Reply {
  const { id, players } = report.battle;
  const headers = players[1].name === COMPUTER ? VARIES : { 'Content-Location': `/battles/${id}`, ...VARIES };
  return format === 'json'
    ? new Reply(JSON_TYPE, recordOf(report), headers)
    : new Reply(TEXT_TYPE, report.log, headers);
}

export function recordOf({ battle, rounds, unavailable }: Report): string {
  if (unavailable)
    return `${JSON.stringify({ ...summaryOf(battle), Rounds: null, Unavailable: unavailable })}\n`;
  // The rounds came from their thread as JSON text already.
  return `${JSON.stringify(summaryOf(battle)).slice(0, -1)},"Rounds":${rounds}}\n`;
}
