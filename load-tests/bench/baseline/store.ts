import pg from 'pg';
import { SESSION_SETTINGS } from '../../../dist/db/backends/backend.js';
import { rateBattle } from '../../../dist/games/ratings.js';

export const pool = new pg.Pool({
  connectionString: process.env.DATABASE_URL,
  max: 10,
  idleTimeoutMillis: 0,
  onConnect: (client) => client.query(SESSION_SETTINGS),
});

const CARD = `c.public_id as "Id", c.name as "Name", c.damage as "Damage", c.type as "Type", c.element as "Element",
  c.species as "Species", c.description as "Description"`;
const STANDING = `s.elo, s.wins, s.losses, s.draws, s.rating, s.deviation, s.volatility,
  date_part('epoch', s.played_at) * 1000 as "playedAtMs"`;
const INSERT_BATTLE = `insert into battles (id, played_at, game, seed, rules_version, checksum, winner, first_id, second_id,
  first_deck, second_deck, first_elo_before, second_elo_before, first_elo_after, second_elo_after)
  select $1, now(), 'mtcg', $2, 1, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12`;

const statement = (name: string, text: string) => async (db, values) =>
  (await db.query({ name, text, values })).rows;

export const findPlayer = statement('player', 'select id, username from players where name_key = $1');

export const readStack = statement(
  'stack',
  `select ${CARD}, c.deck_slot > 0 as "InDeck", d.public_id as "Deal"
   from cards c left join deals d on d.card_id = c.id where c.owner_id = $1 order by c.id`,
);

export const readDeck = statement(
  'deck',
  `select c.id as "rowId", ${CARD} from cards c where owner_id = $1 and deck_slot > 0 order by deck_slot`,
);

/** The lean way: player, standing and deck in one statement. */
export const findContender = statement(
  'participant',
  `select p.id, p.username, ${STANDING},
     (select json_agg(card) from (
        select c.id as "rowId", ${CARD} from cards c where owner_id = p.id and deck_slot > 0 order by deck_slot) card) as deck
   from players p join standings s on s.player_id = p.id and s.game = 'mtcg' where p.name_key = $1`,
);

const lockStandings = statement(
  'lock',
  `select s.player_id, ${STANDING} from standings s where player_id in ($1, $2) and game = 'mtcg' order by player_id for no key update`,
);
const insertBattle = statement('battle', INSERT_BATTLE);

const update = (player: string, first: number) => {
  const columns = ['elo', 'wins', 'losses', 'draws', 'rating', 'deviation', 'volatility'];
  const assignments = columns.map((column, index) => `${column} = $${first + index}`).join(', ');
  return `update standings set ${assignments}, played_at = now(), listed = true where player_id = ${player} and game = 'mtcg'`;
};
const updateStanding = statement('standing', update('$1', 2));

const commitAtOnce = statement(
  'commit',
  `with checked as (
     select count(*) = 2 as current from (
       select from standings where game = 'mtcg' and player_id in ($5, $6)
         and wins + losses + draws = case player_id when $5 then $27::int else $28::int end
       order by player_id for no key update) locked
   ), one as (${update('$5', 13)} and (select current from checked)),
   other as (${update('$6', 20)} and (select current from checked))
   ${INSERT_BATTLE} where (select current from checked) returning id`,
);

const valuesOf = ({ elo, wins, losses, draws, rating, deviation, volatility }) => [
  elo,
  wins,
  losses,
  draws,
  rating,
  deviation,
  volatility,
];

function rate({ id, seed, outcome, players }, before) {
  const after = rateBattle(before, outcome.winner, Date.now());
  const decks = players.map(({ deck }) => deck.map(({ rowId }) => rowId));
  const elos = [...before, ...after].map(({ elo }) => elo);
  return {
    before,
    after,
    row: [id, seed, outcome.checksum, outcome.winner, players[0].id, players[1].id, ...decks, ...elos],
  };
}

/** One transaction a battle. */
export async function commitInTransaction(battle) {
  const ids = battle.players.map(({ id }) => id);
  const client = await pool.connect();
  try {
    await client.query('begin');
    const locked = await lockStandings(client, ids);
    const rated = rate(battle, locked[0].player_id === ids[0] ? locked : locked.reverse());
    await insertBattle(client, rated.row);
    for (const side of [0, 1]) await updateStanding(client, [ids[side], ...valuesOf(rated.after[side])]);
    await client.query('commit');
    return rated;
  } catch (error) {
    await client.query('rollback');
    throw error;
  } finally {
    client.release();
  }
}

/** One statement a battle, from the standings that came with the players, unless those have changed since. */
export async function commitInOneStatement(battle) {
  const rated = rate(battle, battle.players);
  const games = battle.players.map(({ wins, losses, draws }) => wins + losses + draws);
  const stored = await commitAtOnce(pool, [...rated.row, ...rated.after.flatMap(valuesOf), ...games]);
  return stored.length > 0 ? rated : commitInTransaction(battle);
}
