"""The simulator in machine code. It translates the kernels that it runs, too."""

import ctypes
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from _rulespec.engines.native import exchange, kernels, workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.playouts import DisagreementError
from _rulespec.engines.native.workspace import RECORD_HEAD, RECORDS
from _rulespec.engines.plain.engine import Engine, pairs
from _rulespec.engines.plain.runtime import Candidate, Data
from _rulespec.engines.simulator import MOST_STEPS, Simulator, Stop
from _rulespec.model.step import Move
from rulespec.program import code
from rulespec.program.chance import WORD, mixed
from rulespec.program.game import Program

SECONDS_BETWEEN_LOOKS = 0.001


class NativeSimulator(Simulator):
    engine = "native"

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._compiled, self._layout, self._engine = Compiled(program, "simulator"), Layout(program), Engine(program)
        self._space = self._compiled.workspace()
        self.steps = self._space.view(workspace.STEPS, MOST_STEPS)
        self._describe = self._compiled.function("describe", 2)
        self._primitives = {name: self._compiled.function(name, count) for name, count in kernels.PRIMITIVES.items()}
        self._linked: dict[object, kernels.Linked] = {}

    def prepare(self, kernel: object) -> kernels.Linked:
        if kernel not in self._linked:
            self._linked[kernel] = kernels.Linked(kernel, self._space.address, self._primitives)
        return self._linked[kernel]

    def run(self, kernel: Callable[..., int], *arguments: int, stop: Stop | None = None) -> int:
        linked = self.prepare(kernel.__self__)  # type: ignore[attr-defined]
        self._space.words[workspace.STOP] = bool(stop and stop())
        if stop is None:
            return linked.call(kernel.__name__, *arguments)
        with ThreadPoolExecutor(1) as worker:
            try:
                result = worker.submit(linked.call, kernel.__name__, *arguments)
                while not wait([result], SECONDS_BETWEEN_LOOKS).done and not stop():
                    pass
            finally:
                self._space.words[workspace.STOP] = 1
        return result.result()

    def _place(self, slot: int) -> int:
        return workspace.SLOTS + slot * self._layout.words

    def begin(self, data: Data, seed: int) -> bool:
        self._space.words[workspace.CHANCE] = mixed(seed & WORD)
        return exchange.put_state(self._layout, self._space, data, self._place(0))

    def data(self, slot: int) -> Data:
        return tuple(exchange.get_state(self._layout, self._space, self._place(slot)))

    def component(self, slot: int, component: int) -> int:
        return ctypes.c_int64(self._space.words[self._place(slot) + self._layout.homes[component].offset]).value

    def candidate(self, slot: int, step: int) -> Candidate:
        if self._describe(self._space.address, slot, step) < 0:
            raise DisagreementError("machine code cannot find a step that it listed")
        words = self._space.read(RECORDS, RECORD_HEAD + self._space.words[RECORDS])
        return next(exchange.steps_in(self._layout, words, RECORD_HEAD))

    def move(self, step: int, legal: Sequence[Move]) -> Move:
        meant = self._choices(self.candidate(0, step))
        for move in legal:
            if self._choices(move._spelling.candidate) == meant:
                return move
        raise DisagreementError("the two engines offer different steps")

    def _choices(self, candidate: Candidate) -> Candidate:
        kept = (pair for pair in pairs(candidate) if not isinstance(self._engine.nodes[pair[0]].action, code.Label))
        return self._engine.without_givens(tuple(part for pair in kept for part in pair))

    def _call(self, name: str, *numbers: int) -> int:
        return self._primitives[name](self._space.address, *numbers)

    def copy(self, to: int, source: int) -> int:
        return self._call("copy", to, source)

    def asked(self, slot: int) -> int:
        return self._call("asked", slot)

    def list_steps(self, slot: int, at: int) -> int:
        return self._call("list_steps", slot, at)

    def play(self, to: int, source: int, step: int) -> int:
        return self._call("play", to, source, step)

    def play_out(self, slot: int, turns: int) -> int:
        return self._call("play_out", slot, turns)

    def outcome(self, slot: int) -> int:
        return self._call("outcome", slot)

    def hint(self, slot: int, seat: int) -> int:
        return self._call("hint", slot, seat)

    def score(self, slot: int, seat: int) -> int:
        return self._call("score", slot, seat)

    def key(self, slot: int) -> int:
        return self._call("key", slot)

    def history(self, slot: int) -> int:
        return self._call("history", slot)

    def imagine(self, slot: int, seat: int) -> int:
        return self._call("imagine", slot, seat)

    def below(self, count: int) -> int:
        return self._call("below", count)

    def is_stopped(self) -> int:
        return self._call("is_stopped")
