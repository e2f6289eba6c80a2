import type { ComponentChildren } from 'preact';
import { setQuery } from '../lib/address.js';
import { api } from '../lib/api.js';
import type { Battle } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { counted, decimal, plainly } from '../lib/words.js';
import { Board } from './board.js';
import { Empty, Loaded, Panel } from './page.js';
import { EloChange, REASONS, Result } from './result.js';
import { CardRounds, hasCards, RoundTable } from './rounds.js';
import { Stepper, useStep } from './stepper.js';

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

/** How a finished battle went: on its board, in cards, or else in its log. Practice has no log to read. */
export function Course({ battle, readLog, aboutMove }: CourseProps) {
  if (battle.Unavailable) return <Empty>This battle cannot be played again: {battle.Unavailable}</Empty>;
  if (battle.Moves) return <MoveByMove battle={battle} moves={battle.Moves} aboutMove={aboutMove} />;
  if (hasCards(battle.Game)) return <CardRounds battle={battle} />;
  return (
    <>
      <div class="halves">
        {battle.Players.map(
          ({ Username, Entry }) =>
            Entry !== undefined && (
              <Panel key={Username} title={`Entry of ${Username}`}>
                <pre>{plainly(Entry)}</pre>
              </Panel>
            ),
        )}
      </div>
      {readLog ? <Log read={readLog} /> : <RoundTable battle={battle} />}
    </>
  );
}

function Log({ read }: { read(): Promise<string> }) {
  return (
    <Panel title="Log">
      <Loaded data={useData(read)}>{(log) => <pre>{log}</pre>}</Loaded>
    </Panel>
  );
}

function MoveByMove({ battle, moves, aboutMove }: CourseProps & { moves: NonNullable<Battle['Moves']> }) {
  const step = useStep(0, moves.length);
  const query = { number: step < moves.length ? step + 1 : undefined };
  const turn = useData(() => api('GET /battles/{id}/turn', { path: { id: battle.Id }, query }), [step]);
  return (
    <div class="arena">
      <Panel>
        <Stepper noun="Move" first={0} last={moves.length} />
        {aboutMove?.(step)}
      </Panel>
      <Panel>
        {' '}
        <Loaded data={turn}>{(value) => <Board turn={value} />}</Loaded>
      </Panel>
      <Panel>
        <p class="movers">
          <bdi>{battle.Players[0].Username}</bdi> <bdi>{battle.Players[1].Username}</bdi>
        </p>
        <ol class="move-list" aria-label="Moves">
          {moves.map(({ Seat, Move }, index) => (
            <li key={index}>
              <button
                type="button"
                class={`seat-${Seat}`}
                title={battle.Players[Seat].Username}
                aria-current={index + 1 === step}
                onClick={() => setQuery({ step: index + 1 })}
              >
                <small>{index + 1}.</small> {plainly(Move)}
              </button>
            </li>
          ))}
        </ol>
      </Panel>
    </div>
  );
}
