import { expect, test } from 'vitest';
import crypt from '../../examples/plugin/index.js';
import { replay } from '../../src/battles/replay.js';
import { BUILT_IN_GAMES } from '../../src/games/built-in.js';
import { GameVersions, readPlugin } from '../../src/games/game-versions.js';
import { recordSchemaOf } from '../../src/games/record.js';
import { savedRecord } from './records/index.js';

const WITH_CRYPT = new GameVersions([await readPlugin(crypt)]).games;

function replayEdited(name, edit, games = BUILT_IN_GAMES) {
  const record = savedRecord(name);
  edit(record);
  return replay(record, games);
}

const set = (target, changes) => Object.assign(target, changes);
const rival = (name) => (name === 'red' ? 'blue' : 'red');

test.each(['mtcg', 'war', 'crypt'])('the saved %s record replays, and fits the schema', (name) => {
  const record = savedRecord(name);
  expect(replay(record, WITH_CRYPT).mismatch).toBeUndefined();
  const Rounds = WITH_CRYPT.current(record.Game).play(record.Players, record.Seed).rounds();
  expect(recordSchemaOf(BUILT_IN_GAMES).parse({ ...record, Rounds })).toEqual({ ...record, Rounds });
});

const FORGERIES = [
  ['another winner', (record) => set(record, { Winner: rival(record.Winner) }), /^Winner is/],
  ['a draw', (record) => set(record, { Winner: null }), /^Winner is null/],
  ['another seed', (record) => set(record, { Seed: 'bad' }), /^Rounds\[0\]/],
  [
    "another round's winner",
    ({ Rounds }) => set(Rounds[1], { Winner: rival(Rounds[1].Winner) }),
    /^Rounds\[1\]\.Winner/,
  ],
  ['a round less', ({ Rounds }) => Rounds.pop(), /is missing in the record/],
  ['a round more', ({ Rounds }) => Rounds.push(Rounds[0]), /^Rounds\.length/],
  ['another Elo', ({ Players }) => Players[0].EloAfter++, /^Players\[0\]\.EloAfter/],
  ['another winner and no rounds', (record) => set(record, { Winner: null, Rounds: null }), /^Winner/],
];

test.each(['mtcg', 'war'].flatMap((game) => FORGERIES.map((row) => [game, ...row])))(
  'a record of %s with %s fails',
  (game, _title, edit, mismatch) => {
    expect(replayEdited(game, edit).mismatch).toMatch(mismatch);
  },
);

test.each([
  ['mtcg', /FinalDamage/, ({ Rounds }) => Rounds[0].Cards[0].FinalDamage++],
  ['mtcg', /Code/, ({ Rounds }) => set(Rounds.flatMap((round) => round.Reasons)[0], { Code: 'luck' })],
  ['mtcg', /Damage/, ({ Players }) => Players[0].Deck.map((card) => card.Damage++)],
  ['mtcg', /FinalDamage/, ({ Players }) => set(Players[0], { Boost: null })],
  ['war', /Rank/, ({ Rounds }) => Rounds[0].Cards[0][0].Rank++],
  ['crypt', /Plugins/, (record) => set(record, { Plugins: [] })],
])('an edited record of %s fails at %s', (name, mismatch, edit) => {
  expect(replayEdited(name, edit, WITH_CRYPT).mismatch).toMatch(mismatch);
});

test('the wording of reasons and the order of keys do not matter', () => {
  const reworded = JSON.parse(JSON.stringify(savedRecord('mtcg')), (key, value) => {
    if (key === 'Text') return 'in other words';
    return value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  });
  expect(replay(reworded, BUILT_IN_GAMES).mismatch).toBeUndefined();
});

test.each([
  ['version 2 of the mtcg rules', (record) => set(record, { RulesVersion: 2 })],
  ['"chess" is not one of', (record) => set(record, { Game: 'chess' })],
  ['version 1.0.0 is loaded', ({ Plugins }) => set(Plugins[0], { Version: '2.0.0' })],
  ['load it with --plugin', ({ Plugins }) => set(Plugins[0], { Name: 'swamp' })],
  ['4 cards, not 3', ({ Players }) => Players[0].Deck.pop()],
  ['Players[0].Deck[0].Damage', ({ Players }) => set(Players[0].Deck[0], { Damage: -1 })],
  ['line break', ({ Players }) => set(Players[0], { Username: 'red\nblue wins' })],
])('a record that cannot be played says: %s', (message, edit) => {
  expect(() => replayEdited('crypt', edit, WITH_CRYPT)).toThrow(message);
});
