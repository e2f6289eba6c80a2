import type { Poll } from './polls.js';
import { type Access, type Call, ownerOf, type Reply, type Wait } from './route.js';

export const POLL_ERRORS = ['too_many_waiting', 'shutting_down'] as const;

/**
 * Waits for as long as the query says, and then looks the token up again, since it may have been revoked meanwhile.
 * None of its closures keeps the request alive.
 *
 * @param trustedMs A shorter wait needs no lookup. That keeps a quick move to one round trip.
 */
export function longPoll<Answer>(
  call: Call<Access, { wait?: number }>,
  poll: Poll<Answer> & { reply(answer: Answer): Reply | Promise<Reply> },
  trustedMs = 0,
): Wait {
  const { app, request, caller, query } = call;
  const poller = { owner: ownerOf(call), waitMs: (query.wait ?? 0) * 1000, client: request.client };
  const authorization = caller && request.headers.get('authorization');
  return async () => {
    const startedMs = performance.now();
    const answer = await app.polls.wait(poll, poller);
    if (authorization && performance.now() - startedMs >= trustedMs) await app.tokens.callerOf(authorization);
    return poll.reply(answer);
  };
}
