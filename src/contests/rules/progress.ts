import { type TournamentRules, tournamentFormatOf } from './index.js';
import { pairsOf } from './round-robin.js';

interface Counts extends TournamentRules {
  players: number;
  rounds: number | null;
  round: number;
  roundSeconds: number;
  pending: number;
  played: number;
  references: readonly string[];
  referenceBattles: number;
  referenceMatches: number;
  paceMs: number | null;
  battleMs: number | null;
}

/** How many tie-breaks a knockout's match of two battles is expected to need. A longer one is drawn less often. */
const USUAL_TIE_BREAKS = 2;

/** How far a stage has got, in battles, and how long the rest will take at the measured pace. */
export function progressOf(tournament: Counts, stage: 'entries' | 'ladder' | 'rounds', isOver: boolean) {
  const { players, battles, pending, paceMs, references, referenceBattles, referenceMatches } = tournament;
  const ofReferences = players * references.length * referenceBattles;
  const format = tournamentFormatOf(tournament);
  const tieBreaks = format.allowsDraws || battles % 2 === 1 ? 0 : USUAL_TIE_BREAKS / Math.sqrt(battles / 2);
  function secondsFor(count: number, rounds: number): number | null {
    if (paceMs === null) return null;
    const playingMs = count * (rounds > 0 ? 1 + tieBreaks / battles : 1) * paceMs;
    // A round waits for its last battle, and for each pair of tie-breaks in turn.
    const waitingMs = rounds * (0.5 + tieBreaks / 2) * (tournament.battleMs ?? 0);
    return Math.round((playingMs + waitingMs) / 1000 + Math.max(0, rounds - 1) * tournament.roundSeconds);
  }
  const rounds =
    players < 2
      ? 0
      : stage === 'rounds'
        ? (tournament.rounds as number)
        : format.rounds(players, tournament.rounds);
  const inRounds = players < 2 ? 0 : format.matches(players, rounds) * battles + ofReferences;
  const onLadder = pairsOf(players) * battles;
  const played =
    (stage === 'ladder' && pending === 0 ? onLadder : tournament.played) +
    referenceMatches * referenceBattles;
  // Tie-breaks add battles, and forfeits take some away.
  const Total = isOver
    ? played
    : Math.max(played, { entries: 0, ladder: onLadder + ofReferences, rounds: inRounds }[stage]);
  return {
    Played: played,
    Total,
    SecondsLeft: isOver ? 0 : secondsFor(Total - played, stage === 'rounds' ? rounds - tournament.round : 0),
    ...(stage !== 'rounds' && !isOver && { FinalSeconds: secondsFor(inRounds, rounds) }),
  };
}
