export const KIB = 1024;
export const MIB = 1024 * KIB;
export const WASM_PAGE_BYTES = 64 * KIB;

export const INSTRUCTIONS_A_SECOND = 10_000_000_000;
export const DEFAULT_BOT_CLOCK = { seconds: 5, increment: 0.1 };
export const BOT_CLOCK_LIMITS = { leastSeconds: 0.01, mostSeconds: 60, mostIncrement: 10 };
export const MAX_MEMORY_BYTES = 128 * MIB;
export const MAX_MEMO_BYTES = 64 * KIB;
export const MAX_OUTPUT_BYTES = 64 * KIB;

/** The room for calls within calls, by the meter's estimate of each function's frame. */
export const CALL_STACK_BYTES = 8 * MIB;
/** A thread's real stack is much larger, so that the estimate runs out first, at the same call on every machine. */
export const THREAD_STACK_MB = 64;
