"""An engine whose steps are listed and played by machine code."""

import ctypes
import threading
import time
from array import array
from collections.abc import Callable

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.native import exchange, workspace
from _rulespec.engines.native.improving import Improving
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.workspace import FRAMES, RECORD_HEAD, RECORDS, STEPS, TRACE
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.engines.protocol import Log
from rulespec.program.game import Program
from rulespec.program.schema import Data, Draft
from rulespec.program.slots import ASKED, POSITIONS

MOST_REMEMBERED = 200_000
# So many seconds between two calls count as use of the code.
LONGEST_PAUSE = 0.005


class NativeEngine(PlainEngine):
    """Does what it can in machine code. `handed_back` counts the calls that the plain engine had to do again.

    Each step is read from the workspace once, and is known by its number from then on. The last state stays there.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._compiled, self._layout = Improving(program, "steps"), Layout(program)
        self._space, self._lock = self._compiled.workspace(), threading.Lock()
        self._words, self._address = self._space.unsigned, self._space.address
        self._read, self._events = self._layout.packing.read, exchange.events_of(program)
        self._held: Data | None = None
        # How many steps of the state that is held have been listed.
        self._count: int | None = None
        self._ranks: dict[int, list[tuple[float, ...]]] = {}
        self._numbered: dict[int, Candidate] = {}
        self._records: dict[Candidate, array[int]] = {}
        self.handed_back, self._called_at = 0, time.perf_counter()
        self._find_entry_points()

    def _find_entry_points(self) -> None:
        self._native_run = self._entry_point("run", 1)
        self._native_play, self._native_list = self._entry_point("play", 0), self._entry_point("list", 0)

    def _entry_point(self, name: str, numbers: int) -> Callable[..., int]:
        # The calls are short, and letting other threads run would mean waiting for their turn to end.
        kind = ctypes.PYFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * (1 + numbers))
        function: Callable[..., int] = ctypes.cast(self._compiled.function(name, numbers), kind)  # type: ignore[arg-type]

        def timed(*arguments: int) -> int:
            result, since, self._called_at = function(*arguments), self._called_at, time.perf_counter()
            if self._compiled.improves_after(min(self._called_at - since, LONGEST_PAUSE)):
                self._find_entry_points()
            return result

        return timed if self._compiled.is_rough else function

    def numbers(self, data: Data) -> list[int] | None:
        with self._lock:
            numbers = self._list(data)
            if not (numbers and self._repeats_steps):
                return numbers
            try:
                return sorted(numbers, key=self._ranks.__getitem__)
            except KeyError:
                self._ranks.update(zip(numbers, map(self._rank, self._read_steps(numbers)), strict=True))
                return sorted(numbers, key=self._ranks.__getitem__)

    def candidates(self, data: Data) -> list[Candidate]:
        with self._lock:
            if (numbers := self._list(data)) is not None:
                found = self._read_steps(numbers)
                return sorted(found, key=self._rank) if self._repeats_steps else found
        self.handed_back += 1
        return super().candidates(data)

    def _list(self, data: Data) -> list[int] | None:
        """Leaves the state's steps in the workspace, and gives their numbers; or None if that cannot be done."""
        if data[ASKED] < 0:
            return []
        if data is not self._held and not self._hold(data):
            return None
        if self._count is None:
            self._count = self._native_list(self._address)
        return self._words[STEPS : STEPS + self._count].tolist() if self._count >= 0 else None

    def _read_steps(self, numbers: list[int]) -> list[Candidate]:
        numbered, words, start = self._numbered, self._words, RECORDS
        try:
            return list(map(numbered.__getitem__, numbers))
        except KeyError:
            if len(numbered) > MOST_REMEMBERED:
                numbered.clear()
                self._ranks.clear()
        for number in numbers:
            end = start + RECORD_HEAD + words[start]
            if number not in numbered:
                numbered[number] = exchange.step_from(self._layout, words[start + RECORD_HEAD : end].tolist())
            start = end
        return list(map(numbered.__getitem__, numbers))

    def play(self, data: Data, candidate: Candidate, log: Log = None) -> Data:
        if log is None or hasattr(log, "is_by_ear"):
            with self._lock:
                record = self._records.get(candidate) or self._record_of(candidate)
                if record and (data is self._held or self._hold(data)):
                    self._held = self._count = None
                    self._words[RECORDS : RECORDS + len(record)] = record
                    if (told := self._native_play(self._address)) >= 0:
                        return self._result(data, told, log)
            self.handed_back += 1
        return super().play(data, candidate, log)

    def _record_of(self, candidate: Candidate) -> "array[int] | None":
        words = exchange.step_words(self._layout, candidate)
        if len(words) > workspace.LONGEST_STEP:
            return None
        if len(self._records) > MOST_REMEMBERED:
            self._records.clear()
        return self._records.setdefault(candidate, array("Q", [len(words), *[0] * (RECORD_HEAD - 1), *words]))

    def run_from(self, index: int, state: Draft, log: Log) -> Data:
        if log is None or hasattr(log, "is_by_ear"):
            with self._lock:
                self._held = self._count = None
                fits = exchange.put_state(self._layout, self._space, state)
                if fits and (told := self._native_run(self._address, index)) >= 0:
                    return self._result(state, told, log)
            self.handed_back += 1
        return super().run_from(index, state, log)

    def _hold(self, data: Data) -> bool:
        self._held = self._count = None
        if fits := exchange.put_state(self._layout, self._space, data):
            self._held = data
        return fits

    def _result(self, before: Data | Draft, told: int, log: Log) -> Data:
        after = self._held = self._read(self._words, FRAMES, before[POSITIONS] or ())
        if told and log:
            for event, values in exchange.events_in(self._layout, self._events, self._words[TRACE : TRACE + told]):
                log(event, [], values)
        return after
