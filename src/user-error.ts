/** A mistake that a person can mend. Commands print its message as one line, with no stack. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  // Node reports a refused connection to a name with several addresses with an empty message.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
