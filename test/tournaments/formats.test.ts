import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { addRound, emptyCrosstable, haveMet } from '../../src/contests/rules/crosstable.js';
import { FORMAT_NAMES } from '../../src/contests/rules/format.js';
import { matchRulesOf, nextMatches, tournamentFormatOf } from '../../src/contests/rules/index.js';
import { linesOf, standingOfLine } from '../../src/contests/rules/lines.js';
import {
  BYE,
  battlesIn,
  matchWinnerOf,
  newMatch,
  nextSetup,
  playNextBattle,
  unfinished,
} from '../../src/contests/rules/match.js';
import { seededRoll } from '../../src/games/random.js';
import { byName, naiveTable } from './naive.js';

const FORMATS = Object.fromEntries(
  FORMAT_NAMES.map((format) => [format, tournamentFormatOf({ format, formatVersion: 2 })]),
);
const SMALL = Array.from({ length: 69 }, (_, index) => index + 2);

/** Who wins a battle, from the two seeds and the dice. */
const GAMES = {
  luck: (_seeds, roll) => [0, 1, null][roll(3)],
  skill: ([one, other]) => (one < other ? 0 : 1),
  draws: () => null,
};

/** Plays a whole tournament. `eachRound` sees the crosstable before the round is added. */
function play(
  name,
  players,
  { game = 'luck', asked = null, battles = 1, formatVersion = 2, eachRound = () => {} } = {},
) {
  const settings = { format: name, formatVersion, battles, seed: `${name} ${players}` };
  const [format, rules] = [tournamentFormatOf(settings), matchRulesOf(settings)];
  const rulebook = { play: (seats, seed) => ({ winner: GAMES[game](seats, seededRoll(seed)) }) };
  const table = emptyCrosstable(players);
  const rounds = [];
  while (rounds.length < format.rounds(players, asked)) {
    const matches = nextMatches(settings, table);
    if (matches.length === 0) break;
    eachRound(matches, table);
    for (const match of unfinished(matches, rules)) playNextBattle(match, rules, rulebook, (seed) => seed);
    addRound(table, matches, rules);
    rounds.push(matches);
  }
  return { rounds, standings: linesOf(table, format).map((line) => standingOfLine(line, line.contender)) };
}

function expectSound(name, players, options = {}) {
  const what = `${name} of ${players}, ${JSON.stringify(options)}`;
  const format = FORMATS[name];
  const { rounds, standings } = play(name, players, options);
  const matches = rounds.flat();
  const real = matches.filter(({ second }) => second !== BYE);
  const byes = matches.filter(({ second }) => second === BYE).map(({ first }) => first);
  const isDistinct = (values) => new Set(values).size === values.length;

  for (const round of rounds) {
    const seeds = round.flatMap(({ first, second }) => (second === BYE ? [first] : [first, second]));
    expect(isDistinct(seeds) && seeds.every((seed) => seed >= 0 && seed < players), what).toBe(true);
    if (name === 'swiss') expect(seeds.length, what).toBe(players);
  }
  expect(
    isDistinct(real.map(({ first, second }) => Math.min(first, second) * players + Math.max(first, second))),
    what,
  ).toBe(true);
  if (2 * rounds.length <= players || name !== 'swiss') expect(isDistinct(byes), what).toBe(true);
  expect(real.length, what).toBe(format.matches(players, rounds.length));
  expect(
    matches.every(({ number }, index) => number === index + 1),
    what,
  ).toBe(true);
  expect(
    standings.reduce((sum, { Points }) => sum + Points, 0),
    what,
  ).toBe(matches.length);

  const shown = rounds.flatMap((round, index) =>
    round.map((match) => ({
      Round: index + 1,
      Players: [match.first, match.second === BYE ? null : match.second],
      Winner: matchWinnerOf(match, format.allowsDraws),
      Forfeited: [],
    })),
  );
  expect(byName(standings), what).toEqual(naiveTable(name, [...standings.keys()], shown));
  expect(
    standings.every(({ Rank }, index) => Rank <= index + 1),
    what,
  ).toBe(true);
}

