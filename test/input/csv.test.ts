import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { csvLinesOf } from '../../src/api/csv.js';
import { sheetReply } from '../../src/api/sheets.js';

const replyOf = (name, ...cells) =>
  sheetReply('csv', { name, head: ['Head'], slices: [[cells]], cellsOf: (row) => row });

it('marks the file as UTF-8, and keeps numbers and plain text as they are', async () => {
  const { body } = await replyOf('list', 'Łukasz, "II"', -5, 0.5, true, false, null, 'Anne-Marie');
  expect(body.toString()).toBe('\ufeffHead\r\n"Łukasz, ""II""",-5,0.5,true,false,,Anne-Marie\r\n');
});

it('lets no text start a formula, whichever separator the spreadsheet expects', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@;,"\t\n\r a'), maxLength: 8 });
  fc.assert(
    fc.property(text, (given) => {
      const file = csvLinesOf([['Head'], ['red', given]]);
      const [, cell] = parse(file, { from: 2, relax_column_count: true })[0];
      expect(cell.replaceAll("'", '')).toBe(given);
      expect(cell).not.toMatch(/^\s*[=+\-@]/);
      expect(file).not.toMatch(/[;\t\r\n][\s"]*[=+\-@]/);
    }),
    { seed: 1, numRuns: 2_000 },
  );
});

it("keeps a file's name inside its header", async () => {
  expect((await replyOf('a"\r\nb')).headers['Content-Disposition']).toBe('attachment; filename="a___b.csv"');
});
