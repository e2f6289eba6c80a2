import { UserError } from '../lib/errors.js';
import type { Request } from './exchange.js';
import { isAccepted, type Probe, type Reply } from './probe.js';
import type { Failure } from './report.js';

/** One call as one check. `usual` is mtcg's status, and `inspect` looks at an answer of that class. */
export function call(
  probe: Probe,
  what: string,
  request: Request,
  usual: number,
  inspect?: (reply: Reply) => void,
) {
  return probe.report.check(titleOf(request, what), async () => {
    const reply = await probe.send(request);
    probe.judge(reply, usual);
    inspect?.(reply);
  });
}

/** A call that only an empty server takes. Not every server tells a duplicate by 409, so `exists` may ask further. */
export function create(probe: Probe, what: string, request: Request, thing: string, exists?: Request) {
  const { report, url } = probe;
  return report.check(titleOf(request, what), async () => {
    const reply = await probe.send(request).catch((error: Failure) => {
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

function titleOf({ method, path }: Request, what: string): string {
  return `${method} ${path.replace(/[\da-f-]{36}$/, 'ID')} ${what}`;
}
