import { run } from '../../test/support/processes.js';
import { table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import type { Lab } from './lab.js';
import { HELLO, startProgram } from './programs.js';

const LAYERS = ['node:http', 'fastify', 'mtcg'];

/** Small answers on 64 keep-alive connections, under wrk. */
export async function http(lab: Lab): Promise<string> {
  const programs = await Promise.all(LAYERS.map((layer) => startProgram([...HELLO, layer])));
  try {
    for (const { url } of programs) await wrk(url, 1);
    const medians = await interleaved(lab, programs, ({ url }) => wrk(url, lab.seconds));
    return table([
      ['HTTP layer', 'Answers a second', 'Ratio'],
      ...medians.map(({ rate }, index) => [LAYERS[index], rate, ratio(rate, medians[0].rate)]),
    ]);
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
