export const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const DELETE = 0x7f;

/** What methods and header names are made of. */
export const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/** The items of a comma-separated header value, in lower case. */
export function listItems(value: string): string[] {
  return value
    .toLowerCase()
    .split(',')
    .map((item) => trimmedSlice(item, 0, item.length))
    .filter((item) => item !== '');
}

/** `trim` would also strip 0xA0, which may be the last byte of a UTF-8 character. */
export function trimmedSlice(text: string, start: number, end: number): string {
  while (start < end && text.charCodeAt(start) <= SPACE) start++;
  while (start < end && text.charCodeAt(end - 1) <= SPACE) end--;
  return text.slice(start, end);
}
