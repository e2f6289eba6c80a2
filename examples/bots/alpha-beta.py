# Plays connect4 by alpha-beta search, one ply deeper each time, for as long as the move's increment lasts.
import time
from math import inf

ROWS = 6
WIN = 10_000
# Good moves first cut off more of the search, and the middle is good.
ORDER = [3, 2, 4, 1, 5, 0, 6]
# The board is one list, column after column, with an empty rim so that no line runs over an edge.
STRIDE = ROWS + 1
# How many lines of four pass through each cell, from the edge to the middle.
LINES = [[3, 4, 5, 5, 4, 3], [4, 6, 8, 8, 6, 4], [5, 8, 11, 11, 8, 5], [7, 10, 13, 13, 10, 7]]


def cell_at(column, row):
    return (column + 1) * STRIDE + row + 1


class OutOfTime(Exception):
    pass


class Search:
    def __init__(self, turn):
        self.deadline = time.perf_counter() + turn.clock.increment
        self.positions = 0
        self.heights = [len(discs) for discs in turn.view["Columns"]]
        self.board = [0] * cell_at(8, ROWS)
        for column, discs in enumerate(turn.view["Columns"]):
            for row, disc in enumerate(discs):
                self.board[cell_at(column, row)] = 1 if disc == turn.seat else -1

    def makes_four(self, cell, side):
        board = self.board
        for step in (1, STRIDE, STRIDE + 1, STRIDE - 1):
            ahead, behind = cell + step, cell - step
            while board[ahead] == side:
                ahead += step
            while board[behind] == side:
                behind -= step
            if ahead - behind > 4 * step:
                return True
        return False

    def rate(self, column, side, lead, plies, alpha, beta):
        """What a move is worth to `side`, 1 or -1, which is ahead by `lead`. Only values from alpha to beta are exact."""
        self.positions += 1
        row = self.heights[column]
        cell = cell_at(column, row)
        if self.makes_four(cell, side):
            return WIN + plies
        lead += LINES[min(column, 6 - column)][row]
        if plies == 1:
            return lead
        if time.perf_counter() > self.deadline:
            raise OutOfTime

        self.board[cell] = side
        self.heights[column] += 1
        value = inf
        for reply in ORDER:
            if value > alpha and self.heights[reply] < ROWS:
                value = min(value, -self.rate(reply, -side, -lead, plies - 1, -min(beta, value), -alpha))
        self.heights[column] -= 1
        self.board[cell] = 0
        # With no reply, the board is full.
        return 0 if value == inf else value


def move(turn):
    search = Search(turn)
    columns = [column for column in ORDER if column + 1 in turn.moves]
    best, best_value, depth = columns[0], 0, 0
    try:
        while depth < 7 * ROWS - sum(search.heights) and abs(best_value) < WIN:
            found, found_value = None, -inf
            for column in columns:
                value = search.rate(column, 1, 0, depth + 1, found_value, inf)
                if value > found_value:
                    found, found_value = column, value
            best, best_value, depth = found, found_value, depth + 1
    except OutOfTime:
        pass  # A search that was cut short is not to be trusted, so the last whole one counts.
    print(f"column {best + 1}: {depth} plies, {search.positions} positions")
    return best + 1
