import { readdirSync } from 'node:fs';
import { packageFile } from '../../src/lib/package-file.js';
import type { Connection } from '../support/connection.js';
import { nameOf } from './fill.js';
import { type Flood, repeating, request, tokenOf } from './flood.js';
import { ADMIN } from './organiser.js';

const BOT = 'export default ({ moves, roll }) => moves[roll(moves.length)];';
const FIRST_MOVER = 7;
const UPLOADERS = Array.from({ length: 50 }, (_, index) => tokenOf(100 + index));

const KNOWN_NAMES = ['Username', ...Array.from({ length: 1_000 }, (_, index) => nameOf(index + 1))];
const SITE_SCRIPT = readdirSync(packageFile('dist/site')).find((name) => name.endsWith('.js'));

const TOURNAMENTS = {
  large: { players: 990, settings: { Format: 'swiss' } },
  long: { players: 2, settings: { Format: 'knockout', Game: 'war', Battles: 99 } },
  open: { players: 0, settings: { Format: 'swiss' } },
  live: {
    players: 2,
    settings: { Format: 'knockout', Game: 'connect4', Clock: { Seconds: 3_600, Increment: 0 } },
  },
  played: { players: 2, settings: { Format: 'knockout', Game: 'connect4', Bots: 'required' } },
  tries: { players: 0, settings: { Format: 'swiss', Game: 'connect4' } },
  bots: { players: 0, settings: { Format: 'swiss', Game: 'connect4', BotClock: { Seconds: 0.1 } } },
  ladder: { players: 0, settings: { Format: 'swiss', Game: 'war', Ladder: true } },
};

/** The first flood that needs a tournament makes it, and starts it if it has players. Gives its path. */
async function tournament(connection: Connection, Id: keyof typeof TOURNAMENTS): Promise<string> {
  const { players, settings } = TOURNAMENTS[Id];
  const path = `/tournaments/${Id}`;
  const post = (path: string, body?: unknown) =>
    connection.send({ method: 'POST', path, token: ADMIN, body });
  await post('/users', { Username: 'admin', Password: 'for the floods' });
  const { status } = await post('/tournaments', { Id, Name: Id, ...settings });
  if (status !== 201 || players === 0) return path;
  for (let index = 0; index < players; index++)
    await connection.json({
      method: 'PUT',
      token: tokenOf(FIRST_MOVER + index),
      ...(Id === 'played' ? { path: `${path}/bot`, body: Buffer.from(BOT) } : { path: `${path}/entry` }),
    });
  await post(`${path}/start`);
  if (Id !== 'live') await connection.json({ path: `${path}?wait=600` });
  return path;
}

/** Reads of a tournament, without a token. */
function watching(id: keyof typeof TOURNAMENTS, part: string, connections = 200): Flood {
  return {
    status: 200,
    prepare: async (connection) => [
      { connections, request: request(`GET ${await tournament(connection, id)}/${part}`) },
    ],
  };
}

/** Fifty players each send these to a tournament, on four connections in all. `{path}` stands for its path. */
function sending(status: number, id: keyof typeof TOURNAMENTS, lines: string[], body = ''): Flood {
  return {
    status,
    async prepare(connection) {
      const path = await tournament(connection, id);
      return UPLOADERS.flatMap((token) =>
        lines.map((line) => ({
          connections: 4 / lines.length,
          request: request(line.replace('{path}', path), { token, body }),
        })),
      );
    },
  };
}

/** Calls by the admin. `{id}` stands for the id of a finished battle with moves. */
function asAdmin(status: number, line: string, body = '', connections = 200, token = ADMIN): Flood {
  return {
    status,
    async prepare(connection) {
      const [, named = 'open'] = /\/tournaments\/(\w+)/.exec(line) ?? [];
      await tournament(connection, named as keyof typeof TOURNAMENTS);
      const [{ BattleIds }] = await connection.json({
        path: `${await tournament(connection, 'played')}/matches`,
      });
      return [{ connections, request: request(line.replace('{id}', BattleIds[0]), { token, body }) }];
    },
  };
}

