export const MAX_SOURCE_BYTES = 256 * 1024;
export const MAX_MOVE_BYTES = 4 * 1024;
export const MAX_OUTPUT_BYTES = 4 * 1024;
export const MAX_MEMORY_BYTES = 32 * 1024 * 1024;
/** Small enough that a function which calls itself meets this limit, the same everywhere, before the thread's own. */
export const MAX_STACK_BYTES = 192 * 1024;
/** A move's fuel. The engine ticks once in 10,000 steps, and a step is a call or a branch. */
export const TICKS_A_MOVE = 250;
/** Built-in functions use no fuel, so this stands behind it. */
export const WALL_LIMIT_MS = 1_000;
