import type { App } from '../../../api/app.js';
import { battleReply } from '../../../api/battle-reply.js';
import type { Reply } from '../../../api/route.js';
import type { PracticeRival } from '../../../battles/practice.js';
import type { Format, Report } from '../../../battles/report.js';
import type { Battle } from '../../../db/queries/battles.js';
import type { KeyedRequest } from '../../../db/queries/keys.js';
import { banned } from '../../../db/queries/players.js';
import { byDeadline } from '../../../lib/awake-clock.js';
import { DatabaseUnavailable, OutcomeUnknown } from '../../../lib/errors.js';
import { Refusal } from '../../../lib/refusal.js';
import type { BattleRequest, TicketEnd, Unmatched } from '../../../matchmaking/queue/ticket.js';
import type { Client } from '../../http/message.js';
import { asUnknown } from './moves.js';
import { turnReply } from './turn.js';

/** A request for a battle that has passed every check. */
export interface CheckedRequest extends BattleRequest {
  readonly format: Format;
  readonly keyed: KeyedRequest | undefined;
  readonly computer: 'now' | 'fallback' | undefined;
  readonly rival: PracticeRival | undefined;
}

/** A wait that ends for one of these reasons gets no other battle: its player may not be told, or there is no time. */
const FINAL: readonly Unmatched[] = [
  'withdrawn',
  'banned',
  'token_revoked',
  'shutting_down',
  'store_replaced',
];

/** This is kept apart from the route, so that only its three arguments stay in memory while the request waits. */
export function waitForBattle(app: App, client: Client, asked: CheckedRequest): Promise<Reply> {
  const { keyed } = asked;
  return keyed ? app.keys.whileOpen(keyed, () => park(app, client, asked)) : park(app, client, asked);
}

/** The battle that the key has had already, if any. */
export async function replyOfKey(app: App, keyed: KeyedRequest, format: Format): Promise<Reply | undefined> {
  // The key holds a battle's id, or a whole practice battle, which nothing else stores.
  const earlier = await app.keys.answerOf<Battle | string>(keyed);
  const report = earlier && (await app.battles.report(await app.practice.withRivalsName(earlier), format));
  return report ? replyOf(app, report, keyed.playerId, format) : undefined;
}

/** A battle that has played itself is told whole. Of one with moves, a player gets the present Turn. */
function replyOf(app: App, report: Report, player: number, format: Format): Reply | Promise<Reply> {
  if (!report.battle.reason) return battleReply(report, format);
  return app.referee
    .read(report.battle.id)
    .then((situation) => turnReply(app, app.referee.answer(situation), { player, format }, 201))
    .catch(asUnknown);
}

function park(app: App, client: Client, asked: CheckedRequest): Promise<Reply> {
  const { matchmaker, settings } = app;
  if (client.hungUp) throw refusalOf('withdrawn', asked);
  if (asked.computer === 'now') return withoutRival(app, asked, 'no_opponent');
  if (matchmaker.openRequestsOf(asked.participant.player) >= settings.maxWaiting) {
    throw new Refusal(
      'too_many_waiting',
      `You have ${settings.maxWaiting} battle requests open, which is the most allowed.`,
    );
  }
  return new Promise((resolve, reject) => {
    const ticket = matchmaker.join(asked, (ending: TicketEnd) => {
      if (typeof ending === 'string') resolve(withoutRival(app, asked, ending));
      else if (ending instanceof Error) reject(ending);
      else resolve(replyOf(app, ending, asked.participant.player, asked.format));
    });
    client.onHangUp = () => matchmaker.withdraw(ticket, 'withdrawn');
    if (asked.opponent !== null && asked.waitMs > 0) void app.challenges.announce(ticket, asked.opponent);
  });
}

/** A request that met nobody may still get a battle: the computer's, or one that its key got elsewhere. */
async function withoutRival(app: App, asked: CheckedRequest, reason: Unmatched): Promise<Reply> {
  const { participant, format, keyed } = asked;
  const practises = asked.computer && (reason === 'no_opponent' || reason === 'own_requests_only');

  async function otherBattle(): Promise<Reply | undefined> {
    const practice = practises && (await app.practice.play(participant, format, keyed, asked.rival));
    return practice
      ? replyOf(app, practice, participant.player, format)
      : keyed && replyOfKey(app, keyed, format);
  }
  const isStored = keyed || app.pool.games.hasMoves(participant.game);
  const Late = isStored && practises ? OutcomeUnknown : DatabaseUnavailable;
  const hasHope = (practises || keyed) && !FINAL.includes(reason);
  const lateError = () => new Late('the battle was not ready by its deadline');
  const reply = hasHope && (await byDeadline(otherBattle(), asked.dueMs, lateError));
  if (!reply) throw refusalOf(reason, asked);
  return reply;
}

function refusalOf(reason: Unmatched, { participant, opponent, waitMs }: BattleRequest): Refusal {
  const who = opponent === null ? 'No other player asked' : 'Your friend did not ask you';
  const { game, isFriendly, poolName } = participant;
  const kind = isFriendly ? 'friendly ' : opponent === null && !poolName ? '' : 'rated ';
  const where = poolName ? ` in the pool ${poolName}` : '';
  const nobody = `${who} for a ${kind}battle of ${game}${where} within ${waitMs / 1000} s.`;
  switch (reason) {
    case 'no_opponent':
      return new Refusal(reason, nobody);
    case 'own_requests_only':
      return new Refusal(
        'no_opponent',
        `${nobody} Only your own requests were waiting, and nobody battles themselves.`,
      );
    case 'withdrawn':
      return new Refusal(
        'request_withdrawn',
        'You closed your side of the connection, which withdraws a battle request. Keep it open while you wait.',
      );
    case 'player_withdrew':
      return new Refusal('request_withdrawn', 'You withdrew this request with DELETE /battles.');
    case 'banned':
      return banned();
    case 'token_revoked':
      return new Refusal('invalid_token', 'This token expired or was revoked while you waited.');
    case 'friendship_ended':
      return new Refusal('not_friends', 'The friendship ended while you waited.');
    case 'shutting_down':
      return new Refusal(reason, 'The server is shutting down. No battle was played; ask again.');
    // A key that was used is gone again only if the store is.
    case 'key_used':
    case 'store_replaced':
      return new Refusal(
        'store_replaced',
        'The store was reset or restored while you waited. No battle was played.',
      );
  }
}
