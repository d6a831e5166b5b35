"""The memory that one thread's machine code works in. Every place here is counted in 64-bit words."""

import ctypes
import mmap
from collections.abc import Sequence

from _rulespec.engines.simulator import LONGEST_TRAIL, MOST_STEPS
from rulespec import limits

(
    FUEL,  # rounds of loops left
    TRIES,  # candidates left to try
    DEPTH,  # of calls that can recurse
    FRAMES_USED,
    RECORDS_USED,
    TRACE_USED,
    BEST_WORTH,  # among the steps just listed
    STOP,  # Python sets it to end a long job early
    CHANCE,  # a simulator's own generator
    NEXT_GAME,  # the number of the one that a lane is at
    GAMES,  # this and the rest are totals over the games played
    DRAWS,
    UNFINISHED,
    ALL_TURNS,
    SQUARED_TURNS,
    WINS,  # the first of one for each player
) = range(16)
# Each also the first of one for each player.
PAYOFFS, SQUARED_PAYOFFS, TOTALS_END = (WINS + limits.PLAYERS * count for count in (1, 2, 3))

# The digests of the positions so far.
POSITIONS, MOST_POSITIONS = 64, 1 << 16
# The steps of the game being played, each as its length, how many steps were on offer (or -1 if that was not
# worked out), and then its words.
TRACE, TRACE_WORDS = POSITIONS + MOST_POSITIONS, 1 << 19
TRACE_HEAD = 2
# A probe keeps no trace. In its place are the last step's readings, and for each slot the one where its turn began.
READINGS, TURN_STARTS = TRACE, TRACE + TRACE_WORDS // 2
# Listed steps, each as a header of RECORD_HEAD words and then, for each choice, its node and its answer.
RECORDS, RECORD_WORDS = TRACE + TRACE_WORDS, 1 << 21
RECORD_LENGTH, RECORD_WORTH, RECORD_KEY, RECORD_TEXT, RECORD_HEAD = range(5)
LONGEST_STEP = 256
# A stack of copies of states.
FRAMES, FRAME_WORDS = RECORDS + RECORD_WORDS, 1 << 21
DEEPEST = 200
# The digests of some steps' texts, and a table twice as long.
TEXTS, MOST_TEXTS = FRAMES + FRAME_WORDS, 1 << 20
TEXTS_TABLE = TEXTS + MOST_TEXTS
# From here on, each place in the code that needs a buffer has its own.
BUFFERS = TEXTS_TABLE + 2 * MOST_TEXTS
# A simulator's first buffers: listed steps, the records and gists of some of them, its other arrays, and its slots.
STEPS = BUFFERS
KEPT, MOST_KEPT, KEPT_WORDS = STEPS + MOST_STEPS, 1 << 12, 32
GISTS = KEPT + MOST_KEPT * KEPT_WORDS
TRAIL = GISTS + MOST_KEPT
SITE_READINGS, MOST_READINGS = TRAIL + LONGEST_TRAIL, 2 * limits.CELLS_AND_SLOTS * limits.PLAYERS
CHANGES = SITE_READINGS + MOST_READINGS
SLOTS = CHANGES + MOST_READINGS


class Workspace:
    """A block of words. The system gives it a page only when that is first written."""

    def __init__(self, words: int) -> None:
        self._memory = mmap.mmap(-1, 8 * words, access=mmap.ACCESS_COPY)
        self.words = (ctypes.c_uint64 * words).from_buffer(self._memory)
        self.unsigned = memoryview(self._memory).cast("Q")
        self.address = ctypes.addressof(self.words)

    def write(self, place: int, words: Sequence[int]) -> None:
        self.words[place : place + len(words)] = [*words]

    def read(self, place: int, count: int) -> list[int]:
        found: list[int] = self.words[place : place + count]
        return found

    def view(self, place: int, count: int) -> memoryview:
        return memoryview(self._memory).cast("q")[place : place + count]
