import { z } from 'zod';
import type { LineFault, RosterRow } from '../../../accounts/roster.js';
import { nameKey } from '../../../db/queries/players.js';
import { excerpt } from '../../../lib/refusal.js';
import { CsvTable, faultyCsv } from './csv-table.js';
import * as field from './fields.js';

export const MAX_ROSTER_ROWS = 2_000;

const account = z.object({
  Username: field.username,
  Name: field.name.nullable(),
  Password: field.password.refine((value) => !value.includes('\n'), 'must have no line end').nullable(),
});

interface Columns {
  username: string;
  /** Their cells are joined. Without them it is `Name`, if there is such a column. */
  name?: string[] | undefined;
}

/** The sound rows of a class list, and what is wrong with the others. No fault quotes a password. */
export function readClassList(file: string, columns: Columns): { rows: RosterRow[]; faults: LineFault[] } {
  const table = new CsvTable(file, columns.username, MAX_ROSTER_ROWS);
  if (table.rows.length > MAX_ROSTER_ROWS)
    throw faultyCsv(`A roster takes up to ${MAX_ROSTER_ROWS} rows. Send this one in parts.`);
  const usernameAt = table.get(columns.username);
  const namesAt = columns.name?.map((name) => table.get(name)) ?? [table.find('Name')];
  const passwordAt = table.find('Password');

  const rows: RosterRow[] = [];
  const faults: LineFault[] = [];
  const firstLines = new Map<string, number>();
  for (const { line, cells } of table.rows) {
    const cell = (place: number | undefined) => cells[place ?? -1] ?? '';
    const Username = cell(usernameAt).trim();
    const nameCells = namesAt.map(cell);
    const Name = nameCells.join(' ').replace(/\s+/g, ' ').trim() || null;
    const given = account.safeParse({ Username, Name, Password: cell(passwordAt) || null });
    const firstLine = firstLines.get(nameKey(Username));
    if (firstLine === undefined) firstLines.set(nameKey(Username), line);

    const fault = (text: string) => faults.push({ line, text });
    if (cells.slice(table.header.cells.length).some(Boolean))
      fault(`It has more cells than the header. Put quotes around text with a "${table.separator}".`);
    else if (nameCells.some((text) => text.includes('\n') && text.includes(table.separator)))
      fault('Its name runs on into the next lines. Look for a quote that is not closed.');
    else if (Username === '') fault('The username is missing.');
    else if (!given.success) {
      for (const { path, message } of given.error.issues)
        fault(
          `${path[0] === 'Username' ? `The username "${excerpt(Username)}"` : String(path[0])} ${message}.`,
        );
    } else if (firstLine !== undefined) fault(`The username ${Username} is on line ${firstLine} too.`);
    else rows.push({ line, ...given.data });
  }
  return { rows, faults };
}
