import type { Battle } from './types.js';
import { capitalised, cardName, counted, decimal } from './words.js';

export type Round = NonNullable<Battle['Rounds']>[number];
type CardRound = Extract<Round, { Attacker: string }>;
type WarRound = Exclude<Round, CardRound>;
export type PlayingCard = WarRound['Cards'][0][number];

const RANKS: Record<number, string> = { 11: 'jack', 12: 'queen', 13: 'king', 14: 'ace' };
const FEWEST_WAR_CARDS = 10;
const OUT_OF_ROUNDS = 'That was the last round allowed, so it is a draw.';

export function rankName({ Rank }: PlayingCard): string {
  return RANKS[Rank] ?? String(Rank);
}

/** Who took a round of cards, and then why, in sentences. The last round also says why the battle ends. */
export function storyOf(round: Round, names: readonly string[], isLast: boolean): [string, ...string[]] {
  const won = round.Winner === names[0] ? 0 : 1;
  return 'Attacker' in round ? duelStory(round, names, won, isLast) : warStory(round, names, won, isLast);
}

/** A record's reasons are all that changed a damage, for either card. What decides is the damage that is left. */
function duelStory(
  round: CardRound,
  names: readonly string[],
  won: 0 | 1,
  isLast: boolean,
): [string, ...string[]] {
  const lost = won === 0 ? 1 : 0;
  const [winner, winning, losing] = [names[won], round.Cards[won], round.Cards[lost]];
  const has = (code: string) => round.Reasons.some(({ Code }) => Code === code);
  const isOutright = has('knight_drowned') || winning.FinalDamage <= losing.FinalDamage;
  const why = has('tie')
    ? 'It is a tie, which goes to the defender.'
    : isOutright
      ? `${cardName(losing)} loses outright, whatever its damage.`
      : `${cardName(winning)} deals more damage, ${decimal(winning.FinalDamage)} against ${decimal(losing.FinalDamage)}.`;

  const changes = round.Reasons.flatMap(({ Code, Text }) => {
    if (Code === 'tie') return [];
    if (Code !== 'element') return `${capitalised(Text)}.`;
    return Text.startsWith(winning.Element)
      ? `${capitalised(Text)}, which helps ${winner}.`
      : `${capitalised(Text)}, which helps ${names[lost]}, but not enough.`;
  });
  const end = round.DeckSizes[lost] === 0 ? `${winner} now holds all the cards, and wins.` : OUT_OF_ROUNDS;
  return [
    `${winner} takes the round, and captures ${cardName(losing)}.`,
    why,
    ...changes,
    ...(isLast ? [end] : []),
  ];
}

function warStory(
  round: WarRound,
  names: readonly string[],
  won: 0 | 1,
  isLast: boolean,
): [string, ...string[]] {
  const lost = won === 0 ? 1 : 0;
  const [winner, loser, { length }] = [names[won], names[lost], round.Cards[0]];
  const [winning, losing] = [round.Cards[won].at(-1), round.Cards[lost].at(-1)] as [PlayingCard, PlayingCard];
  const ranOut = winning.Rank === losing.Rank;
  const war =
    length > 1 || ranOut ? ['Equal cards mean war: both go on drawing until one card is higher.'] : [];
  if (round.Winner === null)
    return ['Nobody takes the round.', ...war, 'Both ran out of cards, so it is a draw.'];
  const why = ranOut
    ? `${loser} ran out of cards first.`
    : `The ${rankName(winning)} beats the ${rankName(losing)}.`;
  const end =
    round.DeckSizes[lost] < FEWEST_WAR_CARDS
      ? `${loser} has fewer than ${FEWEST_WAR_CARDS} cards left, so ${winner} wins.`
      : OUT_OF_ROUNDS;
  return [
    `${winner} takes the round, and captures ${counted(length, 'card')}.`,
    ...war,
    why,
    ...(isLast ? [end] : []),
  ];
}
