import { afterAll, beforeAll, expect, it } from 'vitest';
import { audit } from '../../src/db/admin/audit.js';
import { openDatabase } from '../../src/db/open.js';
import { LEFTMOST, RANDOM, submit } from '../bots/support.js';
import { battle, ok, playerWithDeck, STRONG, stock, WEAK } from '../support/client.js';
import { meet, playAll } from '../support/moves.js';
import { runSql } from '../support/postgres.js';
import { mtcg } from '../support/processes.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';

const WINNER = '(select player_id from standings where wins > 0)';
const LOSER = '(select player_id from standings where losses > 0)';
const UNGUARD_DEALS = 'alter table deals drop constraint owned_and_outside_deck';

/** What is damaged, how, and the first word of each rule that must notice. */
const DAMAGES = [
  ['a coin from nowhere', `update players set coins = coins + 1 where id = ${WINNER}`, ['Balances']],
  [
    'a lost ledger entry',
    `delete from ledger where kind = 'signup' and payee_id = ${LOSER}`,
    ['Balances', 'Each'],
  ],
  ["a payer's wrong balance", `update ledger set payer_balance = 0 where payer_id = ${LOSER}`, ['Each']],
  ["a payee's missing balance", `update ledger set payee_balance = null where payee_id = ${LOSER}`, ['Each']],
  [
    'an overdraft that was paid back',
    `insert into ledger (kind, payer_id, payee_id, coins, payer_balance, payee_balance)
     values ('package', ${LOSER}, null, 16, -1, null), ('topup', null, ${LOSER}, 16, null, 15)`,
    ['Each'],
  ],
  [
    'a stolen card',
    `update cards set owner_id = ${WINNER} where owner_id = ${LOSER} and deck_slot = 0`,
    ['Cards'],
  ],
  [
    'a card that was never sold',
    `update cards set owner_id = ${WINNER}, package_id = null where owner_id is null`,
    ['Cards'],
  ],
  ['a vanished card', `delete from cards where owner_id = ${LOSER} and deck_slot = 0`, ['Cards']],
  ['a short deck', `update cards set deck_slot = 0 where owner_id = ${LOSER} and deck_slot = 2`, ['Decks']],
  [
    "a deck with another player's card",
    `update cards set deck_slot = 0 where owner_id = ${WINNER} and deck_slot = 1;
     update cards set owner_id = ${WINNER} where owner_id = ${LOSER} and deck_slot = 1`,
    ['Cards', 'Decks'],
  ],
  [
    "a deck of the shop's cards",
    `alter table cards drop constraint deck_has_owner;
     update cards set deck_slot = 1 where id in (select id from cards where owner_id is null limit 4)`,
    ['Decks'],
  ],
  ["a deal for another player's card", `${UNGUARD_DEALS}; update deals set owner_id = ${LOSER}`, ['Deals']],
  [
    'a deal for a deck card',
    `${UNGUARD_DEALS}; update deals set card_id = (select id from cards where owner_id = ${WINNER} and deck_slot = 1)`,
    ['Deals'],
  ],
  ['a lost battle', 'delete from battles where reason is null', ['Stats']],
  ['a swapped winner', 'update battles set winner = 1 - winner', ['Stats']],
  ['a battle in the wrong game', "update battles set game = 'war'", ['Stats']],
  ['a draw that was never played', 'update standings set draws = 1 where wins > 0', ['Stats']],
  ['lost stats', 'delete from standings where losses > 0', ['Stats']],
  ['a lost move', 'delete from moves', ['Running']],
  ['a running battle without its row', 'delete from running_battles', ['Running']],
  ['a changed bot', "update bots set source = source || ' '", ['Bots']],
  ['a lost bot', 'delete from bots', ['Bots']],
  ['a share with nothing to play', 'insert into bot_shares select id, 0, 0 from tournaments', ['Queued']],
  ['a wrong Elo', 'update standings set elo = elo + 1 where wins > 0', ['Elo']],
  ['a ban that left the rank', `update players set ban = '' where id = ${LOSER}`, ['Banned']],
  [
    "a deleted player's real name",
    `update players set deleted = true, real_name = 'Ada Ash' where id = ${LOSER}`,
    ['Deleted'],
  ],
  ['a lost entry', 'delete from tournament_entries where seed = 0', ['Tournaments']],
  [
    'a swapped match',
    'update tournament_rounds set first_wins = second_wins, second_wins = first_wins',
    ['Tables'],
  ],
  ['a wrong count of pending entries', 'update tournaments set pending = 1 where ladder', ['Ladders']],
  ['an entry that was never queued', 'update ladder_entries set boost = 1', ['Ladders']],
  ['a lost turn', 'delete from ladder_entries where slot = 1', ['Ladders', 'Placements']],
  ["a ladder's swapped match", 'update ladder_entries set wins = losses, losses = wins', ['Placements']],
  ["a ladder's missing match", "update ladder_entries set outcomes = '-'", ['Placements']],
  ["a ladder's wrong score", "update ladder_entries set scores = '{1}'", ['Placements']],
  ['a lost submission', 'delete from submissions where number = 2', ['Submissions']],
  [
    'a newer bot that does not count',
    'insert into submissions select tournament_id, player_id, 3, sent_at, sent_by, file, bot_hash, null, null, true from submissions limit 1',
    ['Submissions'],
  ],
  ['a lost trial', 'update submissions set passed = null where number = 1', ['Trials,']],
  ['a match that nobody plays', "update side_matches set setup = '{}'", ['Trials,']],
  ['a wrong share against a reference', 'update side_matches set share = share + 0.25', ['Trials,']],
  ["a deleted player's submission", `update players set deleted = true where id = ${WINNER}`, ['Bots', 'No']],
];

