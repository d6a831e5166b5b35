"""The simulator in machine code. It compiles the kernels that it runs, too."""

import ctypes
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait

from _rulespec.engines.candidates import Candidate, without_givens, without_labels
from _rulespec.engines.native import exchange, kernels, workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.improving import Improving
from _rulespec.engines.native.layout import Layout
from _rulespec.engines.native.workspace import RECORD_HEAD, RECORDS
from _rulespec.engines.protocol import DisagreementError
from _rulespec.engines.simulator import LONGEST_TRAIL, MOST_STEPS, Simulator, Stop, T
from _rulespec.engines.sites import Sites
from rulespec.program.chance import WORD, mixed
from rulespec.program.game import Program
from rulespec.program.schema import Data
from rulespec.program.slots import POSITIONS

SECONDS_BETWEEN_LOOKS = 0.001
PRIMITIVES = (
    *("copy", "asked", "list_steps", "play", "play_out", "outcome", "hint", "score", "pieces", "turns"),
    *("key", "history", "imagine", "reseed", "below", "is_stopped", "list_offers", "gist", "read", "room"),
)


def _primitive(name: str) -> Callable[..., int]:
    """Makes the method that calls the machine code of that name."""
    return lambda simulator, *numbers: simulator.call(name, *numbers)


class NumberedGame(kernels.CompiledGame):
    """Compiled rules whose states lie in numbered slots, and whose steps are numbers."""

    def __init__(self, layout: Layout, compiled: Compiled, methods: Iterable[Callable[..., int]]) -> None:
        super().__init__(compiled, methods)
        self.program, self._layout, self._describe = layout.program, layout, compiled.function("describe", 2)
        self.steps = self.space.view(workspace.STEPS, MOST_STEPS)

    def _place(self, slot: int) -> int:
        return workspace.SLOTS + slot * self._layout.words

    def data(self, slot: int) -> Data:
        return exchange.get_state(self._layout, self.space, self._place(slot))

    def candidate(self, slot: int, step: int) -> Candidate:
        if self._describe(self.space.address, slot, step) < 0:
            raise DisagreementError("machine code cannot find a step that it listed")
        words = self.space.read(RECORDS, RECORD_HEAD + self.space.words[RECORDS])
        return next(exchange.steps_in(self._layout, words, RECORD_HEAD))

    def find(self, step: int, legal: Mapping[Candidate, T], slot: int = 0) -> T:
        meant = self._choices(self.candidate(slot, step))
        for candidate, found in legal.items():
            if self._choices(candidate) == meant:
                return found
        raise DisagreementError("the two engines offer different steps")

    def _choices(self, candidate: Candidate) -> Candidate:
        return without_givens(self.program, without_labels(self.program, candidate))

    copy = _primitive("copy")
    list_steps = _primitive("list_steps")
    play = _primitive("play")
    below = _primitive("below")
    is_stopped = _primitive("is_stopped")


class NativeSimulator(NumberedGame, Simulator):
    """One that `is_awaited` begins with rough code, unless better is in the cache."""

    engine = "native"

    def __init__(self, program: Program, is_awaited: bool = False) -> None:
        compiled = (Improving if is_awaited else Compiled)(program, "simulator")
        super().__init__(Layout(program), compiled, (getattr(Simulator, name) for name in PRIMITIVES))
        self.size = compiled.size
        self.sites, view = Sites(program), self.space.view
        self.trail = view(workspace.TRAIL, LONGEST_TRAIL)
        self.readings = view(workspace.SITE_READINGS, workspace.MOST_READINGS)
        self.changes = view(workspace.CHANGES, workspace.MOST_READINGS)
        self._linked: dict[object, kernels.Linked] = {}

    def prepare(self, kernel: object) -> kernels.Linked:
        if kernel not in self._linked:
            self._linked[kernel] = kernels.Linked(kernel)
        return self._linked[kernel]

    def twin(self) -> "NativeSimulator | None":
        is_rough = isinstance(self.compiled, Improving) and self.compiled.is_rough
        return None if is_rough else NativeSimulator(self.program)

    def run(self, kernel: Callable[..., int], *arguments: int, stop: Stop | None = None) -> int:
        linked = self.prepare(kernel.__self__)  # type: ignore[attr-defined]
        self.space.words[workspace.STOP] = bool(stop and stop())
        self._noted_at = time.monotonic()
        if stop is None:
            found = linked.call(kernel.__name__, *arguments)
            self._note_use()
            return found
        with ThreadPoolExecutor(1) as worker:
            try:
                result = worker.submit(linked.call, kernel.__name__, *arguments)
                while not wait([result], SECONDS_BETWEEN_LOOKS).done and not stop():
                    self._note_use()
            finally:
                self.space.words[workspace.STOP] = 1
        return result.result()

    def _note_use(self) -> None:
        since, self._noted_at = self._noted_at, time.monotonic()
        if isinstance(self.compiled, Improving) and self.compiled.improves_after(self._noted_at - since):
            self.find_primitives()
            for linked in self._linked.values():
                linked.link_again()

    def begin(self, data: Data, seed: int) -> None:
        self.space.words[workspace.CHANCE] = mixed(seed & WORD)
        if not exchange.put_state(self._layout, self.space, data, self._place(0)):
            # Only its earlier positions can be too many, and a search can do without them.
            without_a_past = (*data[:POSITIONS], 0, *data[POSITIONS + 1 :])
            exchange.put_state(self._layout, self.space, without_a_past, self._place(0))

    def _read(self, slot: int, field: int) -> int:
        return ctypes.c_int64(self.space.words[self._place(slot) + self._layout.homes[field].offset]).value

    asked = _primitive("asked")
    list_offers = _primitive("list_offers")
    gist = _primitive("gist")
    read = _primitive("read")
    room = _primitive("room")
    play_out = _primitive("play_out")
    outcome = _primitive("outcome")
    hint = _primitive("hint")
    score = _primitive("score")
    pieces = _primitive("pieces")
    key = _primitive("key")
    history = _primitive("history")
    imagine = _primitive("imagine")
    reseed = _primitive("reseed")
