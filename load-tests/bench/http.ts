import { table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import type { Lab } from './lab.js';
import { helloIn, startProgram } from './programs.js';
import { againstTwins, releasedHome, twinName } from './released.js';
import { wrk } from './wrk.js';

const LAYERS = ['node:http', 'fastify', 'mtcg'];

/** Small answers on 64 keep-alive connections, under wrk. */
export async function http(lab: Lab): Promise<string> {
  const layers = LAYERS.map((name) => ({ name, args: [...helloIn(), name] }));
  if (lab.released) layers.push({ name: twinName('mtcg'), args: [...helloIn(releasedHome()), 'mtcg'] });
  const programs = await Promise.all(layers.map(({ args }) => startProgram(args)));
  try {
    for (const { url } of programs) await wrk(64, 1, url);
    const medians = await interleaved(lab, programs, ({ url }) => wrk(64, lab.seconds, url));
    const rows = [
      ['HTTP layer', 'Answers a second', 'Ratio'],
      ...medians.map(({ rate }, index) => [layers[index].name, rate, ratio(rate, medians[0].rate)]),
    ];
    return table(againstTwins(lab, 'Answers a second', rows));
  } finally {
    await Promise.all(programs.map((program) => program.stop()));
  }
}
