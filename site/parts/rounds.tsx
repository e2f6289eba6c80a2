import type { Battle } from '../lib/types.js';
import { CARD_GAME, plainly } from '../lib/words.js';
import { CardFace, CardRow } from './card.js';
import { Empty, Panel, type Parent } from './page.js';
import { Stepper, useStep } from './stepper.js';
import { type Column, Table } from './table.js';

type Round = NonNullable<Battle['Rounds']>[number];
type CardRound = Extract<Round, { Attacker: string }>;
type PlayingCard = Exclude<Round, CardRound>['Cards'][0][number];

const SUITS = { clubs: '♣', diamonds: '♦', hearts: '♥', spades: '♠' };
const FACES: Record<number, string> = { 11: 'J', 12: 'Q', 13: 'K', 14: 'A' };

/** Whether the site can draw this game's rounds. Any other has its log. */
export function hasCards(game: string): boolean {
  return game === CARD_GAME || game === 'war';
}

/** A battle of cards, a round at a time. */
export function CardRounds({ battle: { Players, Rounds } }: { battle: Battle }) {
  const rounds = Rounds ?? [];
  const round = rounds[useStep(1, rounds.length) - 1];
  if (!round) return <Empty>It had no rounds.</Empty>;
  const [left, right] = round.DeckSizes;
  const reasons = 'Reasons' in round ? round.Reasons.map(({ Text }) => Text).join('; ') : '';
  return (
    <>
      <Panel>
        <div class="duel">
          {([0, 1] as const).map((seat) => {
            const name = Players[seat].Username;
            const played = round.Cards[seat];
            return (
              <Duellist
                key={seat}
                name={name}
                isWinner={round.Winner === name}
                role={'Attacker' in round ? (round.Attacker === name ? 'attacks' : 'defends') : 'plays'}
              >
                {Array.isArray(played) ? (
                  played.map((card) => <PlayingCardFace key={card.Rank + card.Suit} card={card} />)
                ) : (
                  <CardFace card={played} damage={played.FinalDamage} />
                )}
              </Duellist>
            );
          })}
        </div>
        <p class="told" role="status">
          <strong>
            {round.Winner === null ? 'Nobody takes the round' : `${round.Winner} takes the round`}
          </strong>
          {reasons && `: ${reasons}`}
        </p>
        <div class="shares" role="img" aria-label={`Cards held: ${left} to ${right}`}>
          <span>{left}</span>
          <i style={{ flexGrow: left }} />
          <i style={{ flexGrow: right }} />
          <span>{right}</span>
        </div>
        <Stepper noun="Round" first={1} last={rounds.length} />
      </Panel>
      <div class="halves">
        {Players.map(
          ({ Username, Deck }) =>
            Deck && (
              <Panel key={Username} title={`Deck of ${Username}`}>
                <CardRow cards={Deck} />
              </Panel>
            ),
        )}
      </div>
    </>
  );
}

function Duellist({
  name,
  role,
  isWinner,
  children,
}: Parent & { name: string; role: string; isWinner: boolean }) {
  return (
    <div class={isWinner ? 'taker' : undefined}>
      <p>
        <bdi>{name}</bdi> <span class="muted">{role}</span>
      </p>
      <div class="played">{children}</div>
    </div>
  );
}

function PlayingCardFace({ card: { Rank, Suit } }: { card: PlayingCard }) {
  const rank = FACES[Rank] ?? Rank;
  return (
    <span class={`playing-card ${Suit}`} role="img" aria-label={`${rank} of ${Suit}`}>
      {rank}
      <span>{SUITS[Suit]}</span>
    </span>
  );
}

/** A plugin's rounds, which may have any keys. */
export function RoundTable({ battle }: { battle: Battle }) {
  const rounds = (battle.Rounds ?? []) as Record<string, unknown>[];
  const keys = [...new Set(rounds.flatMap(Object.keys))];
  const cell = (value: unknown = '') =>
    Array.isArray(value) ? value.map(plainly).join(' : ') : plainly(value);
  const columns = keys.map((key): Column<number> => [key, (index) => cell(rounds[index]?.[key])]);
  if (rounds.length === 0) return null;
  return (
    <Panel title="Rounds">
      <Table
        label="Rounds"
        rows={[...rounds.keys()]}
        keyOf={(index) => index}
        columns={[['#', (index) => index + 1, 'muted'], ...columns]}
      />
    </Panel>
  );
}
