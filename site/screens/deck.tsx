import { useEffect } from 'preact/hooks';
import { to } from '../lib/address.js';
import { api } from '../lib/api.js';
import type { StackCard } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { useDraft } from '../lib/use-draft.js';
import { CARD_GAME } from '../lib/words.js';
import { Act } from '../parts/actions.js';
import { CardFace, CardsHeading, DECK_SIZE } from '../parts/card.js';
import { Badge, Empty, Loaded, Panel } from '../parts/page.js';

export function Deck() {
  return (
    <>
      <CardsHeading title="Your cards" about="Four of them are your deck.">
        <a class="button" href={to(['play', CARD_GAME])}>
          Play with your deck
        </a>
      </CardsHeading>
      <Loaded data={useData(() => api('GET /cards'))}>
        {(cards) =>
          cards.length === 0 ? (
            <Empty>
              You have no cards yet. <a href="#/shop">Buy a package</a>
            </Empty>
          ) : (
            <Chooser cards={cards.toSorted((one, other) => other.Damage - one.Damage)} />
          )
        }
      </Loaded>
    </>
  );
}

function Chooser({ cards }: { cards: StackCard[] }) {
  const idsOf = (some: StackCard[]) => some.map(({ Id }) => Id);
  const saved = idsOf(cards.filter(({ InDeck }) => InDeck));
  const free = idsOf(cards.filter(({ Deal }) => !Deal));
  const [draft, choose] = useDraft<string[]>('deck');
  // A card of the draft may have been sold or offered since.
  const chosen = draft?.filter((id) => free.includes(id)) ?? saved;
  const isSaved = chosen.length === saved.length && chosen.every((id) => saved.includes(id));
  useEffect(() => {
    if (draft && isSaved) choose(undefined);
  });
  const toggle = (id: string) =>
    choose(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);

  const controls = (
    <>
      {!isSaved && saved.length > 0 && (
        <button type="button" onClick={() => choose(undefined)}>
          Undo changes
        </button>
      )}
      <button type="button" onClick={() => choose(free.slice(0, DECK_SIZE))}>
        Choose the strongest
      </button>
      <Act
        look="primary"
        does={() => api('PUT /deck', { body: chosen })}
        done="Your deck is saved."
        disabled={isSaved || chosen.length !== DECK_SIZE}
      >
        Save deck
      </Act>
    </>
  );
  return (
    <Panel title={`${chosen.length} of ${DECK_SIZE} chosen${isSaved ? '' : ', not saved'}`} aside={controls}>
      <ul class="cards">
        {cards.map((card) => (
          <li key={card.Id}>
            <button
              type="button"
              aria-pressed={chosen.includes(card.Id)}
              disabled={card.Deal !== null}
              onClick={() => toggle(card.Id)}
            >
              <CardFace card={card} />
            </button>
            {card.Deal && <Badge>on offer</Badge>}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
