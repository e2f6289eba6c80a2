import { useRef, useState } from 'preact/hooks';
import { isRefusal } from './api.js';
import { closeToast } from './toast.js';
import { changes } from './use-data.js';

/** Runs one change at a time, and then has the screen read again: even a refusal shows that it was out of date. */
export function useAction(onError: (message: string) => void) {
  const [isBusy, setBusy] = useState(false);
  const isRunning = useRef(false);

  async function run(action: () => unknown): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    closeToast();
    try {
      await action();
    } catch (error) {
      const doubt = isRefusal(error, 'cut_off') ? ' This may or may not have been done.' : '';
      onError((error as Error).message + doubt);
    }
    isRunning.current = false;
    setBusy(false);
    changes.value++;
  }
  return { run, isBusy };
}
