/** The checksum of nothing. */
export const EMPTY_CHECKSUM = 0x811c9dc5 | 0;

/**
 * Mixes the low 32 bits of a number into a signed 32-bit checksum. Checksums are stored with
 * battles, so this may never change.
 *
 * @example
 * [3, 1, 4].reduce(addToChecksum, EMPTY_CHECKSUM);
 */
export function addToChecksum(checksum: number, value: number): number {
  const mixed = Math.imul(checksum ^ value, 0x01000193);
  return mixed ^ (mixed >>> 15);
}

export function checksumOfText(text: string): number {
  let checksum = EMPTY_CHECKSUM;
  for (let index = 0; index < text.length; index++)
    checksum = addToChecksum(checksum, text.charCodeAt(index));
  return checksum;
}
