// Runs inside the sandbox, and turns the host's requests into calls of a JavaScript bot. See interpreter.ts.
// The file is one expression. `host()` draws dice, `host(text)` prints, and `host(source, true)` evaluates the bot's module.
(host) => {
  const MAX_MOVE_LENGTH = 4096;
  const { parse, stringify } = JSON;
  const now = performance.now.bind(performance);

  // The generator is sfc32.
  let a, b, c, counter;
  function word() {
    if (a === undefined) {
      const digits = host();
      [a, b, c, counter] = [0, 8, 16, 24].map((start) => `0x${digits.slice(start, start + 8)}` | 0);
    }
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
    if (!Number.isSafeInteger(sides) || sides < 1)
      throw new RangeError('roll(n) needs a whole number from 1 up');
    return Math.floor(random() * sides);
  }

  function show(value, outer = []) {
    if (typeof value === 'string') return outer.length > 0 ? stringify(value) : value;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'function') return `[Function ${value.name}]`;
    if (typeof value !== 'object' || [Error, RegExp, Date].some((type) => value instanceof type))
      return String(value);
    if (value === null) return 'null';
    if (outer.includes(value)) return '[Circular]';
    const inner = (part) => show(part, [...outer, value]);
    if (value instanceof Map)
      return `Map { ${Array.from(value, (pair) => pair.map(inner).join(' => ')).join(', ')} }`;
    if (value instanceof Set) return `Set { ${Array.from(value, inner).join(', ')} }`;
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, inner).join(', ')}]`;
    const members = Object.entries(value).map(([key, part]) => `${key}: ${inner(part)}`);
    return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
  }

  const log = (...values) => void host(`${values.map((value) => show(value)).join(' ')}\n`);
  const [counts, starts] = [new Map(), new Map()];
  const logTime = (label = 'default') => log(`${label}: ${(now() - starts.get(label)).toFixed(3)} ms`);
  globalThis.console = {
    assert: (holds, ...values) => (holds ? undefined : log('Assertion failed', ...values)),
    count: (label = 'default') =>
      log(`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`),
    countReset: (label = 'default') => void counts.delete(label),
    table: (rows) => (Array.isArray(rows) ? rows : [rows]).forEach((row) => void log(row)),
    time: (label = 'default') => void starts.set(label, now()),
    timeEnd: logTime,
    timeLog: logTime,
    groupEnd() {},
    clear() {},
  };
  for (const name of ['log', 'info', 'warn', 'error', 'debug', 'dir', 'trace', 'group', 'groupCollapsed'])
    console[name] = log;

  // Timers ring only while a move waits for a promise. Waiting for one spends the bot's time.
  const timers = new Map();
  let lastTimer = 0;
  globalThis.setTimeout = (ring, delayMs, ...values) => {
    timers.set(++lastTimer, { atMs: now() + (Number(delayMs) || 0), ring: () => ring(...values) });
    return lastTimer;
  };
  globalThis.clearTimeout = (id) => void timers.delete(id);
  function ringNextTimer() {
    const [id, { atMs, ring }] = [...timers].reduce((first, next) =>
      next[1].atMs < first[1].atMs ? next : first,
    );
    timers.delete(id);
    while (now() < atMs);
    ring();
  }

  const fault = (kind, detail, line = null) => `!${stringify([kind, detail, line])}`;
  const lineOf = (error) => Number(/[ (]bot\.js:(\d+)/.exec(error?.stack)?.[1]) || null;
  const threw = (error) => fault('threw', show(error).slice(0, 500), lineOf(error));

  function serialise(move) {
    if (move === undefined) return fault('noMove', 'undefined');
    let [refusal, values] = [undefined, 0];
    function check(_key, value) {
      const type = typeof value;
      // Each value takes a byte at least, so an endless one is found out early.
      if (++values > MAX_MOVE_LENGTH) refusal = fault('largeMove', '');
      if (type === 'function' || type === 'symbol' || type === 'bigint')
        refusal = fault('notJson', `it holds a ${type}`);
      if (type === 'number' && !Number.isFinite(value)) refusal = fault('notJson', `it holds ${value}`);
      if (refusal) throw refusal;
      return value;
    }
    try {
      return stringify(move, check)?.slice(0, MAX_MOVE_LENGTH + 1) ?? fault('noMove', 'undefined');
    } catch (error) {
      if (error?.message === 'circular reference') return fault('notJson', 'it holds itself');
      return refusal ?? threw(error);
    }
  }

  let move;
  function adopt(exports) {
    move = exports.default;
    return typeof move === 'function'
      ? 'null'
      : fault('noFunction', 'export default function move({ view, moves }) { ... }');
  }

  /** The reply to the request that waits for a promise, once there is one. */
  let settled = '';
  function replyWith(value, finish) {
    if (typeof value?.then !== 'function') return finish(value);
    settled = '';
    Promise.resolve(value)
      .then(finish)
      .catch(threw)
      .then((reply) => {
        settled = reply;
      });
    return '';
  }

  function replyTo(text) {
    const beganMs = now();
    if (text === '') {
      if (settled === '' && timers.size === 0) return fault('unsettled', '');
      if (settled === '') ringNextTimer();
      return settled;
    }
    const request = parse(text);
    if (request.source !== undefined) return replyWith(host(request.source, true), adopt);
    if (request.clock === undefined) return stringify(lineOf(new Error()));
    const incrementMs = request.clock.increment * 1000;
    function fuel() {
      const spentMs = now() - beganMs;
      return spentMs < incrementMs ? 1 - spentMs / incrementMs : 0;
    }
    return replyWith(move({ ...request, roll, fuel }), serialise);
  }

  return (text) => {
    try {
      return replyTo(text);
    } catch (error) {
      return threw(error);
    }
  };
};
