import { messageOf, Overloaded, PlayFailed } from '../lib/errors.js';
import type { Failure } from './tasks.js';

// For `then`, on what a thread has answered.

export function succeeded<T extends object>(result: T | Failure): T {
  if ('error' in result) throw new PlayFailed(result.error);
  return result;
}

export function failed(error: unknown): never {
  throw error instanceof Overloaded ? error : new PlayFailed(messageOf(error));
}
