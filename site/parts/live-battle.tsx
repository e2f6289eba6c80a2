import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { api, untilAnswered } from '../lib/api.js';
import { parseJson } from '../lib/problems.js';
import { noteTurn, turnBefore } from '../lib/seen-turns.js';
import { isAdmin, useMe } from '../lib/session.js';
import type { Turn } from '../lib/types.js';
import { useAction } from '../lib/use-action.js';
import { gameTitle, inWords, isPracticeRival, plainly } from '../lib/words.js';
import { Ask, Form } from './actions.js';
import { Board } from './board.js';
import { TextBox } from './fields.js';
import { Badge, Heading, Panel, PlayerLink } from './page.js';
import { SeatName } from './seat.js';

const TICK_MS = 200;
const LOW_SECONDS = 20;
/** With more legal moves than this beside a board, their list starts folded. */
const FEW_MOVES = 12;

/** A battle that is running, for its players and for spectators. */
export function LiveBattle({ turn }: { turn: Turn }) {
  const { Seat, ToMove, Players, Moves } = turn;
  const me = useMe();
  const path = { id: turn.Battle };
  const isMyMove = Seat !== null && Seat === ToMove;
  const { run, isBusy } = useAction();
  const keepFocus = useKeptFocus(turn);
  const status = isBusy ? 'Sending your move…' : isMyMove ? 'Your move' : `${Players[ToMove ?? 0]} to move`;

  async function send(Move: unknown) {
    keepFocus();
    const body = { Number: turn.Number, Move };
    noteTurn(await untilAnswered(() => api('POST /battles/{id}/moves', { path, body }), { persists: true }));
  }
  const play = (move: unknown) => run(() => send(move));

  return (
    <>
      <Heading
        title={Players.join(' vs ')}
        news={isMyMove ? 'Your move' : undefined}
        about={
          <>
            <Badge kind="running">Live</Badge> {gameTitle(turn.Game)} · move {turn.Number}
          </>
        }
      >
        {Seat !== null ? (
          <Ask
            label="Resign"
            title="Resign this battle?"
            look="danger"
            will={resigning(Players[1 - Seat] as string)}
            does={() => api('POST /battles/{id}/resign', { path })}
          />
        ) : (
          isAdmin(me) && (
            <Ask
              label="End it"
              title="End this battle?"
              look="danger"
              will="Nobody wins. In a tournament, it is played anew."
              does={() => api('DELETE /battles/{id}', { path })}
            />
          )
        )}
      </Heading>
      <div class="arena">
        <Panel>
          <p class={isMyMove ? 'to-move mine' : 'to-move'} role="status">
            {status}
          </p>
          <Seats turn={turn} />
        </Panel>
        <Panel>
          <Board turn={turn} before={turnBefore(turn)} onMove={isMyMove ? play : undefined} />
        </Panel>
        {isMyMove && (
          <Panel>
            {Moves ? (
              <details open={!turn.Board || Moves.length <= FEW_MOVES}>
                <summary>Legal moves</summary>
                <div class="row moves">
                  {Moves.map((move) => (
                    <button
                      type="button"
                      key={JSON.stringify(move)}
                      data-move={plainly(move)}
                      onClick={() => play(move)}
                    >
                      {inWords(move)}
                    </button>
                  ))}
                </div>
              </details>
            ) : (
              <Form key={turn.Number} submit="Play" does={({ move = '' }) => send(parseJson(move, 'move'))}>
                <TextBox
                  label="Your move, as JSON"
                  name="move"
                  isCode
                  required
                  hint='Such as 7, "north" or {"Bid": 3}.'
                />
              </Form>
            )}
          </Panel>
        )}
      </div>
    </>
  );
}

function resigning(rival: string): string {
  return isPracticeRival(rival)
    ? 'This is practice, so your results stay as they are.'
    : `${rival} wins it. This cannot be undone.`;
}

/** The controls are gone during the rival's move. Whoever plays by keyboard gets the focus back where it was. */
function useKeptFocus(turn: Turn): () => void {
  const wanted = useRef<string[]>([]);
  useEffect(() => {
    if (document.activeElement !== document.body) return;
    wanted.current
      .map((selector) => document.querySelector<HTMLElement>(selector))
      .find(Boolean)
      ?.focus();
  }, [turn.Number]);
  return () => {
    const used = document.querySelector<HTMLElement>('.arena :focus-visible');
    const part = used?.closest('.board') ? '.board' : '.moves';
    wanted.current = used
      ? [`${part} [data-move="${CSS.escape(used.dataset.move ?? '')}"]`, `${part} button`, '.arena textarea']
      : [];
  };
}

/** The clocks are those of the last answer, and count down from when it came. */
function Seats({ turn }: { turn: Turn }) {
  const toldMs = useMemo(() => performance.now(), [turn]);
  const [nowMs, setNow] = useState(toldMs);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);

  return (
    <ul class="seats">
      {turn.Players.map((name, seat) => {
        const isToMove = seat === turn.ToMove;
        const told = turn.Clocks?.[seat] ?? null;
        const spent = isToMove && turn.ClockRuns ? Math.max(0, nowMs - toldMs) / 1000 : 0;
        return (
          <li key={seat} class={isToMove ? 'active' : undefined}>
            <span>
              <PlayerLink name={name} game={turn.Game} />
              <small>
                <SeatName game={turn.Game} seat={seat} />
                {seat === turn.Seat && ', you'}
              </small>
            </span>
            {told !== null && <Clock name={name} seconds={Math.max(0, Math.ceil(told - spent))} />}
          </li>
        );
      })}
    </ul>
  );
}

function Clock({ name, seconds }: { name: string; seconds: number }) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (part: number) => String(part).padStart(2, '0');
  return (
    <span class={seconds <= LOW_SECONDS ? 'clock low' : 'clock'} role="timer" aria-label={`Clock of ${name}`}>
      {hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:{padded(seconds % 60)}
    </span>
  );
}
