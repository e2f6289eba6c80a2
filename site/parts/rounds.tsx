import { type PlayingCard, rankName, storyOf } from '../lib/round-story.js';
import type { Battle } from '../lib/types.js';
import { CARD_GAME, inWords } from '../lib/words.js';
import { CardFace, CardRow } from './card.js';
import { Empty, Panel, type Parent } from './page.js';
import { Stepper, useStep } from './stepper.js';
import { type Column, Table } from './table.js';

const SUITS = { clubs: '♣', diamonds: '♦', hearts: '♥', spades: '♠' };

/** Whether the site can draw this game's rounds. Any other gets a table. */
export function hasCards(game: string): boolean {
  return game === CARD_GAME || game === 'war';
}

/** A battle of cards, a round at a time. */
export function CardRounds({ battle: { Players, Rounds } }: { battle: Battle }) {
  const rounds = Rounds ?? [];
  const step = useStep(1, rounds.length);
  const round = rounds[step - 1];
  if (!round) return <Empty>It had no rounds.</Empty>;
  const [left, right] = round.DeckSizes;
  const [verdict, ...reasons] = storyOf(
    round,
    Players.map(({ Username }) => Username),
    step === rounds.length,
  );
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
          <strong>{verdict}</strong> {reasons.join(' ')}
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
        <i class="dot" /> <bdi>{name}</bdi> <span class="muted">{role}</span>
      </p>
      <div class="played">{children}</div>
    </div>
  );
}

function PlayingCardFace({ card }: { card: PlayingCard }) {
  const { Rank, Suit } = card;
  const rank = rankName(card);
  return (
    <span class={`playing-card ${Suit}`} role="img" aria-label={`${rank} of ${Suit}`}>
      {Rank > 10 ? rank.charAt(0).toUpperCase() : Rank}
      <span>{SUITS[Suit]}</span>
    </span>
  );
}

/** A plugin's rounds, which may have any keys. */
export function RoundTable({ battle }: { battle: Battle }) {
  const rounds = (battle.Rounds ?? []) as Record<string, unknown>[];
  const keys = [...new Set(rounds.flatMap(Object.keys))];
  const cell = (value: unknown = '') =>
    Array.isArray(value) ? value.map(inWords).join(value.length === 2 ? ' : ' : ', ') : inWords(value);
  const columns = keys.map((key): Column<number> => [key, (index) => cell(rounds[index]?.[key])]);
  if (rounds.length === 0) return null;
  return (
    <Panel title="Rounds" aside={<small>{battle.Players.map(({ Username }) => Username).join(' : ')}</small>}>
      <Table
        label="Rounds"
        rows={[...rounds.keys()]}
        keyOf={(index) => index}
        columns={[['#', (index) => index + 1, 'muted'], ...columns]}
      />
    </Panel>
  );
}
