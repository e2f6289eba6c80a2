import type { Card } from '../lib/types.js';
import { cardName, decimal } from '../lib/words.js';
import type { Option } from './fields.js';
import { Heading, type Parent, Tabs } from './page.js';

export const DECK_SIZE = 4;

const EMBLEMS: Record<Card['Element'], string> = {
  water: 'M12 3c3.5 4.5 6 7.5 6 11a6 6 0 0 1-12 0c0-3.5 2.5-6.5 6-11zM9 14a3 3 0 0 0 3 3',
  fire: 'M12 2c1 5 6.5 6.5 6.5 12.5a6.5 6.5 0 0 1-13 0c0-2 1-4 2.5-5 0 2 1 3 2 3 1-3-1-6 2-10.5z',
  ice: 'M12 2v20M3.3 7l17.4 10M3.3 17 20.7 7M9.5 3.5 12 6l2.5-2.5M9.5 20.5 12 18l2.5 2.5',
  wind: 'M3 9h9a3 3 0 1 0-3-3M3 13h15a3 3 0 1 0-3-3M3 17h9a2.5 2.5 0 1 1-2.5 2.5',
  normal: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM12 3v18',
};
export const ELEMENTS = Object.keys(EMBLEMS) as Card['Element'][];

/** `damage` is what it dealt in a round. */
export function CardFace({ card, damage = card.Damage }: { card: Card; damage?: number }) {
  return (
    <span class={`card ${card.Element}`} title={card.Description}>
      <b>{cardName(card)}</b>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={EMBLEMS[card.Element]} />
      </svg>
      <span class="damage">
        {damage !== card.Damage && <s>{decimal(card.Damage)}</s>} {decimal(damage)}
      </span>
      <small>
        {card.Element} {card.Type}
      </small>
    </span>
  );
}

export function CardRow({ cards }: { cards: readonly Card[] }) {
  return (
    <ul class="cards">
      {cards.map((card) => (
        <li key={card.Id}>
          <CardFace card={card} />
        </li>
      ))}
    </ul>
  );
}

export function cardText({ Name, Damage }: Card): string {
  return `${Name} ${decimal(Damage)}`;
}

export function cardOptions(cards: readonly Card[]): Option[] {
  return cards.map((card) => [card.Id, cardText(card)]);
}

export function CardsHeading({ title, about, children }: Parent & { title: string; about: string }) {
  return (
    <>
      <Heading title={title} about={about}>
        {children}
      </Heading>
      <Tabs
        label="Cards"
        links={[
          ['Deck', '#/cards'],
          ['Shop', '#/shop'],
          ['Deals', '#/deals'],
        ]}
      />
    </>
  );
}
