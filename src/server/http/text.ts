import { isUtf8 } from 'node:buffer';

/** What Windows-1252 puts at 0x80 to 0x9F. Node 20's TextDecoder leaves these as Latin-1 controls. */
const WINDOWS_1252_EXTRAS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function decodeWindows1252(bytes: Buffer): string {
  // Latin-1 widened to UTF-16, which leaves only the extras to replace.
  const utf16 = Buffer.from(bytes.toString('latin1'), 'utf16le');
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index] as number;
    if (byte >= 0x80 && byte <= 0x9f)
      utf16.writeUInt16LE(WINDOWS_1252_EXTRAS.charCodeAt(byte - 0x80), index * 2);
  }
  return utf16.toString('utf16le');
}

/** UTF-8 if the bytes are that, else Windows-1252, in which every byte has a meaning. */
export function decodeText(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString('utf8') : decodeWindows1252(bytes);
}
