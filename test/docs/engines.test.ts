import semver from 'semver';
import { expect, it } from 'vitest';
import { textOf } from './markdown.js';

const supported = JSON.parse(textOf('package.json')).engines.node;

it('every locked package accepts every Node version that mtcg does', () => {
  const demanding = Object.entries(JSON.parse(textOf('package-lock.json')).packages)
    .map(([path, { engines }]) => ({ path, range: engines?.node }))
    .filter(({ range }) => range !== undefined);
  expect(demanding.length).toBeGreaterThan(1);
  expect(demanding.filter(({ range }) => !semver.subset(supported, range))).toEqual([]);
});

it('the README names the first version of each supported line of Node', () => {
  const firsts = supported.split('||').map((line) => semver.minVersion(line).version.replace(/(\.0)+$/, ''));
  const [sentence] = /Node\.js\s\d.*?\.\s/s.exec(textOf('README.md'));
  expect(sentence.match(/\d+(\.\d+)*/g)).toEqual(firsts);
});
