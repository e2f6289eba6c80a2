export const MIN_SECURE_PASSWORD_LENGTH = 8;
export const MAX_PASSWORD_LENGTH = 256;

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
