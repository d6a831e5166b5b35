"""A game as a search sees it: states in numbered slots, and steps as numbers. This one runs on the plain engine."""

import functools
import hashlib
import mmap
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from _rulespec.engines.plain.engine import Engine
from _rulespec.engines.plain.runtime import Candidate, Data
from _rulespec.model.observation import rearranged
from _rulespec.model.step import Move
from rulespec import limits
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.components import ASKED, DRAWN, POSITIONS, TURNS, WINNERS
from rulespec.program.game import Program

SLOT_COUNT, MOST_STEPS = 2048, 1 << 21
# In place of a seat. Any other number below 0 says that the rules failed.
OVER = -8
FAILED = -1
# An outcome has two bits for each seat, which hold one of these.
LOST, DREW, WON = range(3)
LARGEST_WORTH = 1 << 28

Stop = Callable[[], bool]


def whole_numbers(count: int) -> memoryview:
    """Zeros. The system gives each page only when it is first written."""
    return memoryview(mmap.mmap(-1, 8 * count, access=mmap.ACCESS_COPY)).cast("q")


def fractions(count: int) -> "memoryview[float]":
    return whole_numbers(count).cast("B").cast("d")


class Simulator(ABC):
    """Slots that are in use at once must hold one line of play, since they share its earlier positions."""

    engine: str
    steps: memoryview

    def __init__(self, program: Program) -> None:
        self.program = program

    @abstractmethod
    def prepare(self, kernel: object) -> object:
        """Does now whatever would make the kernel's first run slow."""

    @abstractmethod
    def run(self, kernel: Callable[..., int], *arguments: int, stop: Stop | None = None) -> int:
        """Calls a method of a kernel. Once `stop` says so, `is_stopped` does too."""

    @abstractmethod
    def begin(self, data: Data, seed: int) -> bool:
        """Puts a state in slot 0, if it fits, and seeds the simulator's own chance."""

    @abstractmethod
    def data(self, slot: int) -> Data: ...

    @abstractmethod
    def component(self, slot: int, component: int) -> int:
        """One of the numbers that every state starts with."""

    @abstractmethod
    def candidate(self, slot: int, step: int) -> Candidate: ...

    @abstractmethod
    def move(self, step: int, legal: Sequence[Move]) -> Move:
        """Which of slot 0's moves that step is."""

    # Kernels may call the rest.

    @abstractmethod
    def copy(self, to: int, source: int) -> int: ...

    @abstractmethod
    def asked(self, slot: int) -> int: ...

    @abstractmethod
    def list_steps(self, slot: int, at: int) -> int:
        """Into `steps`, from that index on. Gives how many: less than 1 if the rules fail or there is no room."""

    @abstractmethod
    def play(self, to: int, source: int, step: int) -> int:
        """Gives who is asked next."""

    @abstractmethod
    def play_out(self, slot: int, turns: int) -> int:
        """At random, for at most so many turns. Gives how many steps that took, or less than 0 if the rules fail."""

    @abstractmethod
    def outcome(self, slot: int) -> int: ...

    @abstractmethod
    def hint(self, slot: int, seat: int) -> int:
        """Like `score`, it is 0 where there is none or it fails, and is no further from 0 than LARGEST_WORTH."""

    @abstractmethod
    def score(self, slot: int, seat: int) -> int: ...

    @abstractmethod
    def key(self, slot: int) -> int:
        """63 bits that stand for what the asked player sees."""

    @abstractmethod
    def history(self, slot: int) -> int:
        """63 bits that stand for the earlier positions, in a game that counts repetitions."""

    @abstractmethod
    def imagine(self, slot: int, seat: int) -> int:
        """Deals anew what that player has not seen, and the chance to come."""

    @abstractmethod
    def below(self, count: int) -> int: ...

    @abstractmethod
    def is_stopped(self) -> int: ...


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=8).digest()) >> 1


