import { expect, it } from 'vitest';
import { ROUTES } from '../support/routes.js';
import { textOf } from './markdown.js';

it('the nginx example gives its long timeout to the routes that can wait, and to no other', () => {
  const patterns = textOf('examples/nginx.conf').match(/(?<="~\*).*(?=" @waiting;)/g);
  const lineOf = ({ method, path }) => `${method} ${path}`;
  expect(ROUTES.map(lineOf).filter((line) => patterns.some((pattern) => RegExp(pattern).test(line)))).toEqual(
    ROUTES.filter(({ parks, query }) => parks || query?.shape.wait).map(lineOf),
  );
});