onBothBackends('the audit', (backend) => {
  const site = useServer(backend);
  let db;
  let winner;
  beforeAll(async () => {
    winner = await playerWithDeck(site.admin, STRONG);
    const loser = await playerWithDeck(site.admin, WEAK);
    await battle(winner, loser);
    await runToEnd(site.admin, await openWith(site.admin, { Game: 'mtcg' }, [winner, loser]));
    const ladder = await openWith(site.admin, { Game: 'mtcg', Ladder: true }, [winner, loser]);
    await ok(loser.get(`${ladder}/entry?wait=60`));
    await ok(winner.post('/tradings', { CardToTrade: winner.spare.Id, Price: 1 }));
    await playAll(await meet(winner, loser), [4]);
    const ofBots = await openWith(site.admin, { Game: 'connect4', Ladder: true, ReferenceBattles: 2 }, []);
    await ok(site.admin.put(`${ofBots}/references/left.js`, LEFTMOST));
    for (const source of [RANDOM, LEFTMOST]) await submit(winner, ofBots, source);
    await stock(site.admin);
    // An embedded store admits one user.
    if (backend === 'embedded') await site.close();
    db = await openDatabase(site.store.storage);
  });
  afterAll(() => db?.backend.close());

  function brokenRulesAfter(damage) {
    return db.maintenance('write', async (sql) => {
      await sql.script(`savepoint sound; ${damage}`);
      const findings = await audit(sql);
      await sql.script('rollback to sound');
      return findings.filter(({ breaches }) => breaches > 0).map(({ rule }) => rule.split(' ')[0]);
    });
  }

  it('finds nothing in sound data, and has no rule that is not tried here', async () => {
    const findings = await db.maintenance('read', audit);
    const tried = new Set(DAMAGES.flatMap(([, , rules]) => rules));
    expect(findings.map(({ rule, breaches }) => [rule.split(' ')[0], breaches])).toEqual(
      [...tried].map((rule) => [rule, 0]),
    );
  });

  it.each(DAMAGES)('finds %s', async (_, damage, rules) => {
    expect(await brokenRulesAfter(damage)).toEqual(rules);
  });

  if (backend === 'embedded') return;
  it('exits with 1 and names the breach, beside a running server', async () => {
    expect((await mtcg(['audit', ...site.store.flags])).code).toBe(0);
    await runSql(site.store.url, 'update players set coins = 99 where username = $1', [winner.name]);
    const { code, stdout } = await mtcg(['audit', ...site.store.flags]);
    expect(stdout).toContain(`${winner.name} has 99 coins, and the ledger says 15`);
    expect(code).toBe(1);
  });
});
