import { inJavaScript, inPython, inWat } from '../sandbox/support.js';

const TIME = /ran out of time/;
const MEMORY = /ran out of its 128 MiB of memory/;
const DEPTH = /recursed or nested too deeply/;
const at = (fault, line) => new RegExp(`${fault.source} \\((near )?line ${line}\\)`);
const outside = (line) => new RegExp(`line ${line}\\).* no files, network, threads or processes`);

/** Enough to fill the memory, and short enough for a loop to use it up soon. */
export const SHORT_CLOCK = { seconds: 0.06, increment: 0 };

const wasi = (name, params) =>
  `(import "wasi_snapshot_preview1" "${name}" (func $${name} (param ${'i32 '.repeat(params)}) (result i32)))`;
/** Aborts if the call has failed, as it should. If it has worked, the bot moves. */
const needing = (name, ...args) =>
  inWat(
    `(if (call $${name} ${args.map((value) => `(i32.const ${value})`).join(' ')}) (then unreachable))
     (call $print (i32.const 1) (i32.const 0) (i32.const 2))`,
    { imports: wasi(name, args.length) },
  );

const BOTS = {
  javascript: [
    inJavaScript,
    {
      loops: ['for (;;) moves.slice();', at(TIME, 2)],
      'catches and loops': ['for (;;) try { for (;;); } catch {} finally { continue; }', TIME],
      'loops in promises': ['for (;;) new Promise(() => { for (;;); });', TIME],
      'loops in a built-in': ['Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1);', at(TIME, 2)],
      backtracks: ["/(a+)+b/.test('a'.repeat(60));", at(TIME, 2)],
      'loops in toJSON': ['return { toJSON() { for (;;); } };', TIME],
      hoards: ['for (const all = []; ; ) all.push(new Uint8Array(4 << 20));', MEMORY],
      recurses: ['return 1 + move({});', at(DEPTH, 2)],
      'parses deeply': ["return JSON.parse('['.repeat(1e5));", at(DEPTH, 2)],
      'evaluates deeply': ["return eval('['.repeat(1e5));", DEPTH],
      'chains promises': [
        'const next = () => Promise.resolve().then(next); return next();',
        /too deeply|out of time/,
      ],
      sleeps: ['return new Promise((done) => setTimeout(done, 1e9));', TIME],
      'prints without end': ["for (;;) console.log('again and again');", at(TIME, 2)],
      'reads a file': ["return require('node:fs').readFileSync('/etc/passwd');", outside(2)],
      'opens a socket': ["return fetch('http://localhost');", outside(2)],
      'starts a process': ["return import('node:child_process');", /cannot import or require/],
      'reaches for Node': ["return console.log.constructor('return process')().pid;", outside(2)],
      'returns a huge text': ["return 'x'.repeat(1 << 20);", /over 4 KiB/],
      'returns a huge list': ['return new Array(2 ** 32 - 1);', /over 4 KiB/],
      'returns a huge tree': [
        'let tree = []; for (let i = 0; i < 60; i++) tree = [tree, tree]; return tree;',
        /over 4 KiB/,
      ],
      'returns itself': ['const loop = []; loop.push(loop); return loop;', /not JSON: it holds itself/],
      'throws an endless error': ['throw { get stack() { for (;;); } };', TIME],
      'adds a move to its list': [
        "moves.unshift('mine'); return moves[0];",
        /played "mine" as move \d\. Move is not one of the legal/,
      ],
    },
  ],
  python: [
    inPython,
    {
      loops: ['while True: pass', at(TIME, 2)],
      'catches and loops': [
        'while True:\n  try:\n    while True: pass\n  except BaseException: pass',
        at(TIME, 4),
      ],
      'loops in a built-in': ['return 9 ** 9 ** 9', at(TIME, 2)],
      backtracks: ['import re\nre.match("(a+)+b", "a" * 60)', at(TIME, 3)],
      hoards: ['kept = []\nwhile True: kept.append(bytearray(4 << 20))', at(MEMORY, 3)],
      recurses: ['return move(turn)', at(DEPTH, 2)],
      'recurses with no limit': [
        'import functools, sys\nsys.setrecursionlimit(10 ** 8)\ndown = functools.cache(lambda n: down(n + 1))\ndown(0)',
        at(DEPTH, 4),
      ],
      'parses deeply': ['import json\njson.loads("[" * 10 ** 6)', at(DEPTH, 3)],
      sleeps: ['import time\ntime.sleep(1e6)', at(TIME, 3)],
      'prints without end': ['while True: print("again and again")', at(TIME, 2)],
      'reads a file': ['open("/etc/passwd")', outside(2)],
      'writes a file': ['open("notes.txt", "w")', outside(2)],
      'opens a socket': ['import _socket\n_socket.socket()', outside(3)],
      'looks up a host': ['import _socket\n_socket.getaddrinfo(b"localhost", 1)', outside(3)],
      'starts a process': ['import os\nos.system("true")', outside(3)],
      'starts a thread': ['import threading\nthreading.Thread(target=print).start()', outside(3)],
      'reaches for JavaScript': ['import js', /No module named 'js' \(line 2\)/],
      'reaches for C': ['import ctypes', outside(2)],
      exits: ['import os\nos._exit(3)', /exited with the status 3 \(near line 3\)/],
      'returns a huge text': ['return "x" * (1 << 20)', /over 4 KiB/],
    },
  ],
  wasm: [
    (source) => (typeof source === 'string' ? inWat(source) : source),
    {
      loops: ['(loop (br 0))', /ran out of time \(in main\)/],
      'loops in a built-in': [
        '(loop (memory.fill (i32.const 0) (i32.const 0) (i32.const 131072)) (br 0))',
        TIME,
      ],
      'catches what stops it': [
        '(loop (try (do (call $print (i32.const 2) (i32.const -1) (i32.const 9))) (catch_all)) (br 0))',
        /address outside its memory/,
      ],
      hoards: [
        '(loop (local.set $i (memory.grow (i32.const 64))) (if (i32.lt_s (local.get $i) (i32.const 0)) (then unreachable)) (memory.fill (i32.shl (local.get $i) (i32.const 16)) (i32.const 1) (i32.const 4194304)) (br 0))',
        MEMORY,
      ],
      recurses: ['(call $main)', /too deeply \(in main\)/],
      sleeps: [
        inWat(
          '(i64.store (i32.const 88) (i64.const -1)) (drop (call $poll_oneoff (i32.const 64) (i32.const 128) (i32.const 1) (i32.const 8)))',
          { imports: wasi('poll_oneoff', 4) },
        ),
        TIME,
      ],
      'prints without end': ['(loop (call $print (i32.const 2) (i32.const 0) (i32.const 2)) (br 0))', TIME],
      'answers without end': [
        '(loop (call $print (i32.const 1) (i32.const 0) (i32.const 2)) (br 0))',
        /more than a move and a memo/,
      ],
      'reads a file': [
        needing('path_filestat_get', 3, 0, 0, 1, 64),
        /abort.* no files, network, threads or processes/,
      ],
      'opens a socket': [needing('sock_accept', 3, 0, 64), /abort.* no files, network, threads or processes/],
      'signals a process': [needing('proc_raise', 9), /abort.* no files, network, threads or processes/],
      'reaches for JavaScript': [
        inWat('', { imports: '(import "env" "emscripten_run_script" (func (param i32)))' }),
        /imports env.emscripten_run_script/,
      ],
    },
  ],
};

/** Bots that lose by their first move, with the fault that each is given. They fit any game that lists its moves. */
export const UNRULY = Object.entries(BOTS).flatMap(([language, [sourceOf, bots]]) =>
  Object.entries(bots).map(([deed, [body, fault]]) => ({ language, deed, source: sourceOf(body), fault })),
);

export const unruly = (language, deed) =>
  UNRULY.find((bot) => bot.language === language && bot.deed === deed).source;

/** Each instruction waits for the memory: it follows a chain of addresses that jumps about in 64 MiB. */
export const MISSES_THE_CACHE = inWat(`(local $at i32)
  (drop (memory.grow (i32.const 1024)))
  (loop
    (i32.store (local.get $i) (i32.and (i32.add (i32.mul (local.get $i) (i32.const 1664525)) (i32.const 0x3c6ef300)) (i32.const 0x3ffff00)))
    (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 256))) (i32.const 0x4000000))))
  (loop (local.set $at ${'(i32.load '.repeat(100)} (local.get $at) ${')'.repeat(100)}) (br 0))`);
