import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** What marks a step on the wire: a stored column among its values, and never a statement's wording. */
export const STEPS = {
  storeBattles: '"first_elo_after":',
  shareTicket: '"opponent_id":',
  storeRounds: '"first_wins":',
  storeMoves: '"expected":',
  begin: 'begin\0',
  commit: 'commit\0',
};

/** A TCP proxy in front of the PostgreSQL at `databaseUrl`, to cut, hang or hold its traffic. */
export async function startProxy(databaseUrl) {
  const target = new URL(databaseUrl);
  const links = new Set();
  let mode = 'up';
  let trap;

  function accept(client) {
    if (mode === 'down') return void client.destroy();
    const database = connect({ port: Number(target.port), host: target.hostname, noDelay: true });
    const link = { client, database, stepsSeen: 0, isHeld: false, onAnswer: undefined };
    links.add(link);
    client.on('data', (chunk) => springs(link, chunk) || database.write(chunk));
    database.on('data', (chunk) => (link.onAnswer ? link.onAnswer(chunk) : client.write(chunk)));
    // What is held stays on its way, as it would in a network.
    client.on('error', () => {}).on('close', () => link.isHeld || database.end());
    database.on('error', () => {}).on('close', () => links.delete(link) && client.end());
    if (mode === 'hanging') for (const socket of [client, database]) socket.pause();
  }

  function springs(link, chunk) {
    if (!trap || !chunk.includes(trap.steps[link.stepsSeen])) return link.isHeld;
    if (++link.stepsSeen < trap.steps.length) return false;
    link.isHeld = true;
    trap.resolve(heldMessage(link, chunk));
    trap = undefined;
    return true;
  }

  const sockets = () => [...links].flatMap(({ client, database }) => [client, database]);
  function cutAll() {
    for (const socket of sockets()) socket.destroy();
  }

  const server = createServer({ noDelay: true }, accept).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: databaseUrl.replace(`:${target.port}/`, `:${server.address().port}/`),
    cutAll,
    down() {
      mode = 'down';
      cutAll();
    },
    hang() {
      mode = 'hanging';
      for (const socket of sockets()) socket.pause();
    },
    up() {
      mode = 'up';
      for (const socket of sockets()) socket.resume();
    },
    /** Holds the message with the last of `steps`, on a connection that has sent the others before it. */
    holdAt(...steps) {
      for (const link of links) link.stepsSeen = 0;
      return new Promise((resolve) => {
        trap = { steps, resolve };
      });
    },
    /** Cuts a commit's first try, which is one statement, and holds `steps` of the transaction that follows. */
    async holdSecondTryAt(...steps) {
      const first = await this.holdAt(STEPS.storeBattles);
      const holding = this.holdAt(...steps);
      first.cut();
      return holding;
    },
    close() {
      server.close();
      cutAll();
    },
  };
}

function heldMessage(link, chunk) {
  const { client, database } = link;
  function cut() {
    client.destroy();
    database.destroy();
  }
  return {
    cut,
    /** The sender loses its connection, and the message can still be delivered. */
    cutSender: () => client.destroy(),
    pass() {
      link.isHeld = false;
      database.write(chunk);
    },
    /** PostgreSQL gets the message. Resolves once it has answered, with a function that lets the answer through. */
    async holdAnswer() {
      const parts = [];
      await new Promise((resolve) => {
        link.onAnswer = (part) => resolve(parts.push(part));
        database.write(chunk);
      });
      return () => {
        link.onAnswer = undefined;
        link.isHeld = false;
        client.write(Buffer.concat(parts));
      };
    },
    /** PostgreSQL gets the message, and the connection is cut in place of its answer. */
    async loseAnswer() {
      await this.holdAnswer();
      cut();
    },
  };
}
