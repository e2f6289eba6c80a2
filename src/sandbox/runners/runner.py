"""Runs inside the sandbox, and turns the host's requests into calls of a Python bot. See interpreter.ts."""

import functools
import gc
import importlib.machinery
import json
import os
import random
import select
import sys
import time
import types

# These are loaded now, into the image, so that importing them costs a bot nothing.
for name in """abc array bisect collections collections.abc contextlib copy dataclasses datetime enum fractions functools
        heapq itertools logging math numbers operator pprint queue re statistics string struct textwrap timeit traceback
        typing warnings __future__""".split():
    __import__(name)

# Several modules try this out as they are imported, which would stop the bot.
del select.poll

FILE = "bot.py"
MAX_REPLY_LENGTH = 5000

loads = json.loads
encode = json.JSONEncoder(allow_nan=False, ensure_ascii=False, separators=(",", ":")).encode
now = time.perf_counter
bot = types.ModuleType("bot")
# This is given up to make room for reporting that the memory is full.
reserve = bytes(256 * 1024)


class Fault(Exception):
    pass


class Turn:
    """What a bot's function move is given."""

    def __init__(self, began, view, moves, seat, clock):
        self.view, self.moves, self.seat, self.clock = view, moves, seat, Clock(clock)
        self._began, self._increment = began, clock["increment"]

    def roll(self, sides):
        if not isinstance(sides, int) or sides < 1:
            raise ValueError("roll(n) needs a whole number from 1 up")
        return dice().randrange(sides)

    def fuel(self):
        spent = now() - self._began
        return 1 - spent / self._increment if spent < self._increment else 0.0


class Clock(dict):
    """Both clock.seconds and clock["seconds"] work."""

    seconds = property(lambda self: self["seconds"])
    increment = property(lambda self: self["increment"])


def draw():
    """Only a bot that wants chance asks the host for it. The host then knows which battles could have gone another way."""
    return int.from_bytes(os.urandom(16))


@functools.cache
def dice():
    return random.Random(draw())


class SeedsRandom:
    """Hands out the module random when it is first imported, with a seed of this battle's."""

    def find_spec(self, name, *_):
        return importlib.machinery.ModuleSpec(name, self) if name == "random" else None

    def create_module(self, _spec):
        random.seed(draw())
        return random

    def exec_module(self, _module):
        pass


def load(source):
    sys.modules["bot"] = bot
    exec(compile(source, FILE, "exec", dont_inherit=True), vars(bot))
    if not callable(getattr(bot, "move", None)):
        raise Fault("noFunction", "def move(turn):")
    return "null"


def play(turn):
    move = bot.move(turn)
    if move is None and None not in (turn.moves or ()):
        raise Fault("noMove", "None")
    try:
        return encode(move)
    except (TypeError, ValueError) as error:
        raise Fault("notJson", str(error)) from None


def line_of(error):
    """The last line of the bot's own file on the way to the error."""
    line = error.lineno if isinstance(error, SyntaxError) and error.filename == FILE else None
    step = error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == FILE:
            line = step.tb_lineno
        step = step.tb_next
    return line


def running_line():
    frame = sys._getframe()
    while frame and frame.f_code.co_filename != FILE:
        frame = frame.f_back
    return frame and frame.f_lineno


def reply_to(request):
    began = now()
    request = loads(request)
    if "source" in request:
        return load(request["source"])
    return play(Turn(began, **request)) if request else encode(running_line())


def answer(request):
    global reserve
    # A collection would walk the frames of a bot that was stopped in mid-step.
    if request == b"{}":
        gc.disable()
    try:
        reply = reply_to(request.decode())
    except Fault as fault:
        reply = "!" + encode([*fault.args, None])
    except BaseException as error:
        # The error holds on to all that the bot has built, and freeing that could take long.
        reserve = error
        words = error.msg if isinstance(error, SyntaxError) else str(error)
        reply = "!" + encode(["threw", ": ".join(filter(None, [type(error).__name__, words]))[:500], line_of(error)])
    return reply[:MAX_REPLY_LENGTH].encode(errors="backslashreplace")


# The first use of each of these prepares things that no bot should pay for.
load("import dataclasses\n@dataclasses.dataclass\nclass Position:\n  column: int\ndef move(turn): return turn.roll(7)")
play(Turn(0, **loads('{"view": {}, "moves": [1.5], "seat": 0, "clock": {"increment": 1}}')))
bot = types.ModuleType("bot")
dice.cache_clear()
del sys.modules["random"]
sys.meta_path.insert(0, SeedsRandom())
# Collections then pass over all that is in the image, which is quicker and leaves its pages unchanged.
gc.collect()
gc.freeze()
