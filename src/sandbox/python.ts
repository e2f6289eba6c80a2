// CPython, from the package pyodide. None of Pyodide's JavaScript runs, since through that Python could reach Node.
import { readFileSync } from 'node:fs';
import { Fault, NOTHING_OUTSIDE } from './faults.js';
import { builtFile } from './image.js';
import { copyIn, type Interpreter } from './interpreter.js';
import type { Import, Machine } from './machine.js';
import { Errno, nanosecondsOn, printTo, wasiImports } from './wasi.js';

export const LIBRARY_FILE = 'python-library.zip';
/** The standard library is the one file that Python can open, and only to read it. */
const LIBRARY = { path: Buffer.from('/lib.zip\0'), fd: 3 };
const ENVIRONMENT = [
  'PYTHONHOME=/',
  'PYTHONPATH=/lib.zip',
  'PYTHONHASHSEED=0',
  'PYTHONUTF8=1',
  'PYTHONUNBUFFERED=1',
];
const STATUS = { bytes: 96, modeAt: 4, sizeAt: 24, file: 0o100444, pipe: 0o010666 };
const DAY_MS = 86_400_000;

let library: Buffer | undefined;

function libraryBytes(): Buffer {
  library ??= readFileSync(builtFile(LIBRARY_FILE));
  return library;
}

/** Besides WASI, this build of CPython calls on Emscripten's host for a few things. */
export function emscriptenImports(machine: Machine): Record<string, Import> {
  const isLibrary = (pathAt: number) => machine.bytes(pathAt, LIBRARY.path.length).equals(LIBRARY.path);

  function putStatus(at: number, isFile: boolean): number {
    const status = machine.bytes(at, STATUS.bytes).fill(0);
    status.writeUInt32LE(isFile ? STATUS.file : STATUS.pipe, STATUS.modeAt);
    status.writeUInt32LE(isFile ? libraryBytes().length : 0, STATUS.sizeAt);
    return Errno.none;
  }

  /** Fills a `struct tm`. The time zone is UTC. */
  function putDate(seconds: bigint, at: number): void {
    const date = new Date(Number(seconds) * 1000);
    const year = date.getUTCFullYear();
    const time = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
    const day = [date.getUTCDate(), date.getUTCMonth(), year - 1900, date.getUTCDay()];
    const fields = Int32Array.of(...time, ...day, (Number(date) - Date.UTC(year, 0)) / DAY_MS, 0, 0);
    machine.bytes(at, fields.byteLength).set(new Uint8Array(fields.buffer));
  }

  return {
    emscripten_resize_heap: (bytes) => machine.growTo(bytes >>> 0),
    emscripten_get_now: () => Number(nanosecondsOn(machine, 1)) / 1e6,
    emscripten_date_now: () => Number(nanosecondsOn(machine, 0) / 1000n) / 1e3,
    _gmtime_js: putDate,
    _localtime_js: putDate,
    // These need do nothing, but CPython calls them as it starts.
    __hiwire_deduplicate_new: () => null,
    _emscripten_get_progname: () => 0,
    _Py_emscripten_runtime: () => 0,
    _tzset_js: () => 0,
    _try_fcntl64: () => 0,
    __syscall_fcntl64: () => 0,
    __syscall_getcwd: (at) => machine.bytes(at, 2).write('/\0'),
    __syscall_stat64: (pathAt, at) => (isLibrary(pathAt) ? putStatus(at, true) : -Errno.noEntry),
    __syscall_fstat64: (fd, at) => putStatus(at, fd === LIBRARY.fd),
    __syscall_openat(_folder, pathAt) {
      if (!isLibrary(pathAt)) return -Errno.noEntry;
      machine.surroundings.readAt = 0;
      return LIBRARY.fd;
    },
    fd_seek(fd, offset, whence, at) {
      const { length } = libraryBytes();
      const from = [0, machine.surroundings.readAt, length][whence];
      if (fd !== LIBRARY.fd || from === undefined) return Errno.noSeek;
      machine.surroundings.readAt = Math.min(Math.max(from + Number(offset), 0), length);
      machine.bytes(at, 8).writeBigUInt64LE(BigInt(machine.surroundings.readAt));
      return Errno.none;
    },
    _abort_js() {
      throw new Fault('crash', 'an abort');
    },
    exit(status) {
      throw new Fault('exit', String(status | 0));
    },
  };
}

