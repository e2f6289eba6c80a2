// What the parts of the course's script share. Each part makes the script's calls in the script's order.
import { UserError } from '../../lib/errors.js';
import { COURSE_PACKAGES, courseCards } from '../cards.js';

// Where there are two statuses, one is mtcg's and the other is in the course's OpenAPI file.
export const DONE = [201, 200];
export const MAYBE_EMPTY = [200, 204];
export const NOT_YOURS = [403, 401];

export const ALL_CARDS = COURSE_PACKAGES.flat();
export const FIRST = {
  name: 'kienboec',
  password: 'daniel',
  stack: ALL_CARDS.slice(0, 20),
  deck: courseCards('1.1 1.2 1.3 3.5'),
  profile: ['Kienboeck', 'me playin...', ':-)'],
};
export const SECOND = {
  name: 'altenhof',
  password: 'markus',
  stack: ALL_CARDS.slice(20, 40),
  deck: courseCards('7.2 7.3 6.3 7.4'),
  profile: ['Altenhofer', 'me codin...', ':-D'],
};
export const PLAYERS = [FIRST, SECOND];

export type ScriptPlayer = typeof FIRST;

export const notEmpty = (thing: string) =>
  new UserError(
    `The server is not empty: it has ${thing} already. Empty its database, start it again, and repeat.`,
  );
