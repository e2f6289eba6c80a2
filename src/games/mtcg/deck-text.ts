import { UserError } from '../../lib/errors.js';
import { printableLine } from '../../lib/printable.js';
import { DECK_SIZE, MAX_DAMAGE } from './card-data.js';
import type { OddsCard } from './odds.js';

export const EXAMPLE_DECK = 'Dragon:50,Ork:45,FireSpell:25,Knight:20';
const CARD = /^([^:]*[^:\s])\s*:\s*(\d+(?:\.\d+)?)(\s*:\s*boost)?$/i;

/** A deck as it is typed in a command. */
export function parseDeck(text: string, which: string): OddsCard[] {
  const cards = text.split(',').map((card) => parseCard(card.trim(), which));
  if (cards.length !== DECK_SIZE) {
    throw new UserError(
      `The ${which} deck needs ${DECK_SIZE} cards, not ${cards.length}, as in ${EXAMPLE_DECK}.`,
    );
  }
  if (cards.filter((card) => card.Boost).length > 1) {
    throw new UserError(`The ${which} deck may boost only one card.`);
  }
  return cards;
}

function parseCard(text: string, which: string): OddsCard {
  const [, Name, damage, boost] = CARD.exec(text) ?? [];
  if (Name && Number(damage) <= MAX_DAMAGE) return { Name, Damage: Number(damage), Boost: Boolean(boost) };
  throw new UserError(
    `"${printableLine(text)}" in the ${which} deck is not a card. Write a name and a damage from 0 to 1000000, as in Dragon:50 or Elf:12.5:boost.`,
  );
}
