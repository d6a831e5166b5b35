"""Many games that are stepped together in machine code. The plain engine does each stage that it hands back."""

import functools
from typing import Any

import numpy
from numpy.typing import NDArray

from _rulespec.engines.batch import FINISHED, START
from _rulespec.engines.choice import ENGINES, EngineChoice
from _rulespec.engines.native import exchange, workspace
from _rulespec.engines.native.compiled import Compiled
from _rulespec.engines.native.jobs import batch as job
from _rulespec.engines.native.layout import Layout
from _rulespec.model.batch import Episode, PlainBatch
from _rulespec.model.planes import Floats
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules, engine_named
from rulespec import limits
from rulespec.errors import PlayError
from rulespec.program.game import Program
from rulespec.program.slots import POSITIONS

# Rows of lists begin with room for this many, and are widened as games need more.
FIRST_ROOM = 24


def new_batch(rules: Rules, size: int, max_steps: int, restarts: bool, text: str | None) -> PlainBatch:
    """Makes a batch on the engine that the rules were loaded for. With no position text, games are set up."""
    arguments = rules, size, max_steps, restarts
    engine = next(name for name in ENGINES if name == "native" or engine_named(name) is rules.engine_type)
    batch = EngineChoice(engine).compiled(lambda: NativeBatch(*arguments)) or PlainBatch(*arguments)
    batch.start_from(text)
    return batch


@functools.lru_cache(maxsize=16)
def _compiled(program: Program) -> tuple[Compiled, Layout]:
    return Compiled(program, "batch"), Layout(program)


