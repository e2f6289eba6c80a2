import { beforeAll, describe, expect, it } from 'vitest';
import {
  battle,
  ok,
  outcome,
  pagesOf,
  playerWithDeck,
  register,
  STRONG,
  untilWaiting,
  WEAK,
} from '../support/client.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

const namesOf = (rows) => rows.map(({ Username }) => Username);

onBothBackends('players among each other', (backend) => {
  const site = useServer(backend);

  describe('the scoreboard', () => {
    const players = [];
    beforeAll(async () => {
      for (const cards of [STRONG, WEAK, STRONG, WEAK, STRONG, WEAK])
        players.push(await playerWithDeck(site.admin, cards));
      for (let idle = 0; idle < 3; idle++) players.push(await register(site.url));
      for (const winner of [0, 2, 4, 4]) await battle(players[winner], players[winner + 1]);
    });

    it('shares ranks, under both of its paths', async () => {
      const board = await ok(players[0].get('/scoreboard'));
      expect(board.map(({ Rank, Elo }) => `${Rank}:${Elo}`).join(' ')).toBe(
        '1:106 2:103 2:103 4:100 4:100 4:100 7:95 7:95 9:90',
      );
      expect(board[0]).toEqual({ Rank: 1, ...(await ok(players[4].get('/stats'))) });
      expect(await ok(players[0].get('/score'))).toEqual(board);
    });

    it.each(['elo', 'rating'])(
      'by %s is the same in pages of any size, and around any player',
      async (by) => {
        const path = `/scoreboard?by=${by}`;
        const board = await ok(players[0].get(path));
        expect(board.map(({ Rank }) => Rank)).toEqual([1, 2, 2, 4, 4, 4, 7, 7, 9]);
        for (const limit of [1, 2, 3, 4]) {
          expect((await pagesOf(players[0], `${path}&limit=${limit}`)).flat()).toEqual(board);
          for (const player of players) {
            const start = Math.max(0, namesOf(board).indexOf(player.name) - Math.floor(limit / 2));
            expect(await ok(player.get(`${path}&limit=${limit}&around=me`))).toEqual(
              board.slice(start, start + limit),
            );
          }
        }
        const fromIdle = await pagesOf(players[7], `${path}&limit=2&around=me`);
        expect(fromIdle.flat()).toEqual(board.slice(namesOf(board).indexOf(players[7].name) - 1));
      },
    );

    it('orders by rating where Elo would not', async () => {
      // A draw moves no Elo, and moves unequal ratings towards each other.
      await battle(players[0], players[4]);
      const ratings = (await ok(players[0].get('/scoreboard?by=rating'))).map(({ Rating }) => Rating);
      expect(ratings).toEqual(ratings.toSorted((a, b) => b - a));
      expect(ratings[1]).toBeGreaterThan(ratings[2]);
    });

    it('shows the admin only in a game that the admin has played', async () => {
      const boardOf = async (game) => ok(site.admin.get(`/scoreboard?game=${game}&around=me`));
      expect((await boardOf('war')).map(({ Rank }) => Rank)).toEqual(Array(players.length).fill(1));
      await battle(site.admin, players[0], 'war');
      expect(namesOf(await boardOf('war'))).toContain('admin');
      expect(namesOf(await boardOf('mtcg'))).not.toContain('admin');
    });

    it.each(['by=wins', 'around=admin', 'game=chess', 'cursor=5'])('refuses %s', async (query) => {
      expect(await outcome(site.admin.get(`/scoreboard?${query}`))).toBe('400 invalid_parameter');
    });
  });

  describe('friends', () => {
    const invite = (from, to) => ok(from.put(`/friends/${to.name}`));
    const listOf = (player) => ok(player.get('/friends'));
    const entry = ({ name }, Status, Challenges = []) => ({ Username: name, Status, Challenges });

    it('are made by two invitations, and parted by either', async () => {
      const [one, other] = [await register(site.url), await register(site.url)];
      for (const _ of [1, 2]) expect(await invite(one, other)).toEqual(entry(other, 'sent'));
      expect([await listOf(one), await listOf(other)]).toEqual([
        [entry(other, 'sent')],
        [entry(one, 'received')],
      ]);
      expect(await outcome(one.post(`/battles?game=war&opponent=${other.name}`))).toBe('403 not_friends');
      expect(await invite(other, one)).toEqual(entry(one, 'friend'));
      expect(await listOf(one)).toEqual([entry(other, 'friend')]);
      await ok(one.delete(`/friends/${other.name}`));
      expect([await listOf(one), await listOf(other)]).toEqual([[], []]);
      expect(await outcome(other.post(`/battles?game=war&opponent=${one.name}`))).toBe('403 not_friends');
    });

    it('are not made by a declined invitation', async () => {
      const [one, other] = [await register(site.url), await register(site.url)];
      await invite(one, other);
      await ok(other.delete(`/friends/${one.name}`));
      expect(await invite(other, one)).toEqual(entry(one, 'sent'));
    });

    it('must be other players', async () => {
      expect(await outcome(site.admin.put('/friends/ADMIN'))).toBe('400 self_as_friend');
      expect(await outcome(site.admin.put('/friends/nobody'))).toBe('404 unknown_player');
      expect(await outcome(site.admin.delete('/friends/nobody'))).toBe('404 unknown_player');
    });

    it.each([
      ['mtcg', 'war'],
      ['war', 'mtcg'],
    ])('see a challenge to %s, which only their answer in that game meets', async (game, otherGame) => {
      const [host, guest, third] = [
        await playerWithDeck(site.admin),
        await playerWithDeck(site.admin),
        await playerWithDeck(site.admin),
      ];
      for (const friend of [guest, third]) await Promise.all([invite(host, friend), invite(friend, host)]);
      const challenge = host.post(`/battles?game=${game}&opponent=${guest.name}`);
      await untilWaiting(site.url, 1);
      await expect.poll(() => listOf(guest), { timeout: 20_000 }).toEqual([entry(host, 'friend', [game])]);
      expect(await listOf(third)).toEqual([entry(host, 'friend')]);

      const ask = (player, query) => player.post(`/battles?wait=0&${query}`);
      expect(await outcome(ask(guest, `game=${game}`))).toBe('409 no_opponent');
      expect(await outcome(ask(guest, `game=${otherGame}&opponent=${host.name}`))).toBe('409 no_opponent');
      expect(await outcome(ask(third, `game=${game}&opponent=${host.name}`))).toBe('409 no_opponent');
      expect(await ok(ask(guest, `game=${game}&opponent=${host.name.toUpperCase()}`))).toBe(
        await ok(challenge),
      );
      expect(await listOf(guest)).toEqual([entry(host, 'friend')]);
    });
  });
});