describe.each(Object.keys(FORMATS))('%s', (name) => {
  it.each(Object.keys(GAMES))('is sound for 2 to 70 players in a game of %s', (game) => {
    for (const players of SMALL)
      expectSound(name, players, { game, battles: game === 'luck' ? 1 + (players % 3) : 1 });
  });

  it.each(name === 'round-robin' ? [255, 300] : [255, 1_025, 4_096])('is sound for %i players', (players) => {
    expectSound(name, players);
  });
});

describe('a Swiss', () => {
  it.each(Object.keys(GAMES))('pairs as many as 50 rounds, in a game of %s', (game) => {
    for (const players of [...SMALL.slice(0, 24), 51, 129])
      expectSound('swiss', players, { game, asked: 50 });
  });

  it('has as many rounds as asked, or else enough to find a winner', () => {
    const cases = [
      [2, null],
      [3, null],
      [4, 3],
      [3, 3],
      [8, null],
      [9, null],
      [30, 7],
      [4_096, null],
    ];
    expect(cases.map(([players, asked]) => play('swiss', players, { asked }).rounds.length)).toEqual([
      1, 2, 3, 3, 3, 4, 7, 12,
    ]);
  });

  it('ends early only when no round without a rematch exists', () => {
    for (const players of SMALL.slice(0, 10)) {
      const met = new Set(
        play('swiss', players, { asked: 50 })
          .rounds.flat()
          .flatMap(({ first, second }) => [`${first} ${second}`, `${second} ${first}`]),
      );
      const canPair = ([one, ...rest]) =>
        one === undefined ||
        rest.some(
          (other) =>
            (other === BYE || !met.has(`${one} ${other}`)) && canPair(rest.filter((seed) => seed !== other)),
        );
      expect(canPair([...Array(players).keys(), ...(players % 2 ? [BYE] : [])]), `${players} players`).toBe(
        false,
      );
    }
  });

  it('is won by the best of five, whoever gets the byes', () => {
    for (let best = 0; best < 5; best++) {
      const strength = (seed) => (seed === best ? 9 : -seed);
      GAMES.planted = ([one, other]) => (strength(one) > strength(other) ? 0 : 1);
      const { standings } = play('swiss', 5, { game: 'planted' });
      delete GAMES.planted;
      expect(standings[0]).toMatchObject({ Username: best, Rank: 1 });
    }
  });

  it.each([8, 100])('of %i starts with the upper half against the lower', (players) => {
    const [first] = play('swiss', players).rounds;
    expect(first.map(({ first, second }) => Math.abs(second - first))).toEqual(
      Array(players / 2).fill(players / 2),
    );
  });

  it.each([16, 64, 256])('of %i without draws pairs only equal points', (players) => {
    function eachRound(matches, { halfPoints }) {
      expect(matches.filter(({ first, second }) => halfPoints[first] !== halfPoints[second])).toEqual([]);
    }
    play('swiss', players, { game: 'skill', eachRound });
  });

  it('leaves no two couples that could swap into equal points', () => {
    function eachRound(matches, table) {
      const points = (seed) => table.halfPoints[seed];
      const uneven = matches.filter(
        ({ first, second }) => second !== BYE && points(first) !== points(second),
      );
      const fit = (one, other) => points(one) === points(other) && !haveMet(table, one, other);
      const swappable = uneven.filter((one) =>
        uneven.some((other) => one !== other && fit(one.first, other.first) && fit(one.second, other.second)),
      );
      expect(swappable).toEqual([]);
    }
    for (const players of [...SMALL, 500]) play('swiss', players, { eachRound });
  });

  it('gives the bye to the last in the table who has had none', () => {
    function eachRound(matches, table) {
      const last = linesOf(table, FORMATS.swiss).findLast(({ byes }) => byes === 0);
      expect(matches.at(-1)).toMatchObject({ first: last.contender, second: BYE });
    }
    for (const players of [11, 33, 69]) play('swiss', players, { eachRound });
  });
});

