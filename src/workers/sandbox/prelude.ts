import { MAX_MOVE_BYTES, MAX_OUTPUT_BYTES, TICKS_A_MOVE } from './limits.js';

/** Comes before the name of a fault, where the JSON of a move would be. */
export const FAULT_MARK = '!';

/**
 * Our side within the sandbox: a function that runs before any bot, and gives what the host calls. `print`
 * is the only way out, and the host keeps `gauge.ticks` at the fuel that is left.
 *
 * A bot may replace any global or prototype. So whatever bounds a text on its way out is taken hold of first.
 */
export const PRELUDE = `(print, gauge) => {
  'use strict';
  const { parse, stringify } = JSON;
  const { floor } = Math;
  const { isFinite, isSafeInteger } = Number;
  const { Error, RangeError, String } = globalThis;
  const slice = Function.prototype.call.bind(String.prototype.slice);

  // These show the time, the time zone, or when garbage is collected.
  for (const name of ['Date', 'WeakRef', 'FinalizationRegistry', 'SharedArrayBuffer', 'Atomics'])
    delete globalThis[name];

  // The generator is sfc32.
  let a, b, c, counter;
  function word() {
    const sum = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return sum;
  }
  const random = () => ((word() >>> 5) * 2 ** 26 + (word() >>> 6)) / 2 ** 53;
  Math.random = random;
  function roll(sides) {
    if (!isSafeInteger(sides) || sides < 1) throw new RangeError('roll(n) needs a whole number from 1 up');
    return floor(random() * sides);
  }
  const fuel = () => gauge.ticks / ${TICKS_A_MOVE};

  // A search that copies its state through JSON would run out of time before fuel, so each character costs some.
  function charged(text) {
    if (typeof text === 'string') for (let left = text.length; left > 0; left -= 2);
    return text;
  }
  JSON.parse = (text, reviver) => parse(charged(text), reviver);
  JSON.stringify = (value, replacer, space) => charged(stringify(value, replacer, space));

  function show(value) {
    if (typeof value !== 'object' || value instanceof Error) return String(value);
    try {
      return stringify(value);
    } catch {
      return String(value);
    }
  }
  let room = ${MAX_OUTPUT_BYTES};
  function log(...values) {
    if (room <= 0) return;
    let line = '';
    for (let i = 0; i < values.length; i++) line += (i > 0 ? ' ' : '') + show(values[i]);
    line = slice(line + '\\n', 0, room);
    room -= line.length;
    // Quoted, since a NUL would end the text.
    print(stringify(line));
  }
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };

  function serialise(move) {
    if (move === undefined) return '${FAULT_MARK}noMove';
    if (typeof move?.then === 'function') return '${FAULT_MARK}promise';
    let fault;
    let values = 0;
    // Each value takes a byte at least, so an endless one is found out early.
    function check(_key, value) {
      const type = typeof value;
      if (++values > ${MAX_MOVE_BYTES}) fault = 'largeMove';
      if (type === 'function' || type === 'symbol' || type === 'bigint') fault = 'notJson';
      if (type === 'number' && !isFinite(value)) fault = 'notJson';
      if (fault) throw fault;
      return value;
    }
    try {
      const text = stringify(move, check);
      if (text === undefined) return '${FAULT_MARK}notJson';
      return text.length > ${MAX_MOVE_BYTES} ? '${FAULT_MARK}largeMove' : text;
    } catch (error) {
      if (error?.message === 'circular reference') fault = 'notJson';
      if (fault) return '${FAULT_MARK}' + fault;
      throw error;
    }
  }

  let move;
  return {
    seed(words) {
      [a, b, c, counter] = parse(words);
    },
    adopt(exports) {
      move = exports.default;
      return typeof move === 'function' ? '' : '${FAULT_MARK}noExport';
    },
    play: (view, moves, seat) => serialise(move({ view: parse(view), moves: parse(moves), seat, roll, fuel })),
    describe(error) {
      const quote = (text) => stringify(slice(String(text), 0, 2000));
      return '[' + quote(show(error)) + ',' + quote(error?.stack) + ']';
    },
  };
}`;
