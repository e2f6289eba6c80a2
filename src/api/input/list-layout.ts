// What a class list holds, for an admin who has not yet said which of its columns to take.
import { headerKey } from '../../lib/header-key.js';
import type { Sheet } from '../workbook/read.js';
import { readCsvStart } from './csv-rows.js';
import { isHeader, type Row, tidied } from './table.js';
import { startOfSheet } from './workbook-rows.js';

/** The likeliest comes first. Canvas, Moodle and Google Classroom each have one of these. */
const USERNAME_HEADERS = ['Username', 'SIS Login ID', 'Login', 'Email address', 'Email', 'Student ID'];

interface Layout {
  sheet: string | undefined;
  /** The headers that are not empty. */
  columns: string[];
  /** The header of the usernames, if it was chosen or has a usual name. */
  username: string | undefined;
}

const titlesIn = ({ cells }: Row) => cells.map(tidied).filter(Boolean);

/** Without a column of usernames, the first row with the most cells is taken for the header. */
export function layoutOf(list: string | Sheet[], chosen: Partial<Omit<Layout, 'columns'>>): Layout {
  const isChosen = ({ name }: Sheet) => headerKey(name) === headerKey(chosen.sheet ?? name);
  const starts =
    typeof list === 'string'
      ? readCsvStart(list).map((row) => ({ sheet: undefined, row }))
      : list
          .filter(isChosen)
          .flatMap((sheet) => startOfSheet(sheet).map((row) => ({ sheet: sheet.name, row })));
  for (const title of chosen.username ? [chosen.username] : USERNAME_HEADERS) {
    const found = starts.find(({ row }) => isHeader(row, title));
    if (!found) continue;
    const columns = titlesIn(found.row);
    const username = columns.find((column) => headerKey(column) === headerKey(title));
    return { sheet: found.sheet, columns, username };
  }
  const [widest] = starts.toSorted((a, b) => titlesIn(b.row).length - titlesIn(a.row).length);
  return { sheet: widest?.sheet, columns: widest ? titlesIn(widest.row) : [], username: undefined };
}
