import { STANDARD } from '../../games/dialect.js';

const FORMATTERS = [
  'Collator',
  'DateTimeFormat',
  'DisplayNames',
  'ListFormat',
  'NumberFormat',
  'PluralRules',
  'RelativeTimeFormat',
  'Segmenter',
] as const;

/** Each with the place of `locales` among its parameters. */
const METHODS: [owner: object, name: string, place: number][] = [
  [Number.prototype, 'toLocaleString', 0],
  [BigInt.prototype, 'toLocaleString', 0],
  [Date.prototype, 'toLocaleString', 0],
  [Date.prototype, 'toLocaleDateString', 0],
  [Date.prototype, 'toLocaleTimeString', 0],
  [String.prototype, 'toLocaleLowerCase', 0],
  [String.prototype, 'toLocaleUpperCase', 0],
  [String.prototype, 'localeCompare', 1],
];

/** The locale that this thread's plugins get when they name none, and whether any has done so yet. */
export const defaultLocale = { name: STANDARD.locale, isUsed: false };

const namesNone = (locales: unknown) =>
  locales === undefined || locales === 'default' || (Array.isArray(locales) && locales.length === 0);

function withDefault(args: unknown[], place: number): unknown[] {
  if (!namesNone(args[place])) return args;
  defaultLocale.isUsed = true;
  return Object.assign([...args], { [place]: defaultLocale.name });
}

/** Node takes its default from the environment as it starts, and has no way to set it. */
export function takeOverDefaultLocale(): void {
  for (const [owner, name, place] of METHODS) {
    const apply = (method: () => unknown, self: unknown, args: unknown[]) =>
      Reflect.apply(method, self, withDefault(args, place));
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
  }
  for (const name of FORMATTERS) {
    const Formatter = Intl[name] as unknown as new (...args: unknown[]) => object;
    const make = (args: unknown[]) =>
      namesNone(args[0])
        ? followingDefault(() => new Formatter(...withDefault(args, 0)))
        : new Formatter(...args);
    Reflect.set(
      Intl,
      name,
      new Proxy(Formatter, { construct: (_, args) => make(args), apply: (_, _self, args) => make(args) }),
    );
  }
}

/** A plugin may make its formatter once, at its top level, and the default may change afterwards. */
function followingDefault(make: () => object): object {
  let made = { locale: defaultLocale.name, formatter: make() };
  function member(key: string | symbol, args: unknown[]): unknown {
    if (made.locale !== defaultLocale.name) made = { locale: defaultLocale.name, formatter: make() };
    return Reflect.apply(Reflect.get(made.formatter, key), made.formatter, args);
  }
  return new Proxy(made.formatter, {
    get(first, key) {
      const value = Reflect.get(first, key);
      return typeof value === 'function' ? (...args: unknown[]) => member(key, args) : value;
    },
  });
}
