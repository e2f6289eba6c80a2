/**
 * The usual Node server, to measure ours against: fastify, named statements, the battle played inline and
 * one transaction a battle. The schema, engine, ratings and log are ours. With `--lean` it makes do with
 * one statement a request and one a battle.
 */
import { randomUUID } from 'node:crypto';
import Fastify from 'fastify';
import { v7 as timeOrderedUuid } from 'uuid';
import { cardGame } from '../../../dist/games/mtcg/index.js';
import { closingLines } from '../../../dist/games/record.js';
import * as store from './store.js';

const CARD_GAME = cardGame();

const lean = process.argv.includes('--lean');
const app = Fastify({ logger: { level: 'warn' } });
const waiting = [];

function refusal(statusCode: number, code: string) {
  return Object.assign(new Error(code), { statusCode, code });
}

async function authenticate(request, find) {
  const name = /^(?:Basic|Bearer) (.+)-mtcgToken$/.exec(request.headers.authorization ?? '')?.[1];
  const [player] = name ? await find(store.pool, [name.toLowerCase()]) : [];
  if (!player) throw refusal(401, 'invalid_token');
  return player;
}

async function fight(players) {
  const [id, seed] = [timeOrderedUuid(), randomUUID().replaceAll('-', '')];
  const outcome = CARD_GAME.play(
    players.map(({ username, deck }) => ({ Username: username, Deck: deck, Boost: null })),
    seed,
  );
  const commit = lean ? store.commitInOneStatement : store.commitInTransaction;
  const { before, after } = await commit({ id, seed, outcome, players });
  const Players = players.map(({ username }, side) => ({
    Username: username,
    EloBefore: before[side].elo,
    EloAfter: after[side].elo,
  }));
  return { id, log: outcome.log() + closingLines({ Id: id, Players }) };
}

function meet(player, response, waitMs: number) {
  // Whoever waits is one and the same player, or two of them would have met.
  if (waiting.length > 0 && waiting[0].player.id !== player.id) {
    const rival = waiting.shift();
    clearTimeout(rival.timer);
    rival.response.off('close', rival.leave);
    const battle = fight([rival.player, player]);
    rival.resolve(battle);
    return battle;
  }
  return new Promise((resolve, reject) => {
    const leave = () => {
      clearTimeout(ticket.timer);
      response.off('close', leave);
      waiting.splice(waiting.indexOf(ticket), 1);
      reject(refusal(409, 'no_opponent'));
    };
    const ticket = { player, response, resolve, leave, timer: setTimeout(leave, waitMs) };
    response.on('close', leave);
    waiting.push(ticket);
  });
}

const querystring = {
  type: 'object',
  properties: { wait: { type: 'number', minimum: 0, maximum: 600, default: 55 } },
};

app.post('/battles', { schema: { querystring } }, async (request, reply) => {
  const player = await authenticate(request, lean ? store.findContender : store.findPlayer);
  if (!lean) player.deck = await store.readDeck(store.pool, [player.id]);
  if (player.deck?.length !== 4) throw refusal(409, 'no_deck');
  const { id, log } = await meet(player, reply.raw, request.query.wait * 1000);
  reply.header('Content-Location', `/battles/${id}`);
  return log;
});

const text = { type: 'string' };
const card = {
  type: 'object',
  properties: {
    ...{
      Id: text,
      Name: text,
      Damage: { type: 'number' },
      Type: text,
      Element: text,
      Species: text,
      Description: text,
    },
    ...{ InDeck: { type: 'boolean' }, Deal: { type: 'string', nullable: true } },
  },
};

app.get('/cards', { schema: { response: { 200: { type: 'array', items: card } } } }, async (request) => {
  const player = await authenticate(request, store.findPlayer);
  return store.readStack(store.pool, [player.id]);
});

app.get('/health', async () => ({ Status: 'ok', Waiting: waiting.length }));

console.error(
  `listening on ${await app.listen({ host: '127.0.0.1', port: 0, backlog: 4096 })} as the baseline`,
);
