// Rewrites one function so that it counts its instructions and its depth.
import { KIB } from '../limits.js';
import { type Bytes, I32, I64, joined, Reader, signed, sized, UnfitModule, unsigned } from './binary.js';
import { NO_RESULT, Op, type Signatures } from './instructions.js';
import { type Insertion, survey } from './survey.js';

const MAX_FUNCTION_BYTES = 512 * KIB;
/** What a branch costs a compiler in a function with no values, counted in values. */
const LEAST_WIDTH = 50;
const MINUS_ONE = 0x7f;
/** The estimate of a function's frame on the thread's stack. */
const FRAME_BYTES = { each: 64, forAValue: 8 };

/** The indexes of the globals that the meter adds. */
export interface Counters {
  /** How many instructions may still run. Below zero, the time is up. */
  fuel: number;
  /** How many bytes of the call stack are left. Below zero, the calls went too deep. */
  stack: number;
  /** What the last `memory.grow` gave, which is -1 if the memory was full. */
  grown: number;
}

interface MeteredFunction {
  body: Uint8Array;
  /** A compiler's time and memory grow with this, as it keeps the function's values and loops for each branch. */
  intricacy: number;
}

export function meterFunction(
  body: Uint8Array,
  params: number,
  signatures: Signatures,
  counters: Counters,
): MeteredFunction {
  if (body.length > MAX_FUNCTION_BYTES)
    throw new UnfitModule(`has a function of over ${MAX_FUNCTION_BYTES / KIB} KiB`);
  const reader = new Reader(body);
  const groups = reader.list(() => ({ count: reader.number(), type: reader.valueType() }));
  const locals = groups.reduce((sum, { count }) => sum + count, params);
  const code = reader.rest();
  const { places, height, branches, loops } = survey(code, signatures);

  const added = additionsFor(counters, locals);
  groups.push({ count: 1, type: I64 }, { count: 2, type: I32 });
  const parts: Bytes[] = [
    unsigned(groups.length),
    groups.flatMap(({ count, type }) => [...unsigned(count), type]),
    added.atStart(FRAME_BYTES.each + FRAME_BYTES.forAValue * (locals + height), locals),
  ];
  let copied = 0;
  for (const place of places) {
    parts.push(code.subarray(copied, place.at), added.at(place));
    copied = place.at;
  }
  parts.push(code.subarray(copied));
  return { body: sized(joined(parts)), intricacy: (LEAST_WIDTH + locals + height + loops) * (branches + 1) };
}

/**
 * A function works on its own copies of the counters, in three new locals, since those can stay in registers. It hands
 * them over whenever other code takes control. So an exception needs no clean-up: its handler reads the fuel again, and
 * still knows its own depth.
 */
function additionsFor(counters: Counters, firstLocal: number) {
  const [fuel, stack, size] = [unsigned(firstLocal), unsigned(firstLocal + 1), unsigned(firstLocal + 2)];
  const [sharedFuel, sharedStack] = [unsigned(counters.fuel), unsigned(counters.stack)];
  // No handler can catch the trap of `unreachable`.
  const stopIf = (...mark: number[]) => [Op.if, NO_RESULT, ...mark, Op.unreachable, Op.end];
  const checkFuel = [
    ...[Op.localGet, ...fuel, Op.i64Const, 0, Op.i64LessThan],
    ...stopIf(Op.i64Const, MINUS_ONE, Op.globalSet, ...sharedFuel),
  ];
  const checkStack = [
    ...[Op.localGet, ...stack, Op.i32Const, 0, Op.i32LessThan],
    ...stopIf(Op.i32Const, MINUS_ONE, Op.globalSet, ...sharedStack),
  ];
  const pay = (...amount: number[]) => [Op.localGet, ...fuel, ...amount, Op.i64Sub, Op.localSet, ...fuel];
  const leave = [Op.localGet, ...fuel, Op.globalSet, ...sharedFuel];
  const fixed = {
    leave,
    call: [...leave, Op.localGet, ...stack, Op.globalSet, ...sharedStack],
    resume: [Op.globalGet, ...sharedFuel, Op.localSet, ...fuel],
    grown: [Op.localTee, ...size, Op.localGet, ...size, Op.globalSet, ...unsigned(counters.grown)],
  };

  return {
    /** A call has to clear the function's locals, so each of them is paid for. */
    atStart: (frameBytes: number, locals: number): number[] => [
      ...[Op.globalGet, ...sharedStack, Op.i32Const, ...signed(frameBytes), Op.i32Sub, Op.localSet, ...stack],
      ...checkStack,
      ...fixed.resume,
      ...pay(Op.i64Const, ...signed(locals)),
    ],
    at(place: Insertion): number[] {
      if (place.kind === 'stretch') {
        const payment = place.price > 0 ? pay(Op.i64Const, ...signed(place.price)) : [];
        return place.isChecked ? payment.concat(checkFuel) : payment;
      }
      if (place.kind !== 'bySize') return fixed[place.kind];
      // The size is the instruction's last operand, so it is on top of the stack.
      const amount = [Op.localGet, ...size, Op.i64FromU32, Op.i64Const, ...signed(place.price), Op.i64Mul];
      return [Op.localTee, ...size, ...pay(...amount), ...checkFuel];
    },
  };
}
