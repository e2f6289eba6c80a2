import { NEW_STANDING } from '../../games/ratings.js';
import type { Sql } from '../backends/backend.js';
import { storedVersion } from '../migrate.js';
import { LADDER_CHECKS, LINE_LENGTH, STANDS_AS_LADDER } from './audit-ladders.js';
import { SUBMISSION_CHECKS } from './audit-submissions.js';

const EXAMPLES = 5;

/** The migration that brought each of these. An older store is audited as it is, without them. */
const SINCE = {
  unratedBattles: 6,
  tournaments: 9,
  bans: 11,
  forfeits: 13,
  ladders: 15,
  moves: 16,
  classLists: 19,
  bots: 24,
};

const COIN_MOVES = `(
  select id, payer_id as player_id, -coins as coins, payer_balance as balance from ledger where payer_id is not null
  union all
  select id, payee_id, coins, payee_balance from ledger where payee_id is not null)`;

/** Each statement returns one line of text, `breach`, for every place where its rule does not hold. */
const checksFor = (schema: number) => ({
  'Balances equal the ledger': `
    select format('%s has %s coins, and the ledger says %s', p.username, p.coins, coalesce(m.coins, 0)) as breach
    from players p
    left join (select player_id, sum(coins) as coins from ${COIN_MOVES} moves group by 1) m on m.player_id = p.id
    where p.coins <> coalesce(m.coins, 0)`,

  'Each ledger entry follows from the one before': `
    select format('entry %s shows a balance of %s, and those up to it add up to %s', id, balance, total) as breach
    from (select *, sum(coins) over (partition by player_id order by id) as total from ${COIN_MOVES} moves) running
    where balance is distinct from total or total < 0`,

  'Cards are where the ledger put them': `
    select format('card %s is with %s, and the ledger says %s', coalesce(c.public_id, '#' || last.card_id),
      coalesce((select username from players where id = c.owner_id), 'nobody'),
      coalesce((select username from players where id = last.owner_id), 'nobody')) as breach
    from cards c full join (
      select distinct on (card_id) card_id, owner_id from (
        select id, unnest(cards_to_payer) as card_id, payer_id as owner_id from ledger
        union all
        select id, unnest(cards_to_payee), payee_id from ledger) moves
      order by card_id, id desc) last on last.card_id = c.id
    where c.owner_id is distinct from last.owner_id`,

  'Decks hold four cards of their owner': `
    select format('the deck of %s has %s cards', coalesce(p.username, 'nobody'), count(*)) as breach
    from cards c left join players p on p.id = c.owner_id
    where deck_slot > 0 group by p.username having count(*) <> 4 or p.username is null`,

  'Deals offer a card of their owner, outside the deck': `
    select format('deal %s offers card %s, which is %s', d.public_id, c.public_id,
      case when c.owner_id = d.owner_id then 'in the deck' else 'not its owner''s' end) as breach
    from deals d left join cards c on c.id = d.card_id
    where c.owner_id is distinct from d.owner_id or c.deck_slot > 0`,

  'Stats equal the battles': `
    select format('%s has %s-%s-%s in %s, and the battles say %s-%s-%s',
      coalesce((select username from players where id = player_id), '#' || player_id),
      s.wins, s.losses, s.draws, game, coalesce(b.wins, 0), coalesce(b.losses, 0), coalesce(b.draws, 0)) as breach
    from standings s full join (
      select player_id, game, count(*) filter (where winner = side) as wins,
        count(*) filter (where winner <> side) as losses, count(*) filter (where winner is null) as draws
      from battles, lateral (values (first_id, 0), (second_id, 1)) seat (player_id, side)
      ${schema >= SINCE.unratedBattles ? 'where rated is not false' : ''}
      ${schema >= SINCE.moves ? "and reason is distinct from 'running'" : ''} group by 1, 2) b using (player_id, game)
    where (s.wins, s.losses, s.draws)
      is distinct from (coalesce(b.wins, 0), coalesce(b.losses, 0), coalesce(b.draws, 0))`,

  'Running battles have their rows and moves':
    schema >= SINCE.moves &&
    `
    select format('battle %s is %s, its next move is number %s, and %s are stored', id, coalesce(b.reason, 'not running'),
      coalesce(r.number::text, 'unknown'), coalesce(m.stored, 0)) as breach
    from (select id, reason from battles where reason = 'running') b
    full join running_battles r using (id)
    full join (select battle_id as id, count(*) as stored, max(number) as last from moves group by 1) m using (id)
    where b.reason is null or r.number is null or coalesce(m.stored, 0) <> r.number - 1 or m.last <> m.stored`,

  'Bots have their hashes, and are gone with their owners':
    schema >= SINCE.bots &&
    `
    select format('the bot %s of %s %s', hash, username,
      case when deleted then 'is still there' when source is null then 'is missing' else 'does not fit its hash' end) as breach
    from (select player_id, bot_hash as hash from tournament_entries union select player_id, bot_hash from ladder_entries
      union select player_id, bot_hash from submissions union select player_id, bot_hash from reference_bots) named
    full join bots using (player_id, hash) join players p on p.id = player_id
    where encode(sha256(source), 'hex') is distinct from case when not deleted then hash end`,

  "Queued bots' battles have their shares, and no other battle lacks its match":
    schema >= SINCE.bots &&
    `
    select format('battle %s is in no match, and waits for none', id) as breach from battles
    where tournament_id is not null and match is null and retired_at is null and id not in (select battle_id from bot_battles where battle_id is not null)
      and id not in (select unnest(battle_ids) from side_matches)
    union all
    select format('the queue and the shares disagree on payer %s in %s', payer, (select public_id from tournaments where id = tournament_id))
    from (select distinct tournament_id, payer, true as waits from bot_battles where result is null) q
    full join (select * from bot_shares where is_waiting) s using (tournament_id, payer) where waits is null or used_ms is null`,

  'Elo is 100 + 3 wins - 5 losses': `
    select format('%s has an Elo of %s in %s after %s wins and %s losses', username, elo, game, wins, losses) as breach
    from standings join players on id = player_id
    where elo <> ${NEW_STANDING.elo} + 3 * wins - 5 * losses`,

  'Banned and deleted players take no part':
    schema >= SINCE.bans &&
    `
    select format('%s is %s', username, place) as breach from players p, lateral (
      select 'on the scoreboard of ' || game from standings where player_id = p.id and listed
      union all
      select 'offering deal ' || public_id from deals where owner_id = p.id
      union all
      select 'entered in ' || public_id from tournament_entries join tournaments t on t.id = tournament_id
      where player_id = p.id and status = 'open') places (place)
    where ban is not null`,

  'Deleted players have left no name, profile or kept column':
    schema >= SINCE.classLists &&
    `
    select format('%s still has personal data', username) as breach from players
    where deleted and num_nonnulls(name, bio, image, real_name, kept_columns) > 0`,

  'Tournaments have their entries and rounds':
    schema >= SINCE.tournaments &&
    `
    select format('%s is %s with %s players after round %s of %s, and has %s entries and %s rounds',
      public_id, status, players, round, rounds, entries, stored) as breach
    from tournaments t,
      lateral (select count(*) as entries from tournament_entries where tournament_id = t.id) e,
      lateral (select count(*) as stored, coalesce(max(round), 0) as last from tournament_rounds where tournament_id = t.id) r
    where players <> entries or round <> stored or round <> last or (status = 'finished') <> coalesce(round = rounds, false)
      ${schema >= SINCE.bots ? "and (status = 'finished' or reference_names = '{}')" : ''}`,

  'Tables equal the matches':
    schema >= SINCE.tournaments &&
    `
    select format('seed %s of %s has %s half points, and the matches say %s', compared.seed + 1, public_id, shown, earned) as breach
    from tournaments t, lateral (
      select seed, coalesce(shown, 0) as shown, coalesce(earned, 0) as earned
      from (
        select min(n) filter (where place % ${LINE_LENGTH} = 2) as seed, min(n) filter (where place % ${LINE_LENGTH} = 3) as shown
        from unnest(t.lines) with ordinality numbers (n, place) group by (place - 1) / ${LINE_LENGTH}) lines
      full join (
        select seed, sum(case
          when rival < 0 then 2
          when lead = 0 and t.format = 'knockout' then 2 * (seed < rival)::int
          when forfeit = 3 then 0
          else 1 + sign(lead) end) as earned
        from tournament_rounds, 
          unnest(firsts, seconds, first_wins, second_wins, ${schema >= SINCE.forfeits ? 'forfeits' : 'null::int[]'}) m (one, other, ones, others, forfeit),
          lateral (select case forfeit when 1 then -1 when 2 then 1 when 3 then 0 else ones - others end) ahead (ahead),
          lateral (values (one::int, other, ahead), (other, one, -ahead)) side (seed, rival, lead)
        where tournament_id = t.id and seed >= 0 group by seed) matches using (seed)) compared
    where shown <> earned ${schema >= SINCE.ladders ? `and not ${STANDS_AS_LADDER}` : ''}`,

  ...(schema >= SINCE.ladders && LADDER_CHECKS),
  ...(schema >= SINCE.bots && SUBMISSION_CHECKS),
});

export interface Finding {
  rule: string;
  breaches: number;
  /** The first few. */
  examples: string[];
}

/** Run it in one snapshot. It takes no lock that a server would wait for. */
export async function audit(sql: Sql): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [rule, statement] of Object.entries(checksFor(await storedVersion(sql)))) {
    if (!statement) continue;
    const rows = await sql.query<{ breach: string; total: number }>(
      `select breach, count(*) over () as total from (${statement}) breaches limit ${EXAMPLES}`,
    );
    findings.push({ rule, breaches: rows[0]?.total ?? 0, examples: rows.map(({ breach }) => breach) });
  }
  return findings;
}
