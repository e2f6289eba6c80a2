import type { Pair } from '../game.js';
import { opposite } from '../sides.js';
import { count, roundLine } from '../wording.js';
import type { Card } from './card.js';
import type { WarGame, WarRound } from './main.js';
import { FEWEST_CARDS } from './player-deck.js';

interface WarLog {
  opening: string;
  rounds: string[];
  result: string;
}

/** Tells a game in parts, so that a terminal can pause between rounds and draw cards its own way. */
export function tellGame(game: WarGame, names: Pair<string>, show: (card: Card) => string = String): WarLog {
  return {
    opening: `WAR: ${names[0]} vs ${names[1]}\nEach is dealt 26 cards. ${names[0]}'s are on the left.\n\n`,
    rounds: game.rounds.map((round, index) =>
      roundLine(index + 1, story(round, names, show), round.deckSizes),
    ),
    result: `\n${result(game, names)}.\n`,
  };
}

function story({ cards, winner }: WarRound, names: Pair<string>, show: (card: Card) => string): string {
  const theirs = cards[1].map(show);
  const meetings = cards[0].map((card, index) => `${show(card)} vs ${theirs[index]}`).join(', war! ');
  if (winner === null) return `${meetings}: both run out of cards`;
  return `${meetings}: ${names[winner]} takes ${2 * theirs.length} cards`;
}

function result({ rounds, winner }: WarGame, names: Pair<string>): string {
  const length = count(rounds.length, 'round');
  if (winner === null) return `Draw after ${length}`;
  const [mine, theirs] = rounds.at(-1)?.cards ?? [];
  const endedInTie = mine?.at(-1)?.rank === theirs?.at(-1)?.rank;
  const cause = endedInTie ? 'ran out of cards in a war' : `has fewer than ${FEWEST_CARDS} cards`;
  return `${names[winner]} wins after ${length}: ${names[opposite(winner)]} ${cause}`;
}