describe('a knockout', () => {
  const pairsOf = (round) =>
    round
      .map(({ first, second }) =>
        second === BYE ? `${first + 1}-bye` : [first + 1, second + 1].sort().join('-'),
      )
      .join(' ');

  it('has the standard bracket, with byes for the top seeds, and ranks by the round reached', () => {
    const { rounds, standings } = play('knockout', 8, { game: 'skill' });
    expect(rounds.map(pairsOf)).toEqual(['1-8 4-5 2-7 3-6', '1-4 2-3', '1-2']);
    expect(standings.map(({ Rank }) => Rank)).toEqual([1, 2, 3, 3, 5, 5, 5, 5]);
    expect(pairsOf(play('knockout', 6).rounds[0])).toBe('1-bye 4-5 2-bye 3-6');
  });

  it('gives a drawn match ten more battles, and then to the better seed', () => {
    const { rounds, standings } = play('knockout', 4, { game: 'draws', battles: 3 });
    expect(rounds.flat().map(battlesIn)).toEqual([13, 13, 13]);
    expect(standings.map(({ Username }) => Username)).toEqual([0, 1, 2, 3]);
  });

  it('ends a drawn match with the first further battle that is won', () => {
    const longer = play('knockout', 256, { battles: 2 })
      .rounds.flat()
      .filter((match) => battlesIn(match) > 2);
    expect(new Set(longer.map(({ firstWins, secondWins }) => Math.abs(firstWins - secondWins)))).toEqual(
      new Set([1]),
    );
  });
});

it.each(['swiss', 'knockout'])(
  'in a %s, the first seat goes to whoever has had it less, and is drawn between equals',
  (name) => {
    const had = Array(100).fill(0);
    let toBetterSeed = 0;
    for (const { first, second } of play(name, 100)
      .rounds.flat()
      .filter(({ second }) => second !== BYE)) {
      expect(had[first]).toBeLessThanOrEqual(had[second]);
      toBetterSeed += Number(had[first] + had[second] === 0 && first < second);
      had[first]++;
    }
    expect(toBetterSeed).toBeGreaterThan(10);
    expect(toBetterSeed).toBeLessThan(40);
  },
);

it("in a round robin, a player's counts of the two seats differ by one at most", () => {
  for (const players of SMALL) {
    const lead = Array(players).fill(0);
    for (const { first, second } of play('round-robin', players).rounds.flat()) {
      lead[first]++;
      lead[second]--;
    }
    expect(Math.max(...lead.map(Math.abs)), `${players} players`).toBe(1 - (players % 2));
  }
});

it("a match's seats alternate, and each battle has a seed of its own", () => {
  const bouts = Array.from({ length: 200 }, (_, number) =>
    [0, 1, 2].map((draws) =>
      nextSetup({ ...newMatch(number, [0, 1]), draws }, { seed: 'a', formatVersion: 2 }),
    ),
  );
  expect(new Set(bouts.map((match) => match.map(({ seats }) => seats[0]).join('')))).toEqual(
    new Set(['010']),
  );
  expect(new Set(bouts.flat().map(({ seed }) => seed)).size).toBe(600);
});

// Stored tournaments are replayed with these. A change takes a new format version.
it.for([
  [1, 'round-robin', '9c42137ad9dc26b6'],
  [1, 'swiss', '886aa6cf46974047'],
  [1, 'knockout', '132607ea02cb5f1a'],
  [2, 'round-robin', 'a3295e4324aa57b2'],
  [2, 'swiss', '3fb1bc9c45afcd30'],
  [2, 'knockout', '16f7779d803c81a5'],
])('version %i of %s plays as it always has', ([formatVersion, name, digest]) => {
  const played = [7, 30, 101].map((players) => play(name, players, { battles: 2, asked: 15, formatVersion }));
  const text = JSON.stringify(played, (key, value) =>
    /^(forfeit|scored|\w*Score|Out|Seeding|Battles|WinRate|\w+Range|estimate)$/.test(key) ? undefined : value,
  );
  expect(createHash('sha256').update(text).digest('hex').slice(0, 16)).toBe(digest);
});
