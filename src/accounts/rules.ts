const MIN_SECURE_PASSWORD_LENGTH = 8;
export const MAX_PASSWORD_LENGTH = 256;

/** If secure tokens do not allow this password, a sentence that says why. */
export function whyWeak(password: string, field: string): string | undefined {
  if ([...password.normalize('NFC')].length >= MIN_SECURE_PASSWORD_LENGTH) return undefined;
  return `${field} must have at least ${MIN_SECURE_PASSWORD_LENGTH} characters.`;
}

/** The settings that decide who gets in. */
export interface AccountRules {
  /** Without a choice they are classic, and only clients on this machine are served. */
  tokens?: 'classic' | 'secure';
  /** For secure tokens. Without it nobody is admin. */
  adminPassword?: string;
  closedRegistration: boolean;
  maxRegistrations: number;
}

/** What is known of whoever sends a request, before any lookup. */
export interface Visitor {
  /** What rate limits count against. */
  address: string;
  /** Set if that is a proxy's address, which all its clients would share. It tells the operator what to do. */
  addressFault: string | undefined;
  isAdmin: boolean;
  /** The header's value. */
  authorization: string | undefined;
}
