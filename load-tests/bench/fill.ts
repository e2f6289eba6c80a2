import type { Session } from '../../dist/db/backends/backend.js';
import { BUILT_IN_BESTIARY } from '../../dist/games/mtcg/bestiary.js';
import { makeCard } from '../../dist/games/mtcg/card-name.js';

export interface Population {
  players: number;
  /** Packages that each player has bought, 1 to 4. */
  packages: number;
  battles: number;
}

const KINDS = [
  'WaterGoblin',
  'Dragon',
  'WaterSpell',
  'Ork',
  'FireSpell',
  'Knight',
  'RegularSpell',
  'FireElf',
  'Kraken',
  'Wizzard',
  'WaterTroll',
].map((Name) => makeCard({ Id: '', Name, Damage: 0 }, BUILT_IN_BESTIARY.catalogue));

export const nameOf = (id: number) => `player${id}`;
export const secureTokenOf = (id: number) => `token-of-player${id}`;

/**
 * Fills an empty store by SQL, the same way every time, with data that passes the audit. Each player has a
 * deck, a secure token and a card on offer. Player 1 is a veteran, with a tenth of all battles and as many
 * ledger entries.
 */
export async function fill(sql: Session, { players, packages, battles }: Population): Promise<void> {
  const cardsEach = packages * 5;
  const topUps = Math.floor(battles / 10);
  await sql.script('select setseed(0.5)');
  await sql.query(
    `insert into players (username, name_key, password_hash, coins)
     select 'player' || n, 'player' || n, 'none', 20 - 5 * $2::int + (n = 1)::int * $3::int from generate_series(1, $1::int) n`,
    [players, packages, topUps],
  );
  await sql.query(
    `insert into cards (public_id, name, damage, type, element, species, description, owner_id, deck_slot)
     select md5(n::text)::uuid, kind ->> 'Name', damage, kind ->> 'Type', kind ->> 'Element', kind ->> 'Species',
       kind ->> 'Description', n / $2 + 1, case when n % $2 < 4 then n % $2 + 1 else 0 end
     from (select n, 10 + floor(random() * 51) as damage, $3::text::jsonb -> floor(random() * $4::int)::int as kind
           from generate_series(0, $1::int * $2::int - 1) n) drawn`,
    [players, cardsEach, JSON.stringify(KINDS), KINDS.length],
  );
  await sql.script(
    `insert into ledger (kind, payee_id, coins, payee_balance) select 'signup', id, 20, 20 from players`,
  );
  await sql.query(
    `insert into ledger (kind, payer_id, coins, payer_balance, cards_to_payer)
     select 'package', n / $2 + 1, 5, 15 - 5 * (n % $2), array(select generate_series(n * 5 + 1, n * 5 + 5))
     from generate_series(0, $1::int * $2::int - 1) n`,
    [players, packages],
  );
  await sql.query(
    `insert into ledger (kind, payee_id, coins, payee_balance) select 'topup', 1, 1, 20 - 5 * $2::int + n from generate_series(1, $1::int) n`,
    [topUps, packages],
  );
  await sql.query(
    `insert into deals (public_id, card_id, owner_id, price) select 'deal' || id, id * $1::int, id, 3 from players`,
    [cardsEach],
  );
  await sql.query(
    `insert into battles (id, played_at, game, seed, rules_version, checksum, winner, first_id, second_id, first_deck,
       second_deck, first_elo_before, first_elo_after, second_elo_before, second_elo_after)
     select (lpad(to_hex(1700000000000 + n), 12, '0') || left(md5(n::text), 20))::uuid, to_timestamp(1700000000 + n / 1000.0),
       'mtcg', md5(n::text), 1, 0, floor(random() * 2), one + 1, other + 1,
       array[one * $3 + 1, one * $3 + 2, one * $3 + 3, one * $3 + 4],
       array[other * $3 + 1, other * $3 + 2, other * $3 + 3, other * $3 + 4], 100, 100, 100, 100
     from (select n, one, (one + 1 + floor(random() * ($2 - 1))::int) % $2 as other
           from (select n, (n % 10 > 0)::int * floor(random() * $2::int)::int as one from generate_series(1, $1::int) n) seats
          ) pairs`,
    [battles, players, cardsEach],
  );
  await sql.script(`
    insert into standings (player_id, game, wins, losses, elo, rating)
    select p.id, g.name, coalesce(wins, 0), coalesce(losses, 0), coalesce(100 + 3 * wins - 5 * losses, 100),
      coalesce(1500 + 600 * (wins - losses + random()) / (wins + losses), 1500)
    from players p cross join games g left join (
      select player_id, game, count(*) filter (where winner = side) as wins, count(*) filter (where winner <> side) as losses
      from battles, lateral (values (first_id, 0), (second_id, 1)) seat (player_id, side) group by 1, 2
    ) played on player_id = p.id and game = g.name
    order by p.id;
    insert into sessions
    select rtrim(translate(encode(sha256(convert_to('token-of-' || username, 'UTF8')), 'base64'), '+/', '-_'), '='), id, 'infinity'
    from players;
    analyze`);
}
