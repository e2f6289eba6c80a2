import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HttpFault } from '../../src/server/http/faults.js';
import { bodyLength } from '../../src/server/http/head-checks.js';
import { DEFAULT_LIMITS } from '../../src/server/http/limits.js';
import { RequestReader } from '../../src/server/http/request-reader.js';
import { chunked, serve, until } from './harness.js';

const seed = 10001;

const text = fc.string({ unit: fc.constantFrom(...'az09%ü€🐉'), maxLength: 8 });

/** A valid request, as what it means and as its bytes. */
const request = fc
  .record({ name: text, value: text, parts: fc.array(text, { maxLength: 3 }) })
  .chain(({ name, value, parts }) =>
    fc.tuple(fc.constantFrom('\r\n', '\n'), fc.boolean(), fc.nat(2)).map(([eol, inChunks, blankLines]) => {
      const body = parts.join('');
      const chunks = parts.map((part) => part && `${Buffer.byteLength(part).toString(16)};x\r\n${part}\r\n`);
      const framing = inChunks ? 'Transfer-Encoding: chunked' : `Content-Length: ${Buffer.byteLength(body)}`;
      const payload = inChunks ? `${chunks.join('')}0\r\nT: t\r\n\r\n` : body;
      const lines = [`PUT /${name} HTTP/1.1`, 'Host: h', `A: ${value}`, framing, '', payload];
      return {
        meaning: {
          path: `/${name}`.replace(/[^ -~]+/g, (run) => encodeURIComponent(run).toLowerCase()),
          value: Buffer.from(value).toString('latin1'),
          body,
        },
        bytes: Buffer.from(eol.repeat(blankLines) + lines.join(eol)),
      };
    }),
  );
const pipeline = fc.array(request, { minLength: 1, maxLength: 3 });
const bytesOf = (requests) => Buffer.concat(requests.map(({ bytes }) => bytes));

/** Valid requests with a few bytes overwritten, which gets much further into the parser than noise does. */
const damaged = fc
  .tuple(
    pipeline,
    fc.array(fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(...Buffer.from('\r\n :;0f')), fc.nat(255))), {
      maxLength: 3,
    }),
  )
  .map(([requests, edits]) => {
    const bytes = bytesOf(requests);
    for (const [index, byte] of edits) bytes[index % bytes.length] = byte;
    return bytes;
  });
const pieceSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function readInPieces(bytes, sizes, limits = DEFAULT_LIMITS) {
  const reader = new RequestReader(limits);
  const read = [];
  function nextHead() {
    const head = reader.readHead();
    if (head) reader.expectBody(bodyLength(head), limits.bodyBytes);
    return head;
  }
  try {
    for (let start = 0, turn = 0; start < bytes.length; turn++) {
      const piece = bytes.subarray(start, start + sizes[turn % sizes.length]);
      start += piece.length;
      reader.push(piece);
      for (let head = reader.head ?? nextHead(); head; head = nextHead()) {
        const body = reader.readBody();
        if (!body) break;
        read.push({ path: head.path, value: head.headers.get('a'), body });
      }
    }
  } catch (error) {
    if (!(error instanceof HttpFault)) throw error;
    read.push({ fault: error.code });
  }
  // Bodies become text only now, to show that later input left them alone.
  return read.map((item) => (item.body ? { ...item, body: item.body.toString() } : item));
}

test('valid requests mean the same however they are cut', () => {
  const property = fc.property(pipeline, pieceSizes, (requests, sizes) => {
    const meanings = requests.map(({ meaning }) => meaning);
    expect(readInPieces(bytesOf(requests), sizes)).toEqual(meanings);
    expect(readInPieces(bytesOf(requests), [1])).toEqual(meanings);
  });
  fc.assert(property, { seed, numRuns: 500 });
});

test('damaged or oversized requests fail the same however they are cut', () => {
  const limits = fc
    .record({ headBytes: fc.integer({ min: 40, max: 160 }), targetBytes: fc.nat(60), bodyBytes: fc.nat(100) })
    .map((tight) => ({ ...DEFAULT_LIMITS, ...tight }));
  const property = fc.property(damaged, pieceSizes, limits, (bytes, sizes, limits) => {
    const whole = readInPieces(bytes, [bytes.length], limits);
    expect(readInPieces(bytes, sizes, limits)).toEqual(whole);
    expect(readInPieces(bytes, [1], limits)).toEqual(whole);
  });
  fc.assert(property, { seed, numRuns: 2000 });
});

test('a request cut in two at every byte is served over a socket', async () => {
  const { open } = await serve();
  const peer = await open();
  const bytes = Buffer.from(chunked('4\r\n🐉\r\n0\r\n\r\n'));
  for (let cut = 1; cut < bytes.length; cut++) {
    // The answer to the request in front shows that the server has read up to the cut.
    await peer.send(Buffer.concat([bytes, bytes.subarray(0, cut)]));
    await peer.answers(2 * cut - 1);
    await peer.send(bytes.subarray(cut));
  }
  expect((await peer.finish()).map(({ echo }) => echo?.body)).toEqual(
    Array(2 * (bytes.length - 1)).fill('🐉'),
  );
});

test('any bytes end in an answer and a close, and never in a bug', async () => {
  const { server, exchange, errors } = await serve();
  const property = fc.asyncProperty(fc.oneof(damaged, fc.uint8Array().map(Buffer.from)), async (bytes) => {
    const answers = await exchange(bytes);
    expect(answers.length > 0).toBe(!/^(\r?\n)*$/.test(bytes.toString('latin1')));
    expect(errors).toEqual([]);
  });
  await fc.assert(property, { seed, numRuns: 300 });
  await until(() => server.connections === 0);
});