class NativeBatch(PlainBatch):
    """Keeps the states in the arrays that `jobs/batch.py` lists. `handed_back` counts the plain engine's stages."""

    def __init__(self, rules: Rules, size: int, max_steps: int, restarts: bool) -> None:
        super().__init__(rules, size, max_steps, restarts)
        self._code, self._layout = _compiled(rules.program)
        self._space, self.handed_back = self._code.workspace(), 0
        self._step, self._run, self._paint = map(self._code.function, ("step", "run", "paint"), (0, 2, 4))
        self.states = numpy.zeros((size + 1, self._layout.words + job.chosen_words(rules.program)), numpy.uint64)
        self.is_held, self.picks = numpy.zeros(size, bool), numpy.zeros(size, numpy.int64)
        self.digests = numpy.zeros((size + 1, 0), numpy.uint64)
        self.trails, self.offers = (numpy.zeros((size, FIRST_ROOM), numpy.int32) for _ in range(2))
        self.steps = numpy.zeros((size, FIRST_ROOM), numpy.int64)
        # For a game that has been retraced: its seed, how many steps it had then, and where they led.
        self._retraced: dict[int, tuple[int, int, Episode]] = {}
        self._space.write(job.SIZE, [size, min(max_steps, limits.LARGEST_NUMBER), restarts, job.Opening.BY_PYTHON])
        self._point_at_arrays()

    def _point_at_arrays(self) -> None:
        arrays: list[NDArray[Any]] = [getattr(self, name) for name in job.ARRAYS]
        self._space.write(job.FIRST_ARRAY, [word for it in arrays for word in (it.ctypes.data, it.size // len(it))])

    def _widen(self, needed: int, *names: str) -> None:
        """Makes room for that many in each row of those arrays."""
        for name in names:
            if needed > (old := getattr(self, name)).shape[1]:
                wider = numpy.zeros((len(old), 2 * needed), old.dtype)
                wider[:, : old.shape[1]] = old
                try:
                    setattr(self, name, wider)
                finally:
                    self._point_at_arrays()

    def start_from(self, text: str | None) -> Position:
        start = super().start_from(text)
        # A start that draws on no chance serves every game.
        if not start.over and start.chance == 0 and self._pack(self.size, Episode(start)):
            self._space.words[job.OPENING] = job.Opening.COPIED
        else:
            self._space.words[job.OPENING] = job.Opening.SET_UP if text is None else job.Opening.BY_PYTHON
        return start

    def reset(self, seed: int | None) -> None:
        self._retraced.clear()
        super().reset(seed)

    def step(self) -> int | None:
        unfinished = self._step(self._space.address)
        if unfinished > 0:
            self._hand_back()
        return -1 - unfinished if unfinished < 0 else None

    def _finish(self) -> None:
        if self._run(self._space.address, 0, self.size):
            self._hand_back()

    def _hand_back(self) -> None:
        for index in numpy.flatnonzero(self.stages < FINISHED).tolist():
            # Machine code has another try first, since the rows may have been widened for an earlier game.
            while self._run(self._space.address, index, index + 1):
                self.handed_back += 1
                try:
                    self._do_stage(index)
                except PlayError as error:
                    self._explain(index, error)

    def _explain(self, index: int, error: PlayError) -> None:
        """Raises an error again, from a position that can tell the steps that led to it."""
        if self.stages[index] != START:
            self._episodes[index], self.is_held[index] = self.retraced(index), True
            try:
                self._do_stage(index)
            except PlayError as with_history:
                error = with_history
        raise error from None

    def _play(self, index: int) -> int:
        length = int(self.lengths[index])
        self._widen(length + 1, "trails")
        self.trails[index, length] = self.actions[index]
        return super()._play(index)

    def _show(self, index: int) -> int:
        legal = list(self.episode(index).legal)
        self._widen(len(legal), "steps", "offers")
        self.offers[index, : len(legal)], self.steps[index] = numpy.multiply(legal, 2), -1
        return super()._show(index)

    def _keep(self, index: int, episode: Episode) -> None:
        super()._keep(index, episode)
        self.is_held[index] = not self._pack(index, episode)

    def _pack(self, index: int, episode: Episode) -> bool:
        """Writes a game into its rows, and returns whether it fitted."""
        data, words = episode.position.data, self._layout.words
        if not exchange.put_state(self._layout, self._space, data):
            return False
        digests = data[POSITIONS] or ()
        self._widen(len(digests), "digests")
        row, self.digests[index, : len(digests)] = self.states[index], self._words(workspace.POSITIONS, len(digests))
        row[:words] = self._words(workspace.FRAMES, words)
        row[words:] = numpy.frombuffer(episode.chosen.to_bytes(8 * (len(row) - words), "little"), "<u8")
        return True

    def _words(self, place: int, count: int) -> NDArray[numpy.uint64]:
        return numpy.frombuffer(self._space.unsigned, numpy.uint64, count, 8 * place)

    def episode(self, index: int) -> Episode:
        if self.is_held[index]:
            return self._episodes[index]
        row, words = self.states[index], self._layout.words
        count = int(row[self._layout.homes[POSITIONS].offset])
        self._words(workspace.FRAMES, words)[:] = row[:words]
        self._words(workspace.POSITIONS, count)[:] = self.digests[index, :count]
        chosen = int.from_bytes(row[words:].astype("<u8").tobytes(), "little")
        return Episode(Position(self.rules, exchange.get_state(self._layout, self._space)), chosen)

    def retraced(self, index: int) -> Episode:
        seed, length = int(self.seeds[index]), int(self.lengths[index])
        known = self._retraced.get(index)
        _, played, episode = known if known and known[0] == seed else (seed, 0, Episode(self._first_position(index)))
        for action in self.trails[index, played:length].tolist():
            episode = episode.after(action)
        self._retraced[index] = seed, length, episode
        return episode

    def put(self, index: int, episode: Episode, length: int, witness: int) -> None:
        self._retraced[index] = int(self.seeds[index]), length, episode
        self._widen(length, "trails")
        super().put(index, episode, length, witness)

    def painted(self, index: int, seat: int, sees_all: bool = False) -> Floats:
        planes = numpy.empty(self.planes.shape, numpy.float32)
        has_failed = self._paint(self._space.address, index, seat, sees_all, planes.ctypes.data) < 0
        return super().painted(index, seat, sees_all) if has_failed else planes
