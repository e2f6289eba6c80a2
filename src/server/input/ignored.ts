import { excerpt } from '../../lib/refusal.js';
import { nameOf, type Path } from './path.js';

/** Well within what a proxy allows for the head of an answer. */
const MAX_LENGTH = 512;
const MORE = '...';

/** The keys and parameters of a request that have no effect, for the header `Ignored`. */
export class Ignored {
  header = '';

  add(path: Path): void {
    if (!this.header.endsWith(MORE)) this.addName(path.length > 0 ? nameOf(path.map(encoded)) : '(body)');
  }

  /** Also takes the `header` of another. */
  addName(name: string): void {
    if (name === '' || this.header.endsWith(MORE)) return;
    const fitting = this.header.length + name.length <= MAX_LENGTH ? name : MORE;
    this.header += this.header ? `, ${fitting}` : fitting;
  }
}

/** So that a key with a comma or a point reads as one. */
function encoded(step: PropertyKey): PropertyKey {
  if (typeof step !== 'string') return step;
  return encodeURIComponent(excerpt(step).toWellFormed()).replaceAll('.', '%2E') || '""';
}
