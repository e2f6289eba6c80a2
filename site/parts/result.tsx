import type { ComponentChildren } from 'preact';
import { useMe } from '../lib/session.js';
import type { BattleSummary } from '../lib/types.js';
import { signed } from '../lib/words.js';
import { type Parent, PlayerLink } from './page.js';

interface ResultProps extends Parent {
  game: string;
  names: readonly string[];
  winner: string | null;
  /** In place of "X wins" or "Draw". */
  verdict?: string;
  how?: string;
  /** Under each name. */
  notes?: readonly ComponentChildren[];
}

/** The top of a battle or a match that is over. */
export function Result({ game, names, winner, verdict, how, notes }: ResultProps) {
  const me = useMe();
  const mood = winner === null || !me || !names.includes(me) ? '' : winner === me ? 'won' : 'lost';
  return (
    <section class={`result ${mood}`} aria-label="Result">
      <p class="verdict">
        <strong>{verdict ?? (winner === null ? 'Draw' : `${winner} wins`)}</strong>{' '}
        {how && <span>{how}</span>}
      </p>
      {names.map((name, seat) => (
        <p key={seat} class={`side seat-${seat}`}>
          <PlayerLink name={name} game={game} />
          <small>{notes?.[seat]}</small>
        </p>
      ))}
    </section>
  );
}

export function EloChange({ player: { EloBefore, EloAfter } }: { player: BattleSummary['Players'][number] }) {
  const change = EloAfter - EloBefore;
  return (
    <>
      {EloAfter} <span class={change > 0 ? 'up' : change < 0 ? 'down' : undefined}>{signed(change)}</span>
    </>
  );
}
