const MIB = 2 ** 20;

/** What the parts of a workbook that is read may unpack to. */
export const MAX_UNPACKED_BYTES = 16 * MIB;
/** The limit on the text in all cells that are read. A workbook stores a text once, however many cells it fills. */
export const MAX_CHARACTERS = 2_000_000;
/** The library builds a whole sheet in memory, so a workbook that is written has far fewer rows than a CSV file. */
export const MAX_WRITTEN_ROWS = 50_000;
export const HEAP_MIB = { read: 128, write: 512 };
