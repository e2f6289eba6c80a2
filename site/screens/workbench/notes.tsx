import type { Game, Tournament } from '../../lib/types.js';
import { aboutGame, counted, decimal } from '../../lib/words.js';
import type { Submission } from '../../parts/submissions.js';

export function Verdict({ trial: { Number: number, Status, Counts } }: { trial: Submission }) {
  if (Status === 'trying')
    return (
      <p class="loading" role="status">
        Submission {number} is sent, and is playing its trial…
      </p>
    );
  return (
    <p class={Status === 'failed' ? 'warning' : 'success'} role="status">
      Submission {number} has {Status === 'failed' ? 'failed' : 'passed'} its trial
      {Status !== 'failed'
        ? '.'
        : Counts
          ? '. It plays all the same, as none of yours has passed.'
          : ', so your earlier bot still counts.'}
    </p>
  );
}

export function Rules({
  tournament: { Battles, BotClock, Opening },
  game,
}: {
  tournament: Tournament;
  game: Game;
}) {
  return (
    <details>
      <summary>The rules</summary>
      <p>
        {aboutGame(game)} A match has {counted(Battles, 'battle')}.{' '}
        {BotClock &&
          `Your bot starts each with ${counted(BotClock.Seconds, 'second')}, and gains ${decimal(BotClock.Increment)} before each of its moves. `}
        {Opening
          ? `Against another bot, the server makes the first ${counted(Opening, 'move')} by chance. `
          : ''}
        Try enters nothing. Send enters your bot, and you may send as often as you like. Only you and the
        admin can read it.
      </p>
    </details>
  );
}
