/** `fetch` drops the byte order mark, by which Excel knows UTF-8. */
export function saveCsv(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob(['\uFEFF', text], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}
