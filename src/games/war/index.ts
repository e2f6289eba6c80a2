import { z } from 'zod';
import { addToChecksum, EMPTY_CHECKSUM } from '../checksum.js';
import type { Game, Pair } from '../game.js';
import { seededRoll } from '../random.js';
import { mapPair } from '../sides.js';
import { type Card, HIGHEST_RANK, LOWEST_RANK, SUITS } from './card.js';
import { tellGame } from './log.js';
import { deal, runGame, type WarRound } from './main.js';

const playedSchema = z.array(
  z.object({ Rank: z.int().min(LOWEST_RANK).max(HIGHEST_RANK), Suit: z.enum(SUITS) }),
);

const roundSchema = z.object({
  Number: z.int(),
  Cards: z.tuple([playedSchema, playedSchema]).describe('As played, in the order of Players.'),
  Winner: z.string().nullable(),
  DeckSizes: z.tuple([z.int(), z.int()]).describe('After the round, in the order of Players.'),
});

/** WAR, as the server plays it. */
export const war: Game = {
  name: 'war',
  description:
    'WAR: a shuffled deck is dealt out, and the higher card takes the round. It needs no cards of yours.',
  rulesVersion: 1,
  hasComputer: true,
  seatSchema: z.object({}),
  roundSchema,
  computerEntry: (nothing) => nothing,
  play(seats, seed) {
    const game = runGame(deal(seededRoll(seed)));
    const names = mapPair(seats, (seat) => seat.Username);
    return {
      winner: game.winner,
      checksum: game.rounds.reduce(addRound, EMPTY_CHECKSUM),
      plugins: [],
      rounds: () => game.rounds.map((round, index) => recordRound(round, index + 1, names)),
      log() {
        const { opening, rounds, result } = tellGame(game, names);
        return opening + rounds.join('') + result;
      },
    };
  },
};

function recordRound(round: WarRound, number: number, names: Pair<string>): z.infer<typeof roundSchema> {
  return {
    Number: number,
    Cards: mapPair(round.cards, (cards) => cards.map((card) => ({ Rank: card.rank, Suit: card.suit }))),
    Winner: round.winner === null ? null : names[round.winner],
    DeckSizes: [...round.deckSizes],
  };
}

function addRound(checksum: number, { cards, deckSizes }: WarRound): number {
  return addToChecksum(cards[1].reduce(addCard, cards[0].reduce(addCard, checksum)), deckSizes[0]);
}

function addCard(checksum: number, card: Card): number {
  return addToChecksum(checksum, card.rank * SUITS.length + SUITS.indexOf(card.suit));
}
