/** Two headers name the same column if their keys are equal, as those of `E-mail address:` and `email_address` are. */
export function headerKey(header: string): string {
  return header
    .replace(/[\s_-]|:\s*$/g, '')
    .normalize('NFC')
    .toLowerCase();
}
