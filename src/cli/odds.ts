import { Command } from 'commander';
import type { Pair } from '../games/game.js';
import type { Bestiary } from '../games/mtcg/bestiary.js';
import { DECK_SIZE, MAX_DAMAGE } from '../games/mtcg/card-data.js';
import { makeCard } from '../games/mtcg/card-name.js';
import { exactOdds, type Odds, type OddsCard } from '../games/mtcg/odds.js';
import { messageOf, UserError } from '../lib/errors.js';
import { printableLine } from '../lib/printable.js';
import { loadPlugins } from '../workers/load-plugins.js';
import { pluginOption, pluginsOf } from './options.js';

const EXAMPLE = 'Dragon:50,Ork:45,FireSpell:25,Knight:20';
const CARD = /^([^:]*[^:\s])\s*:\s*(\d+(?:\.\d+)?)(\s*:\s*boost)?$/i;

export const oddsCommand = new Command('odds')
  .description('compute the exact odds of a battle between two decks')
  .argument('<first-deck>', `four cards, such as ${EXAMPLE}`)
  .argument('<second-deck>', 'four more; one card of a deck may be boosted, as in Dragon:50:boost')
  .addOption(pluginOption())
  .action(async (first: string, second: string, _options: unknown, command: Command) => {
    const decks = [parseDeck(first, 'first'), parseDeck(second, 'second')] as const;
    const { bestiary } = (await loadPlugins(pluginsOf(command))).versions;
    const { Wins, Draw } = oddsOf(decks, bestiary);
    const lines = [
      `First deck:  ${describeDeck(decks[0], bestiary)}`,
      `Second deck: ${describeDeck(decks[1], bestiary)}`,
      '',
      `First deck wins  ${percent(Wins[0])}`,
      `Second deck wins ${percent(Wins[1])}`,
      `Draw             ${percent(Draw)}`,
    ];
    process.stdout.write(`${lines.map(printableLine).join('\n')}\n`);
  });

export function parseDeck(text: string, which: string): OddsCard[] {
  const cards = text.split(',').map((card) => parseCard(card.trim(), which));
  if (cards.length !== DECK_SIZE) {
    throw new UserError(`The ${which} deck needs ${DECK_SIZE} cards, not ${cards.length}, as in ${EXAMPLE}.`);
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

function oddsOf(decks: Pair<OddsCard[]>, bestiary: Bestiary): Odds {
  try {
    return exactOdds(decks, bestiary);
  } catch (error) {
    throw new UserError(printableLine(`A plugin failed: ${messageOf(error)}`));
  }
}

/** Shows how each name was read, since a misspelt species would otherwise pass as a plain monster. */
function describeDeck(deck: readonly OddsCard[], { catalogue }: Bestiary): string {
  const cards = deck.map(({ Name, Damage, Boost }) => {
    const { Element, Species } = makeCard({ Id: '', Name, Damage }, catalogue);
    return `${Name} ${Damage} (${Element} ${Species}${Boost ? ', boosted' : ''})`;
  });
  return cards.join(', ');
}

function percent(chance: number): string {
  return `${(chance * 100).toFixed(4).padStart(8)}%`;
}
