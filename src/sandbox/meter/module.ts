// Rewrites a module so that it cannot run, recurse or grow past its limits.
import { MAX_MEMORY_BYTES, MIB, WASM_PAGE_BYTES } from '../limits.js';
import {
  type Bytes,
  damaged,
  I32,
  I64,
  joined,
  listed,
  Reader,
  sized,
  UnfitModule,
  unsigned,
  unsupported,
} from './binary.js';
import { type Counters, meterFunction } from './function.js';
import { Op, readInstruction, type Signature, type Signatures } from './instructions.js';
import { MAX_PARAMS } from './survey.js';

const HEADER = Buffer.from('\0asm\x01\0\0\0');
const Section = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  code: 10,
  data: 11,
};
/** The ids of the sections, in the order that the format demands. */
const SECTION_ORDER = [1, 2, 3, 4, 5, 13, 6, 7, 8, 9, 12, 10, 11];
/** A new instance works through the other sections item by item. */
const BULK_SECTIONS = [Section.custom, Section.code, Section.data];
const PRICE_OF_AN_ITEM = 200;
const Kind = { function: 0, memory: 2, global: 3 };
const FUNCTION_TYPE = 0x60;
const Limits = { least: 0, leastAndMost: 1 };
const MUTABLE = 1;

const MAX_PAGES = MAX_MEMORY_BYTES / WASM_PAGE_BYTES;
const MAX_RESULTS = 16;
const MAX_GLOBALS = 10_000;
const MAX_TABLE_ELEMENTS = 100_000;
const MAX_INTRICACY = { ofAFunction: 2_000_000, ofAModule: 60_000_000 };

/** What a metered module exports for its host. */
export const METER_EXPORTS = {
  memory: 'meter:memory',
  fuel: 'meter:fuel',
  stack: 'meter:stack',
  grown: 'meter:grown',
  /** Comes before a number, for each global that can change. With the memory, those are all of an instance's state. */
  variable: 'meter:variable ',
  /** Only if it has a start function, which then no longer runs before the host has given it fuel. */
  start: 'meter:start',
};

interface Metered {
  bytes: Uint8Array;
  /** The price of making an instance, which fills its memory and its tables. */
  startPrice: number;
}

/**
 * The result behaves as the module does, until it has used up the fuel or the call stack that its host has set. Its tables
 * cannot grow. Throws an `UnfitModule` for whatever it cannot vouch for.
 *
 * @param keptExports All other exports are dropped.
 */
