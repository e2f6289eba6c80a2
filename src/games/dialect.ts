/**
 * What a plugin's results may depend on, besides its code. All new battles are played in `STANDARD`. Up to release 2.0.0,
 * a battle was played in the dialect of its machine, and no record says which that was.
 */
export interface Dialect {
  /** `0.9 ** 4` is 0.6561000000000001 by V8's own code, up to Node 22. Node 24 asks the C library, and gets 0.6561. */
  powers: 'v8' | 'libc';
  /** The default of `toLocaleString`, `localeCompare` and `Intl`. */
  locale: string;
}

export const STANDARD: Dialect = { powers: 'v8', locale: 'en-US' };

const MACHINES_LOCALE = new Intl.NumberFormat().resolvedOptions().locale;
/** The most common languages, and the regions that write numbers or dates unlike the rest of their language. */
const LIKELY_LOCALES =
  `de fr es it pt nl pl ru sv tr ja zh ko en-GB en-AU en-CA en-IE en-IN en-NZ en-SG en-ZA en-DK de-AT de-CH
  fr-BE fr-CA fr-CH it-CH nl-BE pt-PT es-419 es-AR es-CL es-CO es-MX es-US ar-EG ar-SA zh-HK zh-TW`.split(
    /\s+/,
  );

/** The locales in which an old battle may have been played, the likeliest first. */
export function localesToTry(): string[] {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const languages = Intl.NumberFormat.supportedLocalesOf(
    letters.flatMap((first) => letters.map((second) => first + second)),
  );
  return [...new Set([MACHINES_LOCALE, STANDARD.locale, ...LIKELY_LOCALES, ...languages])];
}
