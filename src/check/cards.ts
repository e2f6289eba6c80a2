import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../lib/package-file.js';

export interface CourseCard {
  id: string;
  name: string;
  /** As it is sent, with a decimal point. */
  damage: string;
}

/** The course's nine packages. `scripts/course.sh` reads the same file. */
export const COURSE_PACKAGES: readonly CourseCard[][] = readFileSync(
  packageFile('src/check/course-cards.txt'),
  'utf8',
)
  .trim()
  .split('\n\n')
  .map((lines) =>
    lines.split('\n').map((line) => {
      const [id = '', name = '', damage = ''] = line.split(':');
      return { id, name, damage };
    }),
  );

/** The course's cards at these places: "7.2" is the second card of the seventh package. */
export function courseCards(places: string): CourseCard[] {
  return places.split(' ').map(courseCard);
}

export function courseCard(place: string): CourseCard {
  const [pack = 0, card = 0] = place.split('.').map(Number);
  return COURSE_PACKAGES[pack - 1]?.[card - 1] as CourseCard;
}

/** Five equal monsters that no speciality touches, so of two such decks the stronger one always wins. */
export function newPackage(damage: number): CourseCard[] {
  return Array.from({ length: 5 }, () => ({ id: randomUUID(), name: 'Ork', damage: damage.toFixed(1) }));
}
