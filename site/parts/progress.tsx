import type { Tournament } from '../lib/types.js';
import { counted, decimal } from '../lib/words.js';

const UNITS = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const;

/** An estimate of a time, such as "about 3 hours". */
export function roughly(seconds: number): string {
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ['minute', 60];
  return seconds < length ? 'less than a minute' : `about ${counted(Math.round(seconds / length), unit)}`;
}

/** How far its bots have got, while they have battles to play. */
export function Progress({ tournament: { Progress: progress, Status } }: { tournament: Tournament }) {
  if (!progress || progress.Played >= progress.Total || Status === 'failed') return null;
  const { Played, Total, SecondsLeft } = progress;
  return (
    <span class="progress">
      <progress value={Played} max={Total} aria-label="Battles played" />
      <small>
        {decimal(Played)} of {counted(Total, 'battle')} played
        {SecondsLeft !== null && ` · ${roughly(SecondsLeft)} left`}
      </small>
    </span>
  );
}
