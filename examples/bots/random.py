# Plays any legal move. It fits every game that lists its moves.
def move(turn):
    return turn.moves[turn.roll(len(turn.moves))]
