import { UserError } from '../lib/errors.js';

/** The older editions call the scoreboard `/score`, and here it goes by its later name. */
const COURSE_PATHS = [
  '/users',
  '/sessions',
  '/packages',
  '/transactions/packages',
  '/cards',
  '/deck',
  '/stats',
  '/scoreboard',
  '/battles',
  '/tradings',
] as const;

export type CoursePath = (typeof COURSE_PATHS)[number];

/** Where a server has routes that the course has elsewhere. */
export type OwnPaths = Partial<Record<CoursePath, string>>;

/** Reads the values of `--route`, such as `/deck=/decks`. */
export function ownPathsOf(texts: readonly string[]): OwnPaths {
  const paths: OwnPaths = {};
  for (const text of texts) {
    // The slashes may be left out, since Git Bash takes a word that begins with one for a file.
    const [, from, to] = /^\/?([\w/]+)=\/?([\w.~-]+(?:\/[\w.~-]+)*)$/.exec(text) ?? [];
    if (!from || !to)
      throw new UserError(`--route takes the course's path and then yours, as in deck=decks, not "${text}".`);
    const path = COURSE_PATHS.find((known) => known === (from === 'score' ? '/scoreboard' : `/${from}`));
    if (!path) throw new UserError(`The course has no route /${from}. It has ${COURSE_PATHS.join(', ')}.`);
    if (paths[path]) throw new UserError(`--route names ${path} twice.`);
    paths[path] = `/${to}`;
  }
  return paths;
}
