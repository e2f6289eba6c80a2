import { excerpt } from '../../lib/refusal.js';
import { faultyList, findColumn, getColumn, type Row } from './table.js';

const WHOLE_NAME = ['Full name', 'Real name', 'Student name', 'Student'];
const FIRST_NAME = ['First name', 'First names', 'Given name', 'Given names', 'Forename', 'Vorname'];
const LAST_NAME = ['Last name', 'Surname', 'Family name', 'Nachname', 'Familienname'];

/** The headers that the admin has chosen. */
export interface Headers {
  username: string;
  /** The cells of these columns are joined. If none is chosen, the usual headers of names are looked for. */
  name?: string[] | undefined;
  keep?: string[] | undefined;
}

export interface Columns {
  header: Row;
  username: number;
  names: number[];
  kept: number[];
  password: number | undefined;
}

/** Where a class list with this header has each of its parts. */
export function columnsOf(header: Row, { username, name, keep = [] }: Headers): Columns {
  const placeOf = (title: string) => getColumn(header, title);
  const columns = {
    header,
    username: placeOf(username),
    names: name?.map(placeOf) ?? usualNames(header),
    kept: [...new Set(keep.map(placeOf))],
    password: findColumn(header, 'Password'),
  };
  const { password = -1 } = columns;
  if ([columns.username, ...columns.names, ...columns.kept].includes(password)) {
    const title = excerpt(header.cells[password] ?? '');
    throw faultyList(`The column "${title}" holds passwords, which are never stored. Choose another.`);
  }
  return columns;
}

function usualNames(header: Row): number[] {
  const name = findColumn(header, 'Name');
  const first = findColumn(header, ...FIRST_NAME);
  const last = findColumn(header, ...LAST_NAME);
  if (first !== undefined && last !== undefined) return name === undefined ? [first, last] : [name];
  // Beside one half of a name, as in "Name, Surname" or "First name, Name", that column is the other half.
  if (name !== undefined) return [...new Set([first ?? name, last ?? name])];
  const only = findColumn(header, ...WHOLE_NAME) ?? first ?? last;
  return only === undefined ? [] : [only];
}
