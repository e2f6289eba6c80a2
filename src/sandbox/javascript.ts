// QuickJS-NG, from the package quickjs-wasi. None of that package's JavaScript runs.
import { Fault, NOTHING_OUTSIDE } from './faults.js';
import { copyIn, type Interpreter } from './interpreter.js';
import { KIB, MIB } from './limits.js';
import type { Import, Machine } from './machine.js';
import { printTo, wasiImports } from './wasi.js';

const Eval = { script: 0, module: 1 };
/** Half of what QuickJS has for the variables of its own calls. */
const STACK_BYTES = 512 * KIB;
/** Most bots fit in this, and an instance whose memory has not grown can be used again. */
const FIRST_HEAP_BYTES = MIB;
const PRICE_OF_A_PRINTED_BYTE = 20;

function evaluate(machine: Machine, source: Buffer, file: string, kind: number): number {
  return machine.call('qjs_eval', copyIn(machine, source), source.length, copyIn(machine, file), kind);
}

/** The bytes of a value as a text. */
function textIn(machine: Machine, value: number): Buffer {
  const lengthAt = copyIn(machine, '0000');
  const at = machine.call('qjs_get_string_len', value, lengthAt);
  if (at === 0) throw new Error('no text');
  const length = machine.bytes(lengthAt, 4).readUInt32LE();
  machine.charge(length * PRICE_OF_A_PRINTED_BYTE);
  const text = Buffer.from(machine.bytes(at, length));
  machine.call('qjs_free_cstring', at);
  machine.call('free', lengthAt);
  return text;
}

function callWith(machine: Machine, callee: number, argument: number): number {
  const [listAt, nothing] = [copyIn(machine, '0000'), machine.call('qjs_get_undefined')];
  machine.bytes(listAt, 4).writeInt32LE(argument);
  const result = machine.call('qjs_call', callee, nothing, 1, listAt);
  machine.call('free', listAt);
  for (const value of [argument, nothing]) machine.call('qjs_free_value', value);
  if (machine.call('qjs_is_exception', result)) throw new Fault('threw', 'a value that cannot be shown');
  return result;
}

function newText(machine: Machine, bytes: Buffer): number {
  const at = copyIn(machine, bytes);
  const text = machine.call('qjs_new_string', at, bytes.length);
  machine.call('free', at);
  return text;
}

export const javascript: Interpreter = {
  name: 'javascript',
  exports:
    `_initialize malloc free qjs_init qjs_set_max_stack_size qjs_eval qjs_call qjs_new_host_function qjs_new_string
    qjs_get_string_len qjs_free_cstring qjs_free_value qjs_get_undefined qjs_is_exception qjs_is_job_pending
    qjs_execute_pending_job`.split(/\s+/),

  link(machine) {
    const imports: Record<string, Import> = {
      ...wasiImports(machine, { read: () => 0, write: (_fd, bytes) => printTo(machine, bytes) }),
      host_get_timezone_offset: () => 0,
      /** The runner's one function of the host. It prints a text, or with a second argument evaluates it as the bot. With none, it draws dice. */
      host_call(_name, _length, _this, count, listAt) {
        if (count === 0) return newText(machine, Buffer.from(machine.draw(16).toString('hex')));
        const text = textIn(machine, machine.bytes(listAt, 4).readInt32LE());
        if (count > 1) return evaluate(machine, text, 'bot.js', Eval.module);
        printTo(machine, text);
        return machine.call('qjs_get_undefined');
      },
    };
    return (name) =>
      machine.guarded(
        imports[name] ??
          (() => {
            throw new Fault('outside', name);
          }),
      );
  },

  boot(machine, runner) {
    machine.call('_initialize');
    machine.call('qjs_init');
    machine.call('qjs_set_max_stack_size', STACK_BYTES);
    const host = machine.call('qjs_new_host_function', copyIn(machine, 'host'), 'host'.length, 1);
    const answer = callWith(machine, evaluate(machine, Buffer.from(runner), 'runner.js', Eval.script), host);
    machine.call('free', machine.call('malloc', FIRST_HEAP_BYTES));
    return answer;
  },

  ask(machine, runner, request) {
    // The runner's reply is empty for as long as it waits for a promise, and it is then asked again with no request.
    for (let asked = request; ; asked = Buffer.alloc(0)) {
      const value = callWith(machine, runner, newText(machine, asked));
      const reply = textIn(machine, value);
      machine.call('qjs_free_value', value);
      if (reply.length > 0) return reply;
      while (machine.call('qjs_is_job_pending')) machine.call('qjs_execute_pending_job');
    }
  },

  errors: [
    [/^InternalError: out of memory/, 'memory'],
    [/^RangeError: Maximum call stack size|stack overflow/, 'stack'],
    [
      /^ReferenceError: (module|exports) is not defined/,
      {
        advice: 'A bot is an ES module, so write "export default function move" in place of module.exports.',
      },
    ],
    [
      /^ReferenceError: (require is not defined|could not load module)/,
      {
        advice: `A bot cannot import or require anything, so put all its code in one file. ${NOTHING_OUTSIDE}`,
      },
    ],
    [
      /^ReferenceError: (process|fetch|Worker|WebSocket|XMLHttpRequest|window|document) is not defined/,
      { advice: `A bot runs neither in Node nor in a browser. ${NOTHING_OUTSIDE}` },
    ],
    [
      /^ReferenceError: \S+ is not defined/,
      { advice: 'If it is a variable of yours, declare it with let or const.' },
    ],
  ],
};