/** CPython calls its built-in functions through the host, since their signatures vary. So this one has to be quick. */
function trampolineOf(machine: Machine): Import {
  const functions: ((...args: number[]) => number)[] = [];
  return (index, first, second, third) => {
    functions[index] ??= (machine.exports.__indirect_function_table as WebAssembly.Table).get(index);
    return functions[index](first, second, third);
  };
}

export const python: Interpreter = {
  name: 'python',
  exports: `__indirect_function_table emscripten_stack_init __wasm_call_ctors malloc free
    Py_Initialize PyGILState_Ensure PyRun_SimpleString PyImport_AddModule PyObject_GetAttrString PyObject_CallOneArg Py_DecRef
    PyBytes_FromStringAndSize PyBytes_AsString PyBytes_Size`.split(/\s+/),

  link(machine) {
    function read(fd: number, target: Buffer): number {
      const count = fd === LIBRARY.fd ? libraryBytes().copy(target, 0, machine.surroundings.readAt) : 0;
      machine.surroundings.readAt += count;
      return count;
    }
    const imports = {
      ...wasiImports(machine, { read, write: (_fd, bytes) => printTo(machine, bytes) }, ENVIRONMENT),
      ...emscriptenImports(machine),
    };
    const noFunction = new WebAssembly.Global({ value: 'i32', mutable: true }, 0);
    const refusalOf = (name: string) => () => {
      if (name.startsWith('__syscall_')) return -Errno.noEntry;
      throw new Fault('outside', name);
    };
    return (name, kind) => {
      if (kind === 'global') return noFunction;
      if (name === '_PyEM_TrampolineCall_JS') return trampolineOf(machine);
      return machine.guarded(imports[name] ?? refusalOf(name));
    };
  },

  boot(machine, runner) {
    for (const name of ['emscripten_stack_init', '__wasm_call_ctors', 'Py_Initialize']) machine.call(name);
    if (machine.call('PyRun_SimpleString', copyIn(machine, runner)) !== 0)
      throw new Error('its runner has failed');
    const main = machine.call('PyImport_AddModule', copyIn(machine, '__main__'));
    return machine.call('PyObject_GetAttrString', main, copyIn(machine, 'answer'));
  },

  ask(machine, runner, request) {
    // A bot may have been stopped while it had let go of the interpreter's lock.
    machine.call('PyGILState_Ensure');
    const at = copyIn(machine, request);
    const argument = machine.call('PyBytes_FromStringAndSize', at, request.length);
    machine.call('free', at);
    const value = argument && machine.call('PyObject_CallOneArg', runner, argument);
    if (value === 0) throw new Fault('threw', 'an error that cannot be shown');
    const reply = machine.bytes(machine.call('PyBytes_AsString', value), machine.call('PyBytes_Size', value));
    machine.charge(reply.length);
    const copy = Buffer.from(reply);
    for (const object of [argument, value]) machine.call('Py_DecRef', object);
    return copy;
  },

  errors: [
    [/^MemoryError/, 'memory'],
    [/^RecursionError/, 'stack'],
    [
      /^(ModuleNotFound|Import)Error/,
      {
        advice: "A bot can import only from Python's standard library, so put all your own code in one file.",
      },
    ],
    [
      /^(OSError|FileNotFoundError|PermissionError|gaierror|URLError)|can't start new thread/,
      { advice: NOTHING_OUTSIDE },
    ],
    [/^EOFError/, { advice: 'A bot has no input to read. Its function move gets the turn.' }],
    [/^SystemExit/, { advice: 'A bot returns its move, and does not exit.' }],
  ],
};
