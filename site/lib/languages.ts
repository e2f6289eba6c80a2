import type { Tournament } from './types.js';

export type Language = NonNullable<Tournament['Languages']>[number];
/** A language whose bots are text, and so can be edited here. */
export type Script = Exclude<Language, 'wasm'>;

const JAVASCRIPT = `// This function is called for each of your bot's moves.
//   view     what the game shows you
//   moves    the legal moves, or null if the game lists none
//   seat     0 or 1
//   roll(n)  a random whole number from 0 to n - 1
//   clock    your seconds, and the increment for each move
export default function move({ view, moves, seat, roll, clock }) {
  console.log('I see', view);
  return moves[roll(moves.length)];
}
`;

const PYTHON = `# This function is called for each of your bot's moves.
#   turn.view     what the game shows you
#   turn.moves    the legal moves, or None if the game lists none
#   turn.seat     0 or 1
#   turn.roll(n)  a random whole number from 0 to n - 1
#   turn.clock    your seconds, and the increment for each move
def move(turn):
    print("I see", turn.view)
    return turn.moves[turn.roll(len(turn.moves))]
`;

const CPP = `// This program is started for each of your bot's moves. It reads the turn as one
// line of JSON, and prints its move as one line of JSON. Build it with:
// clang++ --target=wasm32-wasi -O2 -fno-exceptions bot.cpp -o bot.wasm
#include <cstdio>
#include <cstring>

static char turn[1 << 20];

int main() {
  fgets(turn, sizeof turn, stdin);
  fprintf(stderr, "I see %s", turn);

  // Plays the first legal move. The view comes before the moves, so take the last such key.
  const char *key = "\\"moves\\":[", *next = turn;
  while (const char *found = strstr(next, key)) next = found + strlen(key);
  bool inText = false;
  for (int depth = 0; *next && (inText || depth > 0 || !strchr(",]", *next)); next++) {
    if (*next == '\\\\') putchar(*next++);
    else if (*next == '"') inText = !inText;
    else if (!inText) depth += !!strchr("[{", *next) - !!strchr("]}", *next);
    putchar(*next);
  }
  puts("");
}
`;

export const LANGUAGES: Record<Language, { name: string; endings: string[]; starter: string }> = {
  javascript: { name: 'JavaScript', endings: ['.js', '.mjs'], starter: JAVASCRIPT },
  python: { name: 'Python', endings: ['.py'], starter: PYTHON },
  wasm: { name: 'Compiled to WebAssembly', endings: ['.wasm'], starter: CPP },
};

export function fileNameIn(language: Language): string {
  return `bot${LANGUAGES[language].endings[0]}`;
}
