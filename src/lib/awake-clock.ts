/**
 * A coarse clock for deadlines that stands still while the process is frozen. A wall-clock timer
 * fires the moment a process resumes, before it has read the answers that came in the meantime.
 */
const TICK_MS = 50;
const LONGEST_STEP_MS = 500;

interface Alarm {
  atMs: number;
  ring: (() => void) | undefined;
}

/** Nearly all alarms are cancelled. Sweeping them out at each tick costs less than taking each out of a set. */
let alarms: Alarm[] = [];
let nowMs = 0;
let lastTickMs = performance.now();

setInterval(() => {
  const tickMs = performance.now();
  nowMs += Math.round(Math.min(tickMs - lastTickMs, LONGEST_STEP_MS));
  lastTickMs = tickMs;
  const due = alarms.filter(({ atMs }) => atMs <= nowMs);
  alarms = alarms.filter(({ atMs, ring }) => ring && atMs > nowMs);
  for (const { ring } of due) ring?.();
}, TICK_MS).unref();

export function awakeMs(): number {
  return nowMs;
}

/** Calls `ring` once the process has been awake for `delayMs`. Returns a function that cancels it. */
export function afterAwake(delayMs: number, ring: () => void): () => void {
  const alarm: Alarm = { atMs: nowMs + delayMs, ring };
  alarms.push(alarm);
  return () => {
    alarm.ring = undefined;
  };
}

/** Settles as `work` does, unless `dueMs` comes first. The work itself goes on. */
export function byDeadline<T>(work: Promise<T>, dueMs: number, lateError: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = afterAwake(dueMs - nowMs, () => reject(lateError()));
    void work.then(resolve, reject).then(cancel);
  });
}
