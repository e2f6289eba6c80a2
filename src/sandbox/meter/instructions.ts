// Every instruction that a bot may use. Node 20 knows them all, so each version of Node accepts the same modules.
import { type Reader, unsupported } from './binary.js';

/** An instruction of two parts has its first byte above its second number. */
export const Op = {
  unreachable: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  try: 0x06,
  catch: 0x07,
  throw: 0x08,
  rethrow: 0x09,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  returnCall: 0x12,
  returnCallIndirect: 0x13,
  delegate: 0x18,
  catchAll: 0x19,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  tableGet: 0x25,
  tableSet: 0x26,
  memoryGrow: 0x40,
  i32Const: 0x41,
  i64Const: 0x42,
  i32LessThan: 0x48,
  i64LessThan: 0x53,
  i32Sub: 0x6b,
  i64Sub: 0x7d,
  i64Mul: 0x7e,
  i64FromU32: 0xad,
  refFunc: 0xd2,
  memoryInit: 0xfc_008,
  memoryCopy: 0xfc_00a,
  memoryFill: 0xfc_00b,
  tableInit: 0xfc_00c,
  tableCopy: 0xfc_00e,
  tableGrow: 0xfc_00f,
  tableFill: 0xfc_011,
} as const;

export const NO_RESULT = 0x40;

export interface Signature {
  params: number;
  results: number;
}

/** What the meter has to know of the module to read a function. */
export interface Signatures {
  ofType(index: number): Signature;
  ofFunction(index: number): Signature;
}

interface Instruction {
  op: number;
  /** How many more values the operand stack holds afterwards, at most. For a block, that is after its end. */
  growth: number;
  /** The blocks that it can jump to, counted from the innermost. */
  targets?: number[];
}

type Operands = (reader: Reader, signatures: Signatures) => Partial<Instruction> | undefined;

const growthBy = ({ params, results }: Signature) => results - params;

const nothing: Operands = () => undefined;
const bytes =
  (length: number): Operands =>
  (reader) =>
    void reader.take(length);
const number: Operands = (reader) => void reader.number();
const twoNumbers: Operands = (reader) => void [reader.number(), reader.number()];
const valueType: Operands = (reader) => void reader.valueType();
const valueTypes: Operands = (reader) => void reader.list(() => reader.valueType());
const target: Operands = (reader) => ({ targets: [reader.number()] });
const targets: Operands = (reader) => ({ targets: [...reader.list(() => reader.number()), reader.number()] });
const callee: Operands = (reader, { ofFunction }) => ({ growth: growthBy(ofFunction(reader.number())) });

const calleeInTable: Operands = (reader, { ofType }) => {
  const [type] = [reader.number(), reader.number()];
  return { growth: growthBy(ofType(type)) - 1 };
};

const blockType: Operands = (reader, { ofType }) => {
  const first = reader.peek();
  if (first < NO_RESULT || first >= 128) return { growth: growthBy(ofType(reader.number())) };
  if (first === NO_RESULT) return void reader.byte();
  reader.valueType();
  return { growth: 1 };
};

const address: Operands = (reader) => {
  // A larger alignment announces a third number, which names a memory.
  if (reader.number() > 4) throw unsupported('several memories');
  return void reader.number();
};
const addressAndLane: Operands = (reader, signatures) => void [address(reader, signatures), reader.byte()];

