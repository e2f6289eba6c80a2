// Reads one function, and finds the places at which the meter has to add code.
import { damaged, Reader } from './binary.js';
import { Op, readInstruction, type Signatures } from './instructions.js';

/** A block may end by an exception, which brings as many values as a signature may have. */
export const MAX_PARAMS = 128;

/**
 * Each instruction costs 1, apart from these, which take far longer. A second number is the price of each byte, page or
 * element that the instruction is asked to handle.
 */
const PRICES = new Map<number, [each: number, bySize?: number]>([
  [Op.block, [0]],
  [Op.end, [0]],
  [Op.throw, [50_000]],
  [Op.rethrow, [50_000]],
  [Op.memoryGrow, [100_000, 65_536]],
  [Op.memoryInit, [50, 1]],
  [Op.memoryCopy, [50, 1]],
  [Op.memoryFill, [50, 1]],
  [Op.refFunc, [100]],
  [Op.tableGet, [100]],
  [Op.tableSet, [1_000]],
  [Op.tableGrow, [1_000]],
  [Op.tableInit, [1_000, 1_000]],
  [Op.tableCopy, [1_000, 1_000]],
  [Op.tableFill, [1_000, 1_000]],
]);

const OPENS = new Set<number>([Op.block, Op.loop, Op.if, Op.try]);
const CLOSES = new Set<number>([Op.end, Op.delegate]);
const CATCHES = new Set<number>([Op.catch, Op.catchAll]);
const CALLS = new Set<number>([Op.call, Op.callIndirect, Op.returnCall, Op.returnCallIndirect]);
const LEAVES = new Set<number>([Op.return, Op.throw, Op.rethrow]);
/** What follows one of these may run without what came before it, or the other way round. */
const FORKS = new Set<number>([Op.loop, Op.if, Op.else, Op.brIf, ...CLOSES, ...CATCHES]);

/** A run of instructions that is paid for as a whole, at its start. */
interface Stretch {
  kind: 'stretch';
  price: number;
  /** Code can only go on without end by coming back to a loop, a function's start or a handler. */
  isChecked: boolean;
}

export type Insertion = { at: number } & (
  | Stretch
  | { kind: 'bySize'; price: number }
  | { kind: 'call' | 'leave' | 'resume' | 'grown' }
);

interface Survey {
  /** In the order of the code. */
  places: Insertion[];
  /** The most values that the operand stack can hold. */
  height: number;
  /** The points at which the paths through the function part or meet. */
  branches: number;
  loops: number;
}

/** @param code The function's instructions, without its locals. */
export function survey(code: Uint8Array, signatures: Signatures): Survey {
  const reader = new Reader(code);
  let stretch: Stretch & Insertion = { at: 0, kind: 'stretch', price: 0, isChecked: true };
  const found: Survey = { places: [stretch], height: 0, branches: 0, loops: 0 };
  const { places } = found;
  /** The stack's height before and after each open block, of which the function is the first. */
  const blocks = [{ before: 0, after: 0 }];
  let height = 0;

  for (let block = blocks.at(-1); block; block = blocks.at(-1)) {
    const before = reader.at;
    const { op, growth, targets } = readInstruction(reader, signatures);
    const after = reader.at;

    const price = PRICES.get(op);
    stretch.price += price?.[0] ?? 1;
    if (price?.[1]) places.push({ at: before, kind: 'bySize', price: price[1] });
    if (op === Op.memoryGrow) places.push({ at: after, kind: 'grown' });

    if (OPENS.has(op)) {
      if (op === Op.if) height--;
      blocks.push({ before: height, after: height + growth });
    } else if (CLOSES.has(op)) {
      blocks.pop();
      height = block.after;
    } else if (op === Op.else) height = block.before;
    else if (CATCHES.has(op)) height = block.before + (op === Op.catch ? MAX_PARAMS : 0);
    else height += growth;
    found.height = Math.max(found.height, height);
    found.branches += (targets?.length ?? 0) + Number(FORKS.has(op) || CALLS.has(op));

    if (op === Op.loop) found.loops++;

    if (CALLS.has(op)) places.push({ at: before, kind: 'call' });
    if (LEAVES.has(op) || blocks.length === 0 || targets?.includes(blocks.length - 1))
      places.push({ at: before, kind: 'leave' });
    if (CALLS.has(op) || CATCHES.has(op)) places.push({ at: after, kind: 'resume' });
    if (FORKS.has(op) && blocks.length > 0) {
      stretch = { at: after, kind: 'stretch', price: 0, isChecked: op === Op.loop || CATCHES.has(op) };
      places.push(stretch);
    }
  }
  if (!reader.isDone) throw damaged();
  return found;
}
