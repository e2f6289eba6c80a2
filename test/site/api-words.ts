const API_WORDS = [
  /\b(GET|PUT|POST|DELETE)\b/,
  /(?<=^|\s)--[a-z]+/,
  /(?<!<[^>]*)\b[a-z]+=\w+/,
  /\bMTCG_\w+/,
  /\[\d+\]\.\w+/,
  /\b(?!JavaScript|WebAssembly)[A-Z][a-z]+(At|By|Clock|Seconds|Password|Name|Damage|Trade|Columns)\b/,
  /[\da-f]{8}-[\da-f]{4}-/,
  /\dT\d\d:\d\d|\bUTC\b/,
];

/** The routes, flags, keys, UUIDs and UTC times in a message. */
export function apiWordsIn(text) {
  return API_WORDS.flatMap((pattern) => pattern.exec(text)?.[0] ?? []);
}
