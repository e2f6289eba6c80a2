import { readFileSync } from 'node:fs';
import { packageFile } from '../../src/lib/package-file.js';
import { startBot, watched } from '../../src/workers/sandbox/bot.js';

export const example = (name) => readFileSync(packageFile(`examples/bots/${name}.js`), 'utf8');

export function turnAt(Columns, seat) {
  const moves = [1, 2, 3, 4, 5, 6, 7].filter((move) => Columns[move - 1].length < 6);
  return { view: JSON.stringify({ Columns }), moves: JSON.stringify(moves), seat };
}

function endsInFour(columns, column, seat) {
  const row = columns[column].length - 1;
  const holdsFour = (right, up) =>
    [-3, -2, -1, 0, 1, 2, 3]
      .map((i) => (columns[column + i * right]?.[row + i * up] === seat ? 'x' : '.'))
      .join('')
      .includes('xxxx');
  return holdsFour(1, 0) || holdsFour(0, 1) || holdsFour(1, 1) || holdsFour(1, -1);
}

/** A whole battle of two sources. Throws on a fault or an illegal move. */
export async function battle(sources, dice) {
  const bots = [await startBot(sources[0], `${dice} 0`), await startBot(sources[1], `${dice} 1`)];
  const columns = Array.from({ length: 7 }, () => []);
  const moves = [];
  let winner = null;
  const strike = watched(() => {
    const seat = moves.length % 2;
    const answer = bots[seat].move(turnAt(columns, seat));
    if (!(columns[answer.move - 1]?.length < 6)) throw new Error(JSON.stringify(answer));
    moves.push(answer.move);
    columns[answer.move - 1].push(seat);
    if (endsInFour(columns, answer.move - 1, seat)) winner = seat;
    return winner === null && moves.length < 42;
  });
  if (strike) throw new Error(JSON.stringify(strike));
  for (const bot of bots) bot.close();
  return { winner, moves, outputs: bots.map((bot) => bot.output) };
}
