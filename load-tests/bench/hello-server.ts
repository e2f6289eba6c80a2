/** The same small JSON answer from one of three HTTP layers, named by the first argument. */
import { createServer } from 'node:http';
import Fastify from 'fastify';
import { HttpServer } from '../../dist/server/http/server.js';

const type = 'application/json; charset=utf-8';
const body = '{"Status":"ok"}';
const host = '127.0.0.1';

const LAYERS = {
  // It answers through a promise, as every route of ours does.
  mtcg: () =>
    new HttpServer({
      handle: async () => ({ status: 200, type, body }),
      refuse: () => ({ status: 400 }),
      onError: console.error,
      maxConnections: 1_000,
    }).listen(0, [host]),

  'node:http': () =>
    new Promise((resolve) => {
      const server = createServer((_request, response) => {
        response.writeHead(200, { 'Content-Type': type, 'Content-Length': body.length }).end(body);
      }).listen(0, host, () => resolve(server.address().port));
    }),

  async fastify() {
    const app = Fastify().get('/', (_request, reply) => void reply.type(type).send(body));
    return new URL(await app.listen({ host, port: 0 })).port;
  },
};

console.error(`listening on http://${host}:${await LAYERS[process.argv[2]]()} with ${process.argv[2]}`);
