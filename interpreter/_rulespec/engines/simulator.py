"""A game as a search sees it: states in numbered slots, and steps as numbers."""

import mmap
from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar

from _rulespec.engines.candidates import Candidate, move_of
from _rulespec.engines.sites import Sites
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.schema import Data
from rulespec.program.slots import CURRENT_MOVE, RESTING_AT, TURNS

T = TypeVar("T")
SLOT_COUNT, MOST_STEPS = 2048, 1 << 21
# In place of a seat. Any other number below 0 says that the rules failed.
OVER = -8
FAILED = -1
# An outcome has two bits for each seat, which hold one of these.
LOST, DREW, WON = range(3)
LARGEST_WORTH = 1 << 28
# A gist holds a step's last cell and its first, each counted from 1; two flags; and above them the step's sort.
CELL_BITS = 16
CELL_MASK, TAKES, IS_FORCED, SORT_AT = (1 << CELL_BITS) - 1, 1 << 2 * CELL_BITS, 2 << 2 * CELL_BITS, 2 * CELL_BITS + 2
SORT_MASK, SORT_FACTOR = (1 << 20) - 1, 1021
# A mark stands for a step and the seat that takes it: `step % MARKS * limits.PLAYERS + seat`.
MARKS, LONGEST_TRAIL = 40_009, 1000

Stop = Callable[[], bool]


def whole_numbers(count: int) -> memoryview:
    """Makes an array of zeros. The system gives each page only when it is first written."""
    return memoryview(mmap.mmap(-1, 8 * max(1, count), access=mmap.ACCESS_COPY)).cast("q")


def small_numbers(count: int) -> memoryview:
    return whole_numbers((count + 1) // 2).cast("B").cast("i")


def fractions(count: int) -> "memoryview[float]":
    return whole_numbers(count).cast("B").cast("d")


def rough_fractions(count: int) -> "memoryview[float]":
    return small_numbers(count).cast("B").cast("f")


def array_of(numbers: Sequence[int]) -> memoryview:
    return memoryview(array("i", numbers or [0]))


class Simulator(Protocol):
    """Runs kernels on one game. Slots in use at once must hold one line of play, since they share its past.

    `trail` has the marks of the last playout's steps. `readings` has each seat's reading of each of the `sites`.
    """

    engine: str
    # How much machine code it has, which tells roughly how slow a step is.
    size: int = 0
    program: Program
    sites: Sites
    steps: memoryview
    trail: memoryview
    readings: memoryview
    changes: memoryview

    def prepare(self, kernel: object) -> object:
        """Does now whatever would make the kernel's first run slow."""

    def twin(self) -> "Simulator | None":
        """Gives another simulator, for another core; or None where that would not pay."""
        return None

    def run(self, kernel: Callable[..., int], *arguments: int, stop: Stop | None = None) -> int:
        """Calls a method of a kernel. Once `stop` says so, `is_stopped` does too."""

    def begin(self, data: Data, seed: int) -> None:
        """Puts a state in slot 0, and seeds the simulator's own chance."""

    def data(self, slot: int) -> Data: ...

    def _read(self, slot: int, field: int) -> int:
        """Reads one of the numbers that every state starts with."""

    def candidate(self, slot: int, step: int) -> Candidate: ...

    def find(self, step: int, legal: Mapping[Candidate, T]) -> T:
        """Picks out a step of slot 0 from its legal candidates."""

    def is_in_turn(self, slot: int) -> bool:
        return self._read(slot, CURRENT_MOVE) >= 0

    def move_begun(self, slot: int, step: int) -> int | None:
        """Gives the index of the move that a step begins, or None if it begins no turn."""
        return move_of(self.program, self.candidate(slot, step)) if self.offers_moves(slot) else None

    def offers_moves(self, slot: int) -> bool:
        return isinstance(self.program.graph.nodes[self._read(slot, RESTING_AT)].action, code.Turn)

    # Kernels may call the rest.

    def copy(self, to: int, source: int) -> int: ...

    def asked(self, slot: int) -> int: ...

    def turns(self, slot: int) -> int:
        return self._read(slot, TURNS)

    def list_steps(self, slot: int, at: int) -> int:
        """Lists them in `steps` from that index on. Gives how many: below 1 if the rules fail or there is no room."""

    def list_offers(self, slot: int, at: int) -> int:
        """Lists the steps more quickly, and perhaps with some that `play` will refuse.

        If it refuses them all, there may be others, which only `list_steps` finds.
        """

    def gist(self, slot: int, step: int) -> int:
        """Tells what a step that was just listed does, in a way that is the same on either engine.

        Its sort digests its move and those choices that are no cells. It `TAKES` if it ends on another's piece.
        """

    def read(self, slot: int, seat: int) -> int:
        """Brings a seat's `readings` up to date. Lists the places of those that differ in `changes`; gives how many."""

    def room(self, slot: int, cell: int) -> int:
        """Counts the empty cells that touch the group of the piece on a cell. It heeds no secret."""

    def play(self, to: int, source: int, step: int) -> int:
        """Plays a step, and gives who is asked next."""

    def play_out(self, slot: int, turns: int) -> int:
        """Plays at random for at most so many turns. Gives how many steps that took, or below 0 if the rules fail."""

    def outcome(self, slot: int) -> int: ...

    def hint(self, slot: int, seat: int) -> int:
        """Works out the hint, within LARGEST_WORTH of 0. Like `score`, it is 0 where there is none or it fails."""

    def score(self, slot: int, seat: int) -> int: ...

    def pieces(self, slot: int, seat: int) -> int:
        """Counts a player's pieces. It heeds no secret."""

    def key(self, slot: int) -> int:
        """Gives 63 bits that stand for what the asked player sees."""

    def history(self, slot: int) -> int:
        """Gives 63 bits that stand for the earlier positions, in a game that counts repetitions."""

    def imagine(self, slot: int, seat: int) -> int:
        """Draws the chance to come anew; and unless the seat is below 0, deals anew the pieces that it has not seen."""

    def reseed(self, seed: int) -> int:
        """Seeds the simulator's own chance, so that it deals and plays out as it did after that seed before."""

    def below(self, count: int) -> int: ...

    def is_stopped(self) -> int: ...
