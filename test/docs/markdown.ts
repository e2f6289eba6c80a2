import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { packageFile } from '../../src/lib/package-file.js';

export const textOf = (page) => readFileSync(resolve(packageFile(''), page), 'utf8');

/** The page's fenced blocks in one language. */
export function blocksOf(page, language) {
  const blocks = [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)];
  return blocks.filter(([, tag]) => tag === language).map(([, , code]) => code);
}

/** The rows, as lists of cells, of the page's tables whose head starts with these cells. */
export function rowsOf(page, ...head) {
  const cellsOf = (line) => line.slice(2, -2).split(/ ?(?<!\\)\| ?/);
  return (textOf(page).match(/(^\|.*\|\n)+/gm) ?? [])
    .map((table) => table.trimEnd().split('\n').map(cellsOf))
    .filter(([cells]) => head.every((cell, index) => cells[index] === cell))
    .flatMap((rows) => rows.slice(2));
}

/** What a cell has between backticks. */
export function codeIn(cell) {
  return [...cell.matchAll(/`([^`]+)`/g)].map(([, code]) => code);
}
