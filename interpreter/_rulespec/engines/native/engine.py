"""An engine whose steps are listed and played by machine code."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.native import exchange, workspace
from _rulespec.engines.native.bit_widths import words_of
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.jobs.steps import events_of
from _rulespec.engines.native.layout import Layout, from_words
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.engines.protocol import Log
from rulespec.program.game import Program
from rulespec.program.schema import Data, Draft
from rulespec.program.slots import ASKED

_LISTENER = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 5)


class NativeEngine(PlainEngine):
    """Does what it can in machine code. `handed_back` counts the calls that the plain engine had to do again."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._compiled = Compiled(program, "steps")
        self._layout = Layout(program)
        self._space, self._lock, self._events = self._compiled.workspace(), threading.Lock(), events_of(program)
        self._native_run = self._compiled.function("run", 1)
        self._native_play, self._native_list = (self._compiled.function(name, 0) for name in ("play", "list"))
        self._heard: list[tuple[int, Draft, list[int]]] = []
        self._listener = _LISTENER(self._hear)
        self._space.words[workspace.LISTENER] = ctypes.cast(self._listener, ctypes.c_void_p).value or 0
        self.handed_back = 0

    def play(self, data: Data, candidate: Candidate, log: Log = None) -> Data:
        words = exchange.step_words(self._layout, candidate)

        def call(address: int) -> int:
            if len(words) > workspace.LONGEST_STEP:
                return -1
            self._space.write(workspace.RECORDS, [len(words), *[0] * (workspace.RECORD_HEAD - 1), *words])
            return self._native_play(address)

        return self._natively(data, call, log) or super().play(data, candidate, log)

    def run_from(self, index: int, state: Draft, log: Log) -> Data:
        found = self._natively(state, lambda address: self._native_run(address, index), log)
        return found or super().run_from(index, state, log)

    def candidates(self, data: Data) -> list[Candidate]:
        if data[ASKED] < 0:
            return []
        with self._lock:
            if exchange.put_state(self._layout, self._space, data) and self._native_list(self._space.address) >= 0:
                words = self._space.read(workspace.RECORDS, self._space.words[workspace.RECORDS_USED])
                found = list(exchange.steps_in(self._layout, words, workspace.RECORD_HEAD))
                return sorted(found, key=self._rank) if self._repeats_steps else found
        self.handed_back += 1
        return super().candidates(data)

    def _natively(self, data: Data | Draft, call: Callable[[int], int], log: Log) -> Data | None:
        with self._lock:
            heard = self._heard = []
            if not exchange.put_state(self._layout, self._space, data) or call(self._space.address) < 0:
                self.handed_back += 1
                return None
            result = tuple(exchange.get_state(self._layout, self._space))
        for number, state, words in heard:
            if log:
                log(self._events[number], state, from_words(iter(words), self._shape_of(number)))
        return result

    def _shape_of(self, event: int) -> Any:
        return tuple(self._layout.shapes[value] for value in self._events[event].values)

    def _hear(self, event: int, values: int, *_: int) -> None:
        words = self._space.read((values - self._space.address) // 8, words_of(self._shape_of(event)))
        self._heard.append((event, exchange.get_state(self._layout, self._space), words))
