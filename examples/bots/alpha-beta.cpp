// Plays connect4 by alpha-beta search, one ply deeper each time, for as long as the move's increment lasts. Build it with:
// clang++ --target=wasm32-wasi -O2 -fno-exceptions -Wl,--stack-first,-z,stack-size=1048576 alpha-beta.cpp -o alpha-beta.wasm
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

using Clock = std::chrono::steady_clock;

constexpr int ROWS = 6, WIN = 10000, ENDLESS = 1000000;
// Good moves first cut off more of the search, and the middle is good.
constexpr int ORDER[] = {3, 2, 4, 1, 5, 0, 6};
// The board is one list, column after column, with an empty rim so that no line runs over an edge.
constexpr int STRIDE = ROWS + 1;
constexpr int cellAt(int column, int row) { return (column + 1) * STRIDE + row + 1; }
// How many lines of four pass through each cell, from the edge to the middle.
constexpr int LINES[4][ROWS] = {{3, 4, 5, 5, 4, 3}, {4, 6, 8, 8, 6, 4}, {5, 8, 11, 11, 8, 5}, {7, 10, 13, 13, 10, 7}};

int board[cellAt(8, ROWS)], heights[7];
long positions;
Clock::time_point deadline;
bool isTimeUp;

bool makesFour(int cell, int side) {
  for (int step : {1, STRIDE, STRIDE + 1, STRIDE - 1}) {
    int length = 1;
    for (int next = cell + step; board[next] == side; next += step) length++;
    for (int next = cell - step; board[next] == side; next -= step) length++;
    if (length >= 4) return true;
  }
  return false;
}

// What a move is worth to `side`, 1 or -1, which is ahead by `lead`. Only values from `alpha` to `beta` are exact.
int rate(int column, int side, int lead, int plies, int alpha, int beta) {
  // Reading the clock costs as much as several positions do.
  if (++positions % 1024 == 0) isTimeUp = Clock::now() > deadline;
  int cell = cellAt(column, heights[column]);
  if (makesFour(cell, side)) return WIN + plies;
  lead += LINES[std::min(column, 6 - column)][heights[column]];
  if (plies == 1 || isTimeUp) return lead;

  board[cell] = side;
  heights[column]++;
  int value = ENDLESS;
  for (int reply : ORDER)
    if (value > alpha && heights[reply] < ROWS)
      value = std::min(value, -rate(reply, -side, -lead, plies - 1, -std::min(beta, value), -alpha));
  heights[column]--;
  board[cell] = 0;
  // With no reply, the board is full.
  return value == ENDLESS ? 0 : value;
}

// The turn is one line of JSON without spaces. For this game, looking for its keys is enough.
char turn[4096];
const char *after(const char *key) { return std::strstr(turn, key) + std::strlen(key); }

int main() {
  std::fgets(turn, sizeof turn, stdin);
  deadline = Clock::now() + std::chrono::microseconds(long(std::atof(after("\"increment\":")) * 1e6));
  int seat = std::atoi(after("\"seat\":")), emptyCells = 7 * ROWS;
  const char *text = after("\"Columns\":[");
  for (int column = 0; column < 7; text++) {
    if (*text == ']') column++;
    if (*text != '0' && *text != '1') continue;
    board[cellAt(column, heights[column]++)] = *text - '0' == seat ? 1 : -1;
    emptyCells--;
  }

  int best = 0, bestValue = 0, depth = 0;
  while (depth < emptyCells && std::abs(bestValue) < WIN) {
    int found = 0, foundValue = -ENDLESS;
    for (int column : ORDER) {
      if (heights[column] == ROWS) continue;
      int value = rate(column, 1, 0, depth + 1, foundValue, ENDLESS);
      if (value > foundValue) found = column, foundValue = value;
    }
    // A search that was cut short is not to be trusted.
    if (isTimeUp) break;
    best = found, bestValue = foundValue, depth++;
  }
  std::fprintf(stderr, "column %d: %d plies, %ld positions\n", best + 1, depth, positions);
  std::printf("%d\n", best + 1);
}
