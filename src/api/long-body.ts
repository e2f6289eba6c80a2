import type { Body } from '../server/http/message.js';

const MAX_WHOLE_CHARACTERS = 1024 * 1024;

/**
 * The body that `pieces` make: whole if it is short, so that a failure still gets its status. A longer one is begun
 * anew for each client and streamed.
 *
 * @param goOn Throws once nobody waits for the answer.
 */
export async function wholeIfShort(pieces: () => AsyncGenerator<string>, goOn = () => {}): Promise<Body> {
  let text = '';
  for await (const piece of pieces()) {
    text += piece;
    if (text.length > MAX_WHOLE_CHARACTERS) return { [Symbol.asyncIterator]: pieces };
    goOn();
  }
  return text;
}
