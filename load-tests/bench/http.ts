import { table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import type { Lab } from './lab.js';
import { HELLO, startProgram } from './programs.js';
import { wrk } from './wrk.js';

const LAYERS = ['node:http', 'fastify', 'mtcg'];

/** Small answers on 64 keep-alive connections, under wrk. */
export async function http(lab: Lab): Promise<string> {
  const programs = await Promise.all(LAYERS.map((name) => startProgram([...HELLO, name])));
  try {
    for (const { url } of programs) await wrk(64, 1, url);
    const medians = await interleaved(lab, programs, ({ url }) => wrk(64, lab.seconds, url));
    const rows = [
      ['HTTP layer', 'Answers a second', 'Ratio'],
      ...medians.map(({ rate }, index) => [LAYERS[index], rate, ratio(rate, medians[0].rate)]),
    ];
    return table(rows);
  } finally {
    await Promise.all(programs.map((program) => program.stop()));
  }
}
