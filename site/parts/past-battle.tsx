import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { setQuery } from '../lib/address.js';
import type { Battle } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { usePastTurns } from '../lib/use-past-turns.js';
import { counted, decimal, inWords, REASONS } from '../lib/words.js';
import { Board } from './board.js';
import { Empty, Loaded, Panel } from './page.js';
import { EloChange, Result } from './result.js';
import { CardRounds, hasCards, RoundTable } from './rounds.js';
import { SeatName } from './seat.js';
import { Stepper, useStep } from './stepper.js';
import { Value } from './value.js';

export function BattleResult({ battle }: { battle: Battle }) {
  const { Players, Reason, Rounds, Moves, Scores } = battle;
  const length = Moves ? counted(Moves.length, 'move') : Rounds?.length && counted(Rounds.length, 'round');
  const notes = Players.map((player, seat) => (
    <span key={seat}>
      {Scores && `Score ${decimal(Scores[seat] as number)} · `}
      {battle.Rated === false ? (
        'Not rated'
      ) : (
        <>
          Elo <EloChange player={player} />
        </>
      )}
    </span>
  ));
  return (
    <Result
      game={battle.Game}
      names={Players.map(({ Username }) => Username)}
      winner={battle.Winner}
      verdict={Reason === 'void' ? 'Ended by the admin' : undefined}
      how={(Reason && REASONS[Reason]) || (length ? `after ${length}` : '')}
      notes={notes}
    />
  );
}

interface CourseProps {
  battle: Battle;
  readLog?(): Promise<string>;
  /** Draws more about the move that is shown, such as a bot's output. The first is 1, and 0 is the start. */
  aboutMove?(number: number): ComponentChildren;
}

/** How a finished battle went: on its board, in cards, or else in a table. Practice has no log to read. */
export function Course({ battle, readLog, aboutMove }: CourseProps) {
  if (battle.Unavailable)
    return (
      <Empty>This battle cannot be shown, since this server no longer plays its game as it did then.</Empty>
    );
  if (battle.Moves) return <MoveByMove battle={battle} moves={battle.Moves} aboutMove={aboutMove} />;
  if (hasCards(battle.Game)) return <CardRounds battle={battle} />;
  return (
    <>
      <div class="halves">
        {battle.Players.map(
          ({ Username, Entry }) =>
            Entry !== undefined && (
              <Panel key={Username} title={`Entry of ${Username}`}>
                <Value value={Entry} />
              </Panel>
            ),
        )}
      </div>
      <RoundTable battle={battle} />
      {readLog && <Log read={readLog} isFirst={!battle.Rounds?.length} />}
    </>
  );
}

/** A game may write no log of its own, and then that is its rounds as JSON. So it starts folded. */
function Log({ read, isFirst }: { read(): Promise<string>; isFirst: boolean }) {
  const [isOpen, setOpen] = useState(isFirst);
  const log = useData(async () => (isOpen ? read() : undefined), [isOpen], { isFixed: true });
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>The game's own log</summary>
      {isOpen && <Loaded data={log}>{(text) => <pre>{text}</pre>}</Loaded>}
    </details>
  );
}

function MoveByMove({ battle, moves, aboutMove }: CourseProps & { moves: NonNullable<Battle['Moves']> }) {
  const turns = usePastTurns(battle.Id, useStep(0, moves.length));
  return (
    <Loaded data={turns}>
      {([turn, before]) => {
        // All go by the board, which may be waiting for the server.
        const shown = turn.Number - 1;
        return (
          <div class="arena replay">
            <Panel>
              <p class="movers">
                {battle.Players.map(({ Username }, seat) => (
                  <span key={seat}>
                    <bdi>{Username}</bdi> <SeatName game={battle.Game} seat={seat} />
                  </span>
                ))}
              </p>
              <Board turn={turn} before={before} />
            </Panel>
            <Panel>
              <Stepper noun="Move" first={0} last={moves.length} shown={shown} />
              {aboutMove?.(shown)}
            </Panel>
            <Panel>
              <MoveList battle={battle} moves={moves} shown={shown} />
            </Panel>
          </div>
        );
      }}
    </Loaded>
  );
}

function MoveList({
  battle,
  moves,
  shown,
}: {
  battle: Battle;
  moves: NonNullable<Battle['Moves']>;
  shown: number;
}) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const [box, item] = [
      list.current,
      list.current?.children[Math.max(shown - 1, 0)] as HTMLElement | undefined,
    ];
    // `scrollIntoView` would move the page too.
    if (box && item)
      box.scrollTop = Math.min(
        Math.max(box.scrollTop, item.offsetTop + item.offsetHeight - box.clientHeight),
        item.offsetTop,
      );
  }, [shown]);
  return (
    <>
      <p class="movers">
        <bdi>{battle.Players[0].Username}</bdi> <bdi>{battle.Players[1].Username}</bdi>
      </p>
      <ol ref={list} class="move-list" aria-label="Moves">
        {moves.map(({ Seat, Move }, index) => (
          <li key={index} class={`seat-${Seat}`}>
            <button
              type="button"
              title={battle.Players[Seat].Username}
              aria-current={index + 1 === shown}
              onClick={() => setQuery({ step: index + 1 })}
            >
              <small>{index + 1}.</small> {inWords(Move)}
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
