// boardgame.io with the rules of `race`, and with the settings that make it fastest. It uses DATABASE_URL if that is set.
import { createRequire } from 'node:module';
import plugin from '../../support/race-plugin.js';

// Its entry points are folders, which `import` cannot load.
const require = createRequire(import.meta.url);
const { Server } = require('boardgame.io/server');
const { INVALID_MOVE } = require('boardgame.io/core');
const { PostgresStore } = require('bgio-postgres');

const rules = plugin.games.find(({ name }) => name === 'race');
const race = {
  name: rules.name,
  setup: rules.start,
  moves: {
    add: ({ G }, move) => (rules.moves(G).includes(move) ? rules.apply({ state: G, move }) : INVALID_MOVE),
  },
  turn: { minMoves: 1, maxMoves: 1 },
  endIf: ({ G }) => (rules.turn(G) === null ? { winner: String(rules.winner(G)) } : undefined),
  disableUndo: true,
};

const { DATABASE_URL } = process.env;
// As many connections as mtcg has, and all the time that a request needs to get one.
const options = { logging: false, pool: { max: 10, acquire: 600_000 } };
const db = DATABASE_URL ? new PostgresStore(DATABASE_URL, options) : undefined;
// `port` goes to Node's `listen` as it is.
const { appServer } = await Server({ games: [race], db, origins: false }).run({
  port: { host: '127.0.0.1', port: 0 },
});
console.error(`listening on http://127.0.0.1:${appServer.address().port} now`);