/** The same by the owner of a bot in that battle. */
const asOwner = (line: string, connections: number) =>
  asAdmin(200, line, '', connections, tokenOf(FIRST_MOVER));

/** Calls by the player who is to make the first move of a running battle. `{id}` stands for its id. */
function moving(status: number, connections: number, line: string, body = ''): Flood {
  return {
    status,
    async prepare(connection) {
      await tournament(connection, 'live');
      for (const token of [FIRST_MOVER, FIRST_MOVER + 1, FIRST_MOVER].map(tokenOf)) {
        const [turn] = await connection.json({ path: '/turns?wait=1', token });
        if (turn)
          return [{ connections, request: request(line.replace('{id}', turn.Battle), { token, body }) }];
      }
      throw new Error('The battle with moves has not begun.');
    },
  };
}

export const CONTEST_FLOODS = {
  standings: watching('large', 'standings?limit=1000&format=plain'),
  sheets: watching('large', 'standings?format=csv'),
  matches: watching('large', 'matches?limit=1000&format=plain'),
  'own-matches': watching('large', `matches?player=player${FIRST_MOVER}`),
  records: watching('large', 'record'),
  'match-logs': watching('long', 'matches/1?format=json'),
  'tournament-polls': watching('open', '?wait=0.01', 1_000),
  turns: moving(200, 200, 'GET /turns'),
  'turn-polls': moving(200, 1_000, 'GET /battles/{id}/turn?after=1&wait=0.01'),
  'illegal-moves': moving(400, 200, 'POST /battles/{id}/moves', '{"Number":1,"Move":99}'),
  'stale-moves': moving(409, 200, 'POST /battles/{id}/moves', '{"Number":9,"Move":1}'),
  bots: sending(200, 'bots', ['PUT {path}/bot'], BOT),
  'looping-bots': sending(400, 'bots', ['PUT {path}/bot'], `for (;;); ${BOT}`),
  tries: sending(200, 'tries', ['PUT {path}/try/bot.js'], BOT),
  submissions: sending(200, 'bots', ['GET {path}/submissions']),
  outputs: asOwner('GET /battles/{id}/output', 12),
  'submitted-files': asOwner('GET /tournaments/played/submissions/1', 200),
  references: asAdmin(200, 'PUT /tournaments/tries/references/pass.js', BOT, 12),
  grades: asAdmin(200, 'GET /tournaments/large/grades?format=csv'),
  sources: asAdmin(200, 'GET /tournaments/played/sources'),
  'live-battles': repeating(200, 200, request('GET /live')),
  'matches-of-battles': asAdmin(200, 'GET /battles/{id}/match'),
  'ladder-entries': sending(200, 'ladder', ['PUT {path}/entry', 'DELETE {path}/entry']),
  'rank-polls': sending(200, 'ladder', ['PUT {path}/entry', 'GET {path}/entry?wait=1']),
  'earlier-turns': asAdmin(200, 'GET /battles/{id}/turn?number=7'),
  resignations: asAdmin(403, 'POST /battles/{id}/resign'),
  voidings: asAdmin(409, 'DELETE /battles/{id}'),
  settings: asAdmin(200, 'PUT /tournaments/open', '{"Name":"Another"}'),
  rosters: asAdmin(201, 'POST /roster', KNOWN_NAMES.join('\n')),
  'user-sheets': asAdmin(200, 'GET /users?format=csv'),
  'score-sheets': asAdmin(200, 'GET /scoreboard?format=csv'),
  'match-sheets': watching('large', 'matches?format=csv'),
  'site-files': repeating(200, 200, request(`GET /site/${SITE_SCRIPT}`)),
  site: repeating(200, 200, request('GET /', { headers: 'Accept: text/html,application/xhtml+xml\r\n' })),
} satisfies Record<string, Flood>;
