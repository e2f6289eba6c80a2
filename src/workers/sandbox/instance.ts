import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import build from '@jitl/quickjs-wasmfile-release-sync';
import {
  type EmscriptenModuleLoader,
  newQuickJSWASMModuleFromVariant,
  type QuickJSContext,
  type QuickJSEmscriptenModule,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import { MAX_STACK_BYTES } from './limits.js';
import { Memory } from './memory.js';

/** Node's types leave this to those of the DOM. */
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  Instance: new (module: object, imports: unknown) => never;
};

/** The package's types describe its CommonJS form. */
const variant = build as unknown as QuickJSSyncVariant;
const WASM_FILE = createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm');
let compiled: Promise<object> | undefined;

/** QuickJS in a WebAssembly instance of its own. */
export interface Instance {
  readonly context: QuickJSContext;
  readonly memory: Memory;
  /** `handler` says whether to interrupt the running code. What it throws ends that code outright. */
  onTick(handler: () => boolean): void;
}

export async function newInstance(): Promise<Instance> {
  compiled ??= readFile(WASM_FILE).then((bytes) => WebAssembly.compile(bytes));
  const code = await compiled;
  const memory = new Memory();
  const load = (await variant.importModuleLoader()) as EmscriptenModuleLoader<QuickJSEmscriptenModule>;
  const options = {
    wasmMemory: memory,
    instantiateWasm: (imports: unknown, done: (instance: never) => void) =>
      done(new WebAssembly.Instance(code, imports)),
    // The default is this process's path, which would be copied into the memory.
    thisProgram: 'bot',
    printErr() {},
  };
  const emscripten = await load(options as Parameters<typeof load>[0]);
  const quickJs = await newQuickJSWASMModuleFromVariant({
    ...variant,
    importModuleLoader: async () => async () => emscripten,
  });
  const context = quickJs.newContext();
  context.runtime.setMaxStackSize(MAX_STACK_BYTES);
  return {
    context,
    memory,
    onTick(handler) {
      context.runtime.setInterruptHandler(handler);
      // The library's wrapper would catch what the handler throws.
      emscripten.callbacks.shouldInterrupt = () => (handler() ? 1 : 0);
    },
  };
}
