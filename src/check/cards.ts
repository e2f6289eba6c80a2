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

/** A new package of five equal cards. */
export function cardsNamed(name: string, damage: number): CourseCard[] {
  return Array.from({ length: 5 }, () => ({ id: randomUUID(), name, damage: damage.toFixed(1) }));
}

/** No speciality touches a battle of Orks, and their usual damage fits the course's deal. */
export const orks = (damage = 20) => cardsNamed('Ork', damage);
