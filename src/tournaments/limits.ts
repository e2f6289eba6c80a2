import type { TournamentSettings } from '../db/queries/tournaments.js';
import { FORMAT_VERSION, formatOf } from './formats/index.js';

export const MAX_PLAYERS = 4_096;
export const MAX_LADDER_PLAYERS = 1_024;
export const MAX_BATTLES_A_MATCH = 99;
export const MAX_ROUND_SECONDS = 30 * 86_400;
const MAX_BATTLES = 2_000_000;

/** The limit that this many players would pass, in words. */
export function limitPassedBy(players: number, settings: TournamentSettings): string | undefined {
  const most = settings.isLadder ? MAX_LADDER_PLAYERS : MAX_PLAYERS;
  if (players > most) return `${most} players`;
  const format = formatOf({ ...settings, formatVersion: FORMAT_VERSION });
  const matches = players < 2 ? 0 : format.matches(players, format.rounds(players, settings.rounds));
  return matches * settings.battles > MAX_BATTLES ? `${MAX_BATTLES} battles` : undefined;
}
