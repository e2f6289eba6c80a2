import { UserError } from '../lib/errors.js';
import type { Asked } from './exchange.js';
import { type Heard, isAccepted, type Probe } from './probe.js';
import type { Unfulfilled } from './report.js';

/** One call as one check. `usual` is mtcg's status, and `inspect` looks at an answer of that class. */
export function call(
  probe: Probe,
  what: string,
  request: Asked,
  usual: number,
  inspect?: (reply: Heard) => void,
) {
  return probe.report.check(titleOf(request, what), async () => {
    const reply = await probe.send(request);
    probe.judge(reply, usual);
    inspect?.(reply);
  });
}

/** A call that only an empty server takes. Not every server tells a duplicate by 409, so `exists` may ask further. */
export function create(probe: Probe, what: string, request: Asked, thing: string, exists?: Asked) {
  const { report, url } = probe;
  return report.check(titleOf(request, what), async () => {
    const reply = await probe.send(request).catch((error: Unfulfilled) => {
      if (error.silence !== 'unreachable' || report.passed + report.failed > 0) throw error;
      throw new UserError(
        `Nothing answers at ${url.origin}: ${error.got}. Is the server running, on that port?`,
      );
    });
    const second = exists && !isAccepted(reply) ? await probe.attempt(exists) : undefined;
    if (reply.status === 409 || (second && 'status' in second && isAccepted(second)))
      throw new UserError(
        `The server is not empty: it has ${thing} already. Empty its database, start it again, and repeat.`,
      );
    probe.judge(reply, 201);
  });
}

function titleOf({ method, path }: Asked, what: string): string {
  return `${method} ${path.replace(/[\da-f-]{36}$/, 'ID')} ${what}`;
}
