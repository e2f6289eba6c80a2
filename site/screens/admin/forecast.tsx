import type { Tournament } from '../../lib/types.js';
import { counted } from '../../lib/words.js';
import { roughly } from '../../parts/progress.js';

/** For a guess before any bot has played. A battle of Connect Four has about so many. */
const USUAL_MOVES = 30;

export interface Plan {
  format: string | undefined;
  players: number;
  battles: number;
  /** For a Swiss. */
  rounds: number | null;
  roundSeconds: number;
  /** How many each entry plays against all references together. */
  referenceBattles: number;
  /** What a bot gains for each move, or null where none plays. */
  increment: number | null;
}

function sizeOf({ format, players, battles, rounds: asked, referenceBattles }: Plan) {
  const halvings = Math.ceil(Math.log2(players));
  const everyone = players - 1 + (players % 2);
  const rounds =
    format === 'round-robin'
      ? everyone
      : format === 'swiss'
        ? Math.min(asked ?? halvings, everyone)
        : halvings;
  const matches = format === 'knockout' ? players - 1 : rounds * Math.floor(players / 2);
  return { rounds, battles: matches * battles + players * referenceBattles };
}

/** The server has measured the pace of the saved settings. A battle takes about as long as its bots think. */
function measuredSeconds(plan: Plan, saved: Tournament | undefined): number | undefined {
  const seconds = saved?.Progress?.FinalSeconds;
  if (!saved || typeof seconds !== 'number' || saved.Players < 2) return undefined;
  const before = sizeOf({
    ...plan,
    format: saved.Format,
    players: saved.Players,
    battles: saved.Battles,
    rounds: saved.Rounds,
    referenceBattles: saved.References.length * (saved.ReferenceBattles ?? 0),
  });
  const playing = Math.max(0, seconds - (before.rounds - 1) * saved.RoundSeconds);
  const thinking =
    plan.increment && saved.BotClock?.Increment ? plan.increment / saved.BotClock.Increment : 1;
  return (playing * thinking * sizeOf(plan).battles) / before.battles;
}

/** What the rounds will come to, with the settings as the form has them. */
export function Forecast({ plan, saved, noun }: { plan: Plan; saved: Tournament | undefined; noun: string }) {
  if (!(plan.players >= 2 && plan.battles >= 1)) return null;
  const { rounds, battles } = sizeOf(plan);
  const pauses = (rounds - 1) * plan.roundSeconds;
  const measured = measuredSeconds(plan, saved);
  const time =
    measured !== undefined
      ? `At the pace of the bots so far, it takes ${roughly(measured + pauses)}.`
      : plan.increment
        ? `If the bots use their time for ${USUAL_MOVES} moves a battle, it takes ${roughly(battles * USUAL_MOVES * plan.increment + pauses)} on one core. More cores share that.`
        : pauses > 0 && `Its pauses take ${roughly(pauses)}.`;
  return (
    <p class="forecast" role="status">
      With {counted(plan.players, 'player')}, the {noun} has {counted(battles, 'battle')} in{' '}
      {counted(rounds, 'round')}. {time}
    </p>
  );
}
