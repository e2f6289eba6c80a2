import type { DemandName } from './demands.js';
import type { Asked, Heard } from './exchange.js';
import { callTitle, isAccepted, isRefused, type Probe, sameness } from './probe.js';
import { Unfulfilled } from './verdicts.js';

interface Expectation {
  demand: DemandName;
  /** The statuses that get no note. They are all successes, or all refusals. */
  usual: number[];
  needs?: DemandName[];
  /** Looks at an answer whose status is of the right class. */
  inspect?(reply: Heard): unknown;
}

/** One call as one check. */
export function call(probe: Probe, what: string, request: Asked, expectation: Expectation): Promise<void> {
  const { demand, needs, usual, inspect } = expectation;
  return probe.check({ title: callTitle(request, what), demand, needs }, async () => {
    const reply = await expectStatus(probe, request, usual);
    await inspect?.(reply);
    return { answer: sameness(reply) };
  });
}

export const refuses = (probe: Probe, what: string, request: Asked, demand: DemandName, ...usual: number[]) =>
  call(probe, `refuses ${what}`, request, { demand, usual });

export async function expectStatus(probe: Probe, request: Asked, usual: number[]): Promise<Heard> {
  try {
    const reply = await probe.send(request);
    probe.judge(reply, usual);
    return reply;
  } catch (error) {
    if (!(error instanceof Unfulfilled)) throw error;
    const { reply } = error;
    if (usual.some((status) => status >= 400)) throw error.with({ isHarmless: !reply || !isAccepted(reply) });
    // A route that refuses what is right in the same words has not shown that it can tell what is wrong.
    throw reply && isRefused(reply) ? error.with({ emptyAnswer: sameness(reply) }) : error;
  }
}
