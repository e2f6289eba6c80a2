import { FORMAT_VERSION, type TournamentRules, tournamentFormatOf } from './index.js';
import { pairsOf } from './round-robin.js';

export const MAX_PLAYERS = 4_096;
/** Also for a tournament with references. */
export const MAX_LADDER_PLAYERS = 1_024;
export const MAX_BATTLES_A_MATCH = 99;
export const MAX_ROUND_SECONDS = 30 * 86_400;
/** Battles with moves have the lower limit, because each of them is stored. */
const MAX_BATTLES = { playingThemselves: 2_000_000, withMoves: 200_000 };

/** The settings that decide how many battles there are. */
interface Size extends Pick<TournamentRules, 'format' | 'battles'> {
  rounds: number | null;
  isLadder: boolean;
  clock: object | null;
  references: readonly string[];
  referenceBattles: number;
}

/** The limit that this many players would pass, in words. */
export function limitPassedBy(players: number, settings: Size): string | undefined {
  const { clock, isLadder, battles, references, referenceBattles } = settings;
  const most = isLadder || references.length > 0 ? MAX_LADDER_PLAYERS : MAX_PLAYERS;
  if (players > most) return `${most} players`;
  const format = tournamentFormatOf({ ...settings, formatVersion: FORMAT_VERSION });
  const matches = players < 2 ? 0 : format.matches(players, format.rounds(players, settings.rounds));
  const ofLadder = clock && isLadder ? pairsOf(players) : 0;
  const mostBattles = clock ? MAX_BATTLES.withMoves : MAX_BATTLES.playingThemselves;
  const ofReferences = players * references.length * referenceBattles;
  return Math.max(matches, ofLadder) * battles + ofReferences > mostBattles
    ? `${mostBattles} battles`
    : undefined;
}
