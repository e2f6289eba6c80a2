import { useRef, useState } from 'preact/hooks';
import { isRefusal } from './api.js';
import { closeToast, toast } from './toast.js';
import { changes } from './use-data.js';

export function toastError(error: Error): void {
  toast(error.message, true);
}

/** Runs one change at a time, and then has the screen read again: even a refusal shows that it was out of date. */
export function useAction(onError = toastError) {
  const [isBusy, setBusy] = useState(false);
  const isRunning = useRef(false);

  /** `done` is said if it succeeds. */
  async function run(action: () => unknown, done?: string): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    closeToast();
    try {
      await action();
      if (done) toast(done);
    } catch (caught) {
      const error = caught as Error;
      onError(
        isRefusal(error, 'cut_off')
          ? new Error(`${error.message} This may or may not have been done.`)
          : error,
      );
    }
    isRunning.current = false;
    setBusy(false);
    changes.value++;
  }
  return { run, isBusy };
}
