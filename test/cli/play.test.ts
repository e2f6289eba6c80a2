import { describe, expect, it } from 'vitest';
import { BLOTTO, DILEMMA, EVEN_PLAN, gamePlugin, STEEP_PLAN } from '../support/plugins.js';
import { mtcg } from '../support/processes.js';
import { complaintOf, succeeds } from './outcomes.js';

const [even, steep] = [EVEN_PLAN, STEEP_PLAN].map((plan) => JSON.stringify(plan));
const always = (move) => JSON.stringify({ First: move, CC: move, CD: move, DC: move, DD: move });

describe.concurrent('mtcg play', () => {
  it('splits an equal castle, and gives the game to more points', async () => {
    expect(await succeeds(['play', 'blotto', even, steep, '--plugin', BLOTTO])).toMatch(
      /\(10:45\)\n\nblue wins\.\n$/,
    );
    expect(await succeeds(['play', 'blotto', even, even, '--plugin', BLOTTO])).toMatch(
      /\(27\.5:27\.5\)\n\nDraw\.\n$/,
    );
  });

  it('gives the same battle for the same seed only', async () => {
    const play = (seed) =>
      succeeds(['play', 'dilemma', always('D'), always('C'), '--plugin', DILEMMA, '--seed', seed]);
    const [log, again, other] = await Promise.all(['a', 'a', 'b'].map(play));
    expect(log).toMatch(/ 50\. Moves: .*\n\nred wins\.\n$/);
    expect(again).toBe(log);
    expect(other).not.toBe(log);
  });

  it('reads a word as a string, and plays the built-in games too', async () => {
    expect(await succeeds(['play', 'any', 'rock', '12', '--plugin', gamePlugin({ any: '' })])).toContain(
      'red: "rock"\nblue: 12\n',
    );
    expect(await succeeds(['play', 'war'])).toContain('red vs blue');
    const four = (card) => Array(4).fill(card).join();
    expect(await succeeds(['play', 'mtcg', four('Ork:1'), four('Troll:9'), '--seed', '1'])).toContain(
      'blue wins after',
    );
  });

  it('lets the computer bring the second entry, and warns of likely slips', async () => {
    expect(await succeeds(['play', 'blotto', even, '--plugin', BLOTTO])).toContain('Castle 10: 10 against ');
    const sloppy = gamePlugin({
      sloppy: "entry: { type: 'integer', examples: ['one'] }, computerEntyr() {}",
    });
    const { code, stderr } = await mtcg(['play', 'sloppy', '1', '2', '--plugin', sloppy]);
    expect(code).toBe(0);
    expect(stderr).toMatch(
      /^warning: "computerEntyr" is none of .*\nwarning: The schema's example is refused: Entry must be integer/,
    );
  });

  it.for([
    [['chess'], 'is not one of mtcg, war, connect4, blotto'],
    [['blotto'], 'takes two entries'],
    [['blotto', '[1,', '2]', even], 'single quotes'],
    [['war', '1', '2'], 'takes no entries'],
    [['blotto', even, '[1,'], 'The second entry ends too early'],
    [['blotto', even, '9007199254740993'], '64 bits cannot keep'],
    [['blotto', even.replace('10', '9'), even], 'The first entry is refused: Send exactly 100'],
  ])('refuses %s', async ([args, reason]) => {
    expect(await complaintOf(['play', ...args, '--plugin', BLOTTO])).toContain(reason);
  });
});
