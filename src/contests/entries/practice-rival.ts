import { randomInt } from 'node:crypto';
import type { PracticeRival } from '../../battles/practice.js';
import { unratedPlayer } from '../../battles/start.js';
import type { Sql } from '../../db/backends/backend.js';
import { botToPlay } from '../../db/queries/bots.js';
import type { Player } from '../../db/queries/players.js';
import { NEW_STANDING } from '../../games/ratings.js';
import { practiceRivalName } from '../../games/record.js';
import { Refusal } from '../../lib/refusal.js';
import { gameRulesOf, type Host } from '../host.js';
import { findLadderEntry } from '../queries/ladder-entries.js';
import { readLines } from '../queries/lines.js';
import { findTournaments, type Tournament } from '../queries/tournaments.js';
import { unknownTournament } from '../running/stages.js';

interface Wanted {
  ladder: string;
  game: string;
  /** Who asks. */
  player: number;
  /** Without one, a neighbour in the table. */
  opponent: Pick<Player, 'id' | 'username'> | undefined;
}

/** An entry to practise against, as it stands in a ladder's table. */
export async function ladderRival({ db, entries, pool }: Host, wanted: Wanted): Promise<PracticeRival> {
  const { game, player, opponent } = wanted;
  const ladder = await ladderNamed(db, wanted);
  const owner = opponent?.id ?? (await neighbourOf(db, ladder, player));
  const stored = owner === undefined ? undefined : await findLadderEntry(db, ladder, owner);
  if (!stored)
    throw opponent
      ? new Refusal('not_entered', `${opponent.username} has no entry in the table of ${ladder.id}.`)
      : new Refusal('no_opponent', `Nobody else has an entry in the table of ${ladder.id}.`);
  const [entry = {}] = await entries(game).load(db, [stored]);
  const bot = stored.botHash ? await botToPlay(db, stored.player, stored.botHash) : undefined;
  if (stored.botHash && bot === undefined)
    throw new Refusal('not_entered', 'That entry has just been replaced. Ask again.');
  return {
    stored: { ...stored, bot },
    botClock: ladder.botClock,
    // If its versions are not loaded, it is about to be played anew under the newest.
    rules: pool.canPlay(gameRulesOf(ladder)) ? gameRulesOf(ladder) : pool.games.rulesOf(game),
    player: unratedPlayer(stored.player, practiceRivalName(stored.name), entry, NEW_STANDING.elo),
    runsPlugins: (ladder.plugins ?? []).length > 0,
  };
}

async function ladderNamed(sql: Sql, { ladder: id, game }: Wanted): Promise<Tournament> {
  const [ladder] = await findTournaments(sql, [id.toLowerCase()]);
  if (!ladder) throw unknownTournament(id);
  if (!ladder.isLadder) throw new Refusal('invalid_parameter', `Tournament ${ladder.id} is no ladder.`);
  if (ladder.game !== game)
    throw new Refusal('invalid_parameter', `The ladder ${ladder.id} needs game=${ladder.game}.`);
  if (ladder.stage !== 'ladder' || ladder.status === 'cancelled')
    throw new Refusal('tournament_closed', `The ladder ${ladder.id} is over.`);
  return ladder;
}

/** The player one place above or below, by chance. A player who is not in the table gets the one in last place. */
async function neighbourOf(sql: Sql, ladder: Tournament, player: number): Promise<number | undefined> {
  const { lines = [] } = await readLines(sql, ladder);
  const place = lines.findIndex(({ contender }) => contender === player);
  const near = (place < 0 ? [lines.at(-1)] : [lines[place - 1], lines[place + 1]]).filter(Boolean);
  return near[randomInt(near.length || 1)]?.contender;
}
