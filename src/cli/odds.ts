import { Command } from 'commander';
import type { Bestiary } from '../games/mtcg/bestiary.js';
import { makeCard } from '../games/mtcg/card-name.js';
import { EXAMPLE_DECK, parseDeck } from '../games/mtcg/deck-text.js';
import { bestiaryOf } from '../games/mtcg/index.js';
import { exactOdds, type OddsCard } from '../games/mtcg/odds.js';
import { UserError } from '../lib/errors.js';
import { printableLine } from '../lib/printable.js';
import { attempt } from '../workers/guards.js';
import { loadPlugins } from '../workers/load-plugins.js';
import { pluginOption, pluginsOf } from './options.js';

export const oddsCommand = new Command('odds')
  .description('compute the exact odds of a battle between two decks')
  .argument('<first-deck>', `four cards, such as ${EXAMPLE_DECK}`)
  .argument('<second-deck>', 'four more; one card of a deck may be boosted, as in Dragon:50:boost')
  .addOption(pluginOption())
  .action(async (first: string, second: string, _options: unknown, command: Command) => {
    const decks = [parseDeck(first, 'first'), parseDeck(second, 'second')] as const;
    const bestiary = bestiaryOf((await loadPlugins(pluginsOf(command))).versions.games);
    const odds = attempt(() => exactOdds(decks, bestiary));
    if ('error' in odds) throw new UserError(`A plugin failed: ${odds.error}`);
    const { Wins, Draw } = odds;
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