class PlainSimulator(Simulator):
    engine = "core"

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.steps = whole_numbers(MOST_STEPS)
        self._engine = engine = Engine(program)
        self._slots: list[Data] = [()] * SLOT_COUNT
        self._chance = random.Random(0)
        self._stop: Stop | None = None
        self._number = number = functools.lru_cache(1 << 16)(lambda step: _digest(engine.without_givens(step)))
        self._listed = functools.lru_cache(512)(lambda data: {number(step): step for step in engine.candidates(data)})

    def prepare(self, kernel: object) -> object:
        return kernel

    def run(self, kernel: Callable[..., int], *arguments: int, stop: Stop | None = None) -> int:
        self._stop = stop
        with limits.room_to_recurse():
            return kernel(*arguments)

    def begin(self, data: Data, seed: int) -> bool:
        self._slots[0] = data
        self._chance.seed(seed)
        return True

    def data(self, slot: int) -> Data:
        return self._slots[slot]

    def component(self, slot: int, component: int) -> int:
        return int(self._slots[slot][component])

    def candidate(self, slot: int, step: int) -> Candidate:
        return self._listed(self._slots[slot])[step]

    def move(self, step: int, legal: Sequence[Move]) -> Move:
        return {self._number(move._spelling.candidate): move for move in legal}[step]

    def copy(self, to: int, source: int) -> int:
        self._slots[to] = self._slots[source]
        return 0

    def asked(self, slot: int) -> int:
        asked: int = self._slots[slot][ASKED]
        return OVER if asked < 0 else asked

    def list_steps(self, slot: int, at: int) -> int:
        try:
            listed = self._listed(self._slots[slot])
        except RulesError:
            return FAILED
        if at + len(listed) > MOST_STEPS:
            return FAILED
        for index, step in enumerate(listed, at):
            self.steps[index] = step
        return len(listed)

    def play(self, to: int, source: int, step: int) -> int:
        try:
            self._slots[to] = self._engine.play(self._slots[source], self.candidate(source, step))
        except (RulesError, KeyError):
            return FAILED
        return self.asked(to)

    def play_out(self, slot: int, turns: int) -> int:
        data, steps = self._slots[slot], 0
        last_turn = data[TURNS] + turns
        try:
            while data[ASKED] >= 0 and data[TURNS] < last_turn and steps < limits.TURNS and not self.is_stopped():
                if not (candidates := self._engine.candidates(data)):
                    return FAILED
                data, steps = self._engine.play(data, self._chance.choice(candidates)), steps + 1
        except RulesError:
            return FAILED
        self._slots[slot] = data
        return steps

    def outcome(self, slot: int) -> int:
        drawn, winners = self._slots[slot][DRAWN], self._slots[slot][WINNERS]
        seats = range(len(self.program.components.players))
        return sum((DREW if drawn >> seat & 1 else WON if winners >> seat & 1 else LOST) << 2 * seat for seat in seats)

    def hint(self, slot: int, seat: int) -> int:
        return self._worth(self.program.hint, slot, seat)

    def score(self, slot: int, seat: int) -> int:
        return self._worth(next(iter(self.program.score), None), slot, seat)

    def _worth(self, formula: code.Function | None, slot: int, seat: int) -> int:
        try:
            worth = int(self._engine.evaluate(formula, self._slots[slot], seat)) if formula else 0
        except RulesError:
            return 0
        return max(-LARGEST_WORTH, min(worth, LARGEST_WORTH))

    def key(self, slot: int) -> int:
        data = self._slots[slot]
        seen: list[Any] = list(rearranged(self.program.components, data, max(0, data[ASKED]), list.sort, 0))
        seen[POSITIONS], seen[TURNS] = 0, data[TURNS] * self.program.reads_turns
        return _digest(seen)

    def history(self, slot: int) -> int:
        return sum(self._slots[slot][POSITIONS] or ()) & limits.LARGEST_NUMBER

    def imagine(self, slot: int, seat: int) -> int:
        shuffle, seed = self._chance.shuffle, self._chance.getrandbits(64)
        self._slots[slot] = rearranged(self.program.components, self._slots[slot], seat, shuffle, seed)
        return 0

    def below(self, count: int) -> int:
        return self._chance.randrange(count)

    def is_stopped(self) -> int:
        return self._stop is not None and self._stop()