export function meter(bytes: Uint8Array, keptExports: readonly string[]): Metered {
  const sections = sectionsOf(bytes);
  const listIn = <Item>(id: number, read: (reader: Reader, index: number) => Item): Item[] => {
    const reader = new Reader(sections.get(id) ?? Uint8Array.of(0));
    return reader.list((index) => read(reader, index));
  };

  const types = listIn(Section.type, readSignature);
  const ofType = (index: number) => found(types[index]);
  const imports = listIn(Section.import, readImport);
  const own = listIn(Section.function, (reader) => ofType(reader.number()));
  const functions = [...imports.flatMap((type) => (type === 'global' ? [] : ofType(type))), ...own];
  const signatures = { ofType, ofFunction: (index: number) => found(functions[index]) };

  const globals = listIn(Section.global, (reader) => readGlobal(reader, signatures));
  if (globals.length > MAX_GLOBALS) throw unsupported(`over ${MAX_GLOBALS} globals`);
  const firstGlobal = imports.filter((type) => type === 'global').length;
  const fuel = firstGlobal + globals.length;
  const counters: Counters = { fuel, stack: fuel + 1, grown: fuel + 2 };

  let intricacy = 0;
  const bodies = listIn(Section.code, (reader, index) => {
    const metered = meterFunction(reader.sized(), found(own[index]).params, signatures, counters);
    intricacy += metered.intricacy;
    if (metered.intricacy > MAX_INTRICACY.ofAFunction || intricacy > MAX_INTRICACY.ofAModule)
      throw new UnfitModule(
        'has too many variables and branches in its functions. Build it with optimisation, such as -O2',
      );
    return metered.body;
  });

  const tables = listIn(Section.table, (reader) => ({ type: reader.valueType(), ...readLimits(reader) }));
  const elements = tables.reduce((sum, { least }) => sum + least + 1, 0);
  if (elements > MAX_TABLE_ELEMENTS) throw unsupported(`tables of over ${MAX_TABLE_ELEMENTS} elements`);
  const [memory = { least: 0, most: 0 }, secondMemory] = listIn(Section.memory, readLimits);
  if (secondMemory) throw unsupported('several memories');
  if (memory.least > MAX_PAGES)
    throw unsupported(`over ${MAX_MEMORY_BYTES / MIB} MiB of memory from its start`);

  // The module's own code must not name what is added below. It cannot, if it is valid without that.
  if (!WebAssembly.validate(bytes)) throw damaged();

  const start = sections.get(Section.start);
  const exported = [
    ...listIn(Section.export, (reader) => [reader.name(), reader.byte(), reader.number()] as const).filter(
      ([name]) => keptExports.includes(name),
    ),
    [METER_EXPORTS.memory, Kind.memory, 0] as const,
    ...(['fuel', 'stack', 'grown'] as const).map(
      (name) => [METER_EXPORTS[name], Kind.global, counters[name]] as const,
    ),
    ...globals.flatMap(({ isMutable }, index) =>
      isMutable ? [[METER_EXPORTS.variable + index, Kind.global, firstGlobal + index] as const] : [],
    ),
    ...(start ? [[METER_EXPORTS.start, Kind.function, new Reader(start).number()] as const] : []),
  ];
  const newGlobal = (type: number, constant: number) => [type, MUTABLE, constant, 0, Op.end];
  const newGlobals = [newGlobal(I64, Op.i64Const), newGlobal(I32, Op.i32Const), newGlobal(I32, Op.i32Const)];

  sections.delete(Section.start);
  sections.set(Section.table, listed(tables.map(({ type, least }) => [type, ...limits(least, least)])));
  sections.set(Section.memory, listed([limits(memory.least, Math.min(memory.most, MAX_PAGES))]));
  sections.set(Section.global, listed([...globals.map(({ bytes }) => bytes), ...newGlobals]));
  sections.set(
    Section.export,
    listed(
      exported.map(([name, kind, index]) => joined([sized(Buffer.from(name)), [kind], unsigned(index)])),
    ),
  );
  sections.set(Section.code, listed(bodies));
  const parts = [...SECTION_ORDER, Section.custom].flatMap((id): Bytes[] => {
    const contents = sections.get(id);
    return contents ? [[id], sized(contents)] : [];
  });
  const listedBytes = [...sections].reduce(
    (sum, [id, { length }]) => sum + (BULK_SECTIONS.includes(id) ? 0 : length),
    0,
  );
  return {
    bytes: joined([HEADER, ...parts]),
    startPrice: memory.least * WASM_PAGE_BYTES + bytes.length + PRICE_OF_AN_ITEM * (elements + listedBytes),
  };
}

/** Of the custom sections it keeps the functions' names, which say where a bot has crashed. */
function sectionsOf(bytes: Uint8Array): Map<number, Uint8Array> {
  const reader = new Reader(bytes);
  if (!HEADER.equals(reader.take(HEADER.length))) throw damaged();
  const sections = new Map<number, Uint8Array>();
  while (!reader.isDone) {
    const [id, contents] = [reader.byte(), reader.sized()];
    if (id !== Section.custom || new Reader(contents).name() === 'name') sections.set(id, contents);
  }
  return sections;
}

function readSignature(reader: Reader): Signature {
  if (reader.byte() !== FUNCTION_TYPE) throw unsupported('garbage-collected types');
  const countTypes = () => reader.list(() => reader.valueType()).length;
  const [params, results] = [countTypes(), countTypes()];
  if (params > MAX_PARAMS || results > MAX_RESULTS)
    throw unsupported(`a function with over ${MAX_PARAMS} parameters or ${MAX_RESULTS} results`);
  return { params, results };
}

/** Gives a function's type. */
function readImport(reader: Reader): number | 'global' {
  const [, name, kind] = [reader.name(), reader.name(), reader.byte()];
  if (kind === Kind.function) return reader.number();
  if (kind !== Kind.global) throw unsupported(`the import ${name}`);
  reader.valueType();
  reader.byte();
  return 'global';
}

function readGlobal(reader: Reader, signatures: Signatures): { bytes: Uint8Array; isMutable: boolean } {
  const first = reader.at;
  reader.valueType();
  const isMutable = reader.byte() === MUTABLE;
  while (readInstruction(reader, signatures).op !== Op.end);
  return { bytes: reader.bytes.subarray(first, reader.at), isMutable };
}

function readLimits(reader: Reader): { least: number; most: number } {
  const form = reader.byte();
  if (form > Limits.leastAndMost) throw unsupported('shared memory or addresses of 64 bits');
  return { least: reader.number(), most: form === Limits.least ? Number.POSITIVE_INFINITY : reader.number() };
}

const limits = (least: number, most: number) => [Limits.leastAndMost, ...unsigned(least), ...unsigned(most)];

function found<Item>(item: Item | undefined): Item {
  if (item === undefined) throw damaged();
  return item;
}
