import { z } from 'zod';
import { playerNamed } from '../../api/lookups.js';
import { type Call, route } from '../../api/route.js';
import { versionOf } from '../../battles/participant.js';
import type { Sql } from '../../db/backends/backend.js';
import { addEvent } from '../../db/queries/events.js';
import { deleteInvitations, type Friend, findFriend, invite, listFriends } from '../../db/queries/friends.js';
import { lockPlayers, type Player } from '../../db/queries/players.js';
import { readChallenges } from '../../db/queries/tickets.js';
import { Refusal } from '../../lib/refusal.js';

const DAY_SECONDS = 86_400;

const friend = z
  .object({
    Username: z.string(),
    Status: z.enum(['friend', 'sent', 'received']),
    Challenges: z.array(z.string()).describe('The games in which they are waiting for you now.'),
    Friendly: z
      .array(z.string())
      .optional()
      .describe('Those of them in which they ask for a friendly battle, if any.'),
  })
  .meta({ id: 'Friend' });

/** Reads the challenges against the caller, and returns a function that shows a friend with theirs. */
async function showingChallenges({ app, caller }: Call): Promise<(other: Friend) => z.output<typeof friend>> {
  // The table also has the challenges on other servers that this one has not heard of yet.
  const shared = await readChallenges(app.db, caller.id);
  return ({ id, username, status }) => {
    const asked = (isFriendly: boolean) =>
      (status === 'friend' ? app.pool.games.names : []).filter(
        (game) =>
          app.matchmaker.isChallenging(
            { game, version: versionOf(app.pool.games.current(game)), player: id, isFriendly },
            caller.id,
          ) || shared.some((row) => row.player === id && row.game === game && row.isFriendly === isFriendly),
      );
    const friendly = asked(true).sort();
    const Challenges = [...new Set([...asked(false), ...friendly])].sort();
    return {
      Username: username,
      Status: status,
      Challenges,
      Friendly: friendly.length > 0 ? friendly : undefined,
    };
  };
}

async function befriend(sql: Sql, from: number, { id: to, username }: Player): Promise<Friend> {
  // Without the lock, two players who invite each other at once would both miss that they are friends now.
  await lockPlayers(sql, from, to);
  // The other player may have been deleted before the lock was taken.
  await playerNamed(sql, username);
  const isNew = await invite(sql, from, to);
  const other = (await findFriend(sql, from, to)) as Friend;
  if (!isNew) return other;
  if (other.status === 'friend') await addEvent(sql, [to], { kind: 'friendship', from });
  else
    await addEvent(
      sql,
      [to],
      { kind: 'invitation', from },
      { key: `invitation ${from} ${to}`, seconds: DAY_SECONDS },
    );
  return other;
}

export const friendRoutes = [
  route({
    method: 'GET',
    path: '/friends',
    name: 'getFriends',
    summary: 'Your friends and invitations, and who is challenging you',
    access: 'player',
    cost: () => 'large',
    answer: z.array(friend),
    handle: async (call) =>
      (await listFriends(call.app.db, call.caller.id)).map(await showingChallenges(call)),
  }),
  route({
    method: 'PUT',
    path: '/friends/{name}',
    name: 'befriend',
    summary: 'Invite a player, or accept their invitation',
    access: 'player',
    answer: friend,
    errors: ['self_as_friend'],
    lookAt: 'GET /friends',
    async handle(call) {
      const { app, caller, param } = call;
      const other = await playerNamed(app.db, param);
      if (other.id === caller.id) throw new Refusal('self_as_friend', `You are ${other.username} yourself.`);
      const show = await showingChallenges(call);
      return show(await app.db.transaction((sql) => befriend(sql, caller.id, other)));
    },
  }),
  route({
    method: 'DELETE',
    path: '/friends/{name}',
    name: 'unfriend',
    summary: 'Decline or withdraw an invitation, or end a friendship',
    access: 'player',
    answer: z.object({}),
    lookAt: 'GET /friends',
    async handle({ app, caller, param }) {
      const { id } = await playerNamed(app.db, param);
      await app.db.transaction(async (sql) => {
        await lockPlayers(sql, caller.id, id);
        await deleteInvitations(sql, caller.id, id);
      });
      return {};
    },
  }),
];
