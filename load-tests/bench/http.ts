import { run } from '../../test/support/processes.js';
import { table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import type { Lab } from './lab.js';
import { helloIn, startProgram } from './programs.js';
import { againstTwins, releasedHome, twinName } from './released.js';

const LAYERS = ['node:http', 'fastify', 'mtcg'];

/** Small answers on 64 keep-alive connections, under wrk. */
export async function http(lab: Lab): Promise<string> {
  const layers = LAYERS.map((name) => ({ name, args: [...helloIn(), name] }));
  if (lab.released) layers.push({ name: twinName('mtcg'), args: [...helloIn(releasedHome()), 'mtcg'] });
  const programs = await Promise.all(layers.map(({ args }) => startProgram(args)));
  try {
    for (const { url } of programs) await wrk(url, 1);
    const medians = await interleaved(lab, programs, ({ url }) => wrk(url, lab.seconds));
    const rows = [
      ['HTTP layer', 'Answers a second', 'Ratio'],
      ...medians.map(({ rate }, index) => [layers[index].name, rate, ratio(rate, medians[0].rate)]),
    ];
    return table(againstTwins(lab, 'Answers a second', rows));
  } finally {
    await Promise.all(programs.map((program) => program.stop()));
  }
}

async function wrk(url: string, seconds: number) {
  const { stdout } = await run('wrk', ['-t1', '-c64', `-d${seconds}s`, url]).catch(() => {
    throw new Error('This benchmark needs wrk on the PATH.');
  });
  const rate = /Requests\/sec: +([\d.]+)/.exec(stdout)?.[1];
  if (!rate || /Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk saw errors:\n${stdout}`);
  return { rate: Number(rate) };
}
