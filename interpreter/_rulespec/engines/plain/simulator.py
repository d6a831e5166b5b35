"""The simulator on the plain engine. It runs kernels as the Python that they are."""

import functools
import hashlib
import random
from collections.abc import Callable, Mapping

from _rulespec.engines import dealing, simulator
from _rulespec.engines.candidates import Candidate, answers, move_of, without_givens
from _rulespec.engines.censoring import Censor
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.engines.planes import CELL, VIEWER
from _rulespec.engines.simulator import DREW, FAILED, LARGEST_WORTH, LOST, MOST_STEPS, WON, Simulator, Stop, T
from _rulespec.engines.sites import Sites
from rulespec import limits
from rulespec.errors import RulesError
from rulespec.lowering import expressions as build
from rulespec.program import code, types
from rulespec.program.game import Program
from rulespec.program.schema import Data
from rulespec.program.slots import ASKED, DRAWN, FILLED, FROWNED_ON, HEEDING, POSITIONS, TURNS, WINNERS


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=8).digest()) >> 1


class PlainSimulator(Simulator):
    engine = "core"

    def __init__(self, program: Program) -> None:
        self.program, self.steps = program, simulator.whole_numbers(MOST_STEPS)
        self.sites = sites = Sites(program)
        self.trail = simulator.whole_numbers(simulator.LONGEST_TRAIL)
        self.readings, self.changes = (simulator.whole_numbers(limits.PLAYERS * sites.count) for _ in range(2))
        self._content = code.Function((VIEWER, CELL), sites.content, program.header)
        self._room = code.Function((CELL,), sites.room, program.header)
        self._values = code.Function((VIEWER,), build.pack(*sites.values), program.header)
        self._engine = engine = PlainEngine(program)
        self._schema, self._censor = program.schema(), Censor(program)
        self._slots: list[Data] = [()] * simulator.SLOT_COUNT
        self._chance = random.Random(0)
        self._stop: Stop | None = None
        # A search ends at the first limit of the rules that it meets, since meeting one can take a second.
        self._is_searching = self._is_worn_out = False
        self._number = number = functools.lru_cache(1 << 16)(lambda step: _digest(without_givens(program, step)))
        self._listed = functools.lru_cache(512)(lambda data: {number(step): step for step in engine.candidates(data)})

    def prepare(self, kernel: object) -> object:
        return kernel

    def run(self, kernel: Callable[..., int], *arguments: int, stop: Stop | None = None) -> int:
        self._stop, self._is_searching = stop, True
        try:
            return kernel(*arguments)
        except KeyboardInterrupt:
            # A deep search has gone on in another thread, which did not hear it.
            self._stop = lambda: True
            raise
        finally:
            self._is_searching = self._is_worn_out = False

    def _failed(self) -> int:
        self._is_worn_out |= self._is_searching and self._engine.met_a_limit
        return FAILED

    def begin(self, data: Data, seed: int) -> None:
        self._slots[0] = data
        self._chance.seed(seed)

    def data(self, slot: int) -> Data:
        return self._slots[slot]

    def _read(self, slot: int, field: int) -> int:
        return int(self._slots[slot][field])

    def candidate(self, slot: int, step: int) -> Candidate:
        return self._listed(self._slots[slot])[step]

    def find(self, step: int, legal: Mapping[Candidate, T]) -> T:
        return {self._number(candidate): found for candidate, found in legal.items()}[step]

    def copy(self, to: int, source: int) -> int:
        self._slots[to] = self._slots[source]
        return 0

    def asked(self, slot: int) -> int:
        asked: int = self._slots[slot][ASKED]
        return simulator.OVER if asked < 0 else asked

    def list_steps(self, slot: int, at: int) -> int:
        if self._is_worn_out:
            return FAILED
        try:
            listed = self._listed(self._slots[slot])
        except RulesError:
            return self._failed()
        if at + len(listed) > MOST_STEPS:
            return FAILED
        for index, step in enumerate(listed, at):
            self.steps[index] = step
        return len(listed)

    list_offers = list_steps

    def gist(self, slot: int, step: int) -> int:
        data, candidate, cells = self._slots[slot], self.candidate(slot, step), list[int]()
        move = move_of(self.program, candidate)
        sort, flags = 0 if move is None else move + 1, 0
        for _, question, answer in answers(self.program, without_givens(self.program, candidate)):
            if isinstance(question, code.Choose) and question.type == types.CELL:
                cells.append(answer + 1)
            elif isinstance(question, code.Choose | code.May):
                sort = sort * simulator.SORT_FACTOR + answer & simulator.SORT_MASK
        if move is not None and self.program.moves[move].priority == "forced":
            flags = simulator.IS_FORCED
        if cells:
            others = data[FILLED] & ~data[self.program.components.owners + data[ASKED]]
            flags |= cells[-1] | cells[0] << simulator.CELL_BITS | simulator.TAKES * (others << 1 >> cells[-1] & 1)
        return sort << simulator.SORT_AT | flags

    def read(self, slot: int, seat: int) -> int:
        seen, evaluate, count = tuple(self._censor.blanked(self._slots[slot], seat)), self._engine.evaluate, 0
        contents = (evaluate(self._content, seen, seat, cell) for cell in range(self.sites.cells))
        for at, reading in enumerate((*contents, *evaluate(self._values, seen, seat)), seat * self.sites.count):
            if self.readings[at] != reading:
                self.readings[at], self.changes[count], count = reading, at, count + 1
        return count

    def room(self, slot: int, cell: int) -> int:
        return int(self._engine.evaluate(self._room, self._slots[slot], cell))

    def play(self, to: int, source: int, step: int) -> int:
        try:
            self._slots[to] = self._engine.play(self._slots[source], self.candidate(source, step))
        except (RulesError, KeyError):
            return self._failed()
        return self.asked(to)

    def play_out(self, slot: int, turns: int) -> int:
        data, steps = self._slots[slot], 0
        last_turn = data[TURNS] + turns
        try:
            while (
                data[ASKED] >= 0
                and data[TURNS] < last_turn
                and steps < limits.STEPS_IN_A_TURN
                and not self.is_stopped()
            ):
                if not (candidates := self._engine.candidates(data)):
                    return FAILED
                seat, (data, step) = data[ASKED], self._advised(data, candidates)
                mark = self._number(step) % simulator.MARKS * limits.PLAYERS + seat
                self.trail[min(steps, simulator.LONGEST_TRAIL - 1)], steps = mark, steps + 1
        except RulesError:
            return self._failed()
        self._slots[slot] = data
        return steps

    def _advised(self, data: Data, candidates: list[Candidate]) -> tuple[Data, Candidate]:
        """Plays a step at random, and takes it back for another while a `seldom` frowns on it. Gives the step too."""
        if (slot := self.program.components.playout) is None:
            return self._engine.play(data, step := self._chance.choice(candidates)), step
        for _ in range(limits.TRIES_FOR_ADVICE):
            step = self._chance.choice(candidates)
            after = self._engine.play((*data[:slot], HEEDING, *data[slot + 1 :]), step)
            if after[slot] != FROWNED_ON:
                break
        return (*after[:slot], 0, *after[slot + 1 :]), step

    def outcome(self, slot: int) -> int:
        drawn, winners = self._slots[slot][DRAWN], self._slots[slot][WINNERS]
        seats = range(len(self.program.components.players))
        return sum((DREW if drawn >> seat & 1 else WON if winners >> seat & 1 else LOST) << 2 * seat for seat in seats)

    def hint(self, slot: int, seat: int) -> int:
        return self._worth(self.program.hint, slot, seat)

    def score(self, slot: int, seat: int) -> int:
        return self._worth(next(iter(self.program.score), None), slot, seat)

    def pieces(self, slot: int, seat: int) -> int:
        return int(self._slots[slot][self.program.components.owners + seat].bit_count())

    def _worth(self, formula: code.Function | None, slot: int, seat: int) -> int:
        try:
            worth = int(self._engine.evaluate(formula, self._slots[slot], seat)) if formula else 0
        except RulesError:
            return 0
        return max(-LARGEST_WORTH, min(worth, LARGEST_WORTH))

    def key(self, slot: int) -> int:
        data = self._slots[slot]
        seen = self._censor.blanked(data, max(0, data[ASKED]))
        seen[POSITIONS] = 0
        if self.program.has_private_facts:
            del seen[self.program.components.size :]
        return _digest(list(self._schema.key(seen)))

    def history(self, slot: int) -> int:
        return sum(self._slots[slot][POSITIONS] or ()) & limits.LARGEST_NUMBER

    def imagine(self, slot: int, seat: int) -> int:
        data, shuffle, seed = self._slots[slot], self._chance.shuffle, self._chance.getrandbits(64)
        unseen = self._censor.unseen(data, seat) if seat >= 0 else 0
        self._slots[slot] = dealing.redealt(self.program.components, self._schema, data, unseen, shuffle, seed)
        return 0

    def reseed(self, seed: int) -> int:
        self._chance.seed(seed)
        return 0

    def below(self, count: int) -> int:
        return self._chance.randrange(count)

    def is_stopped(self) -> int:
        return self._is_worn_out or (self._stop is not None and self._stop())