/** Each row is a range of instructions, what follows each of them, and the most that it adds to the stack. */
const RANGES: [first: number, last: number, operands: Operands, growth: number][] = [
  [0x00, 0x01, nothing, 0], // unreachable, nop
  [Op.block, Op.if, blockType, 0],
  [Op.else, Op.else, nothing, 0],
  [Op.try, Op.try, blockType, 0],
  [Op.catch, Op.rethrow, number, 0],
  [Op.end, Op.end, nothing, 0],
  [Op.br, Op.br, target, 0],
  [Op.brIf, Op.brIf, target, -1],
  [Op.brTable, Op.brTable, targets, -1],
  [Op.return, Op.return, nothing, 0],
  [Op.call, Op.call, callee, 0],
  [Op.callIndirect, Op.callIndirect, calleeInTable, 0],
  [Op.returnCall, Op.returnCall, callee, 0],
  [Op.returnCallIndirect, Op.returnCallIndirect, calleeInTable, 0],
  [Op.delegate, Op.delegate, number, 0],
  [Op.catchAll, Op.catchAll, nothing, 0],
  [0x1a, 0x1a, nothing, -1], // drop
  [0x1b, 0x1b, nothing, -2], // select
  [0x1c, 0x1c, valueTypes, -2], // select with a type
  [Op.localGet, Op.localGet, number, 1],
  [Op.localSet, Op.localSet, number, -1],
  [Op.localTee, Op.localTee, number, 0],
  [Op.globalGet, Op.globalGet, number, 1],
  [Op.globalSet, Op.globalSet, number, -1],
  [Op.tableGet, Op.tableSet, number, 0],
  [0x28, 0x35, address, 0], // loads
  [0x36, 0x3e, address, -2], // stores
  [0x3f, 0x3f, number, 1], // memory.size
  [Op.memoryGrow, Op.memoryGrow, number, 0],
  [Op.i32Const, Op.i64Const, number, 1],
  [0x43, 0x43, bytes(4), 1], // f32.const
  [0x44, 0x44, bytes(8), 1], // f64.const
  [0x45, 0xc4, nothing, -1], // arithmetic, of which the next rows correct those with one operand
  [0x45, 0x45, nothing, 0],
  [0x50, 0x50, nothing, 0],
  [0x67, 0x69, nothing, 0],
  [0x79, 0x7b, nothing, 0],
  [0x8b, 0x91, nothing, 0],
  [0x99, 0x9f, nothing, 0],
  [0xa7, 0xc4, nothing, 0],
  [0xd0, 0xd0, valueType, 1], // ref.null
  [0xd1, 0xd1, nothing, 0], // ref.is_null
  [Op.refFunc, Op.refFunc, number, 1],
  [0xfc_000, 0xfc_007, nothing, 0], // saturating conversions
  [Op.memoryInit, Op.memoryInit, twoNumbers, -3],
  [0xfc_009, 0xfc_009, number, 0], // data.drop
  [Op.memoryCopy, Op.memoryCopy, twoNumbers, -3],
  [Op.memoryFill, Op.memoryFill, number, -3],
  [Op.tableInit, Op.tableInit, twoNumbers, -3],
  [0xfc_00d, 0xfc_00d, number, 0], // elem.drop
  [Op.tableCopy, Op.tableCopy, twoNumbers, -3],
  [Op.tableGrow, Op.tableFill, number, 1], // with table.size between them
  [0xfd_000, 0xfd_0ff, nothing, 0], // vectors, of which the next rows correct those with operands
  [0xfd_000, 0xfd_00b, address, 0],
  [0xfd_00c, 0xfd_00d, bytes(16), 1],
  [0xfd_015, 0xfd_022, bytes(1), 0],
  [0xfd_054, 0xfd_05b, addressAndLane, 0],
  [0xfd_05c, 0xfd_05d, address, 0],
];

const KNOWN = new Map<number, { operands: Operands; growth: number }>();
for (const [first, last, operands, growth] of RANGES)
  for (let op = first; op <= last; op++) KNOWN.set(op, { operands, growth });

const FEATURES: Record<number, string> = {
  31: 'exceptions of the newer kind (try_table)',
  251: 'garbage-collected types',
  253: 'relaxed SIMD',
  254: 'threads',
};

export function readInstruction(reader: Reader, signatures: Signatures): Instruction {
  const first = reader.byte();
  const op = first === 0xfc || first === 0xfd ? first * 0x1000 + Math.min(reader.number(), 0xfff) : first;
  const known = KNOWN.get(op);
  if (!known) throw unsupported(FEATURES[first] ?? `the unknown instruction 0x${first.toString(16)}`);
  const read = known.operands(reader, signatures);
  return { op, growth: read?.growth ?? known.growth, targets: read?.targets };
}
