"""Works out a step's gist: from its number if it has a chain, and otherwise from its record, as it is listed."""

from _rulespec.engines.native.bit_widths import words_of
from _rulespec.engines.native.emit import masks, storage
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.exchange import shape_of_answer
from _rulespec.engines.native.jobs.numbered_steps import WAY_BITS, NumberedPlan
from _rulespec.engines.native.jobs.plan import Way
from _rulespec.engines.native.llvm.builder import Pointer
from _rulespec.engines.native.llvm.integers import Int, equal, less, select, without
from _rulespec.engines.native.workspace import GISTS, MOST_KEPT, RECORD_HEAD, RECORD_LENGTH
from _rulespec.engines.simulator import CELL_BITS, CELL_MASK, IS_FORCED, SORT_AT, SORT_FACTOR, SORT_MASK, TAKES
from rulespec.program import code
from rulespec.program.slots import ASKED, FILLED
from rulespec.program.types import CELL

NOTHING, A_CELL, A_SORT = range(3)


def _tells(action: object) -> int:
    if isinstance(action, code.Choose):
        return NOTHING if action.given else A_CELL if action.type == CELL else A_SORT
    return A_SORT if isinstance(action, code.May) else NOTHING


def _with(gist: Int, tells: Int, answer: Int) -> Int:
    """Adds an answer to a gist."""
    cell = answer + 1 & CELL_MASK
    with_cell = select(gist & CELL_MASK, without(gist, CELL_MASK), gist | cell << CELL_BITS) | cell
    with_sort = gist & (1 << SORT_AT) - 1 | ((gist >> SORT_AT) * SORT_FACTOR + answer & SORT_MASK) << SORT_AT
    return select(equal(tells, A_CELL), with_cell, select(equal(tells, A_SORT), with_sort, gist))


class GistPlan(NumberedPlan):
    def _of_moves(self) -> tuple[int, ...]:
        moves = enumerate(self.job.program.moves, 1)
        return (0, *(number << SORT_AT | IS_FORCED * (move.priority == "forced") for number, move in moves))

    def listed_record(self, frame: Frame, step: Int, record: Pointer) -> None:
        function, nodes, words = frame.function, self.job.nodes, record + RECORD_HEAD
        move = select(frame.is_node(words[0], code.Turn), words[1] + 1, 0)
        gist, at = function.mutable(storage.lookup(function, self._of_moves(), move)), function.mutable()
        rows = tuple((_tells(n.action), words_of(shape_of_answer(self.job.layout, i))) for i, n in enumerate(nodes))
        with function.loop() as loop:
            loop.leave_unless(less(at.value, record[RECORD_LENGTH]))
            tells, width = storage.lookup_row(function, rows, words[at.value])
            gist.set(_with(gist.value, tells, words[at.value + 1]))
            at.add(width + 1)
        # Two steps seldom share a place, and a wrong gist only misleads a search.
        frame.space[(step >> WAY_BITS & MOST_KEPT - 1) + GISTS] = gist.value

    def gist(self, frame: Frame, step: Int) -> Int:
        found = frame.function.mutable()

        def of_chain(_: int, way: Way) -> None:
            gist: Int = self._of_moves()[0 if way.move is None else way.move + 1]
            for choose, answer in self.answers(way, step).items():
                gist = _with(gist, _tells(choose), answer)
            found.set(gist)

        frame.function.either(
            self.has_chain(step),
            lambda: self.by_way(frame, step, of_chain),
            lambda: found.set(frame.space[(step >> WAY_BITS & MOST_KEPT - 1) + GISTS]),
        )
        others = without(frame.read(FILLED), frame.read(self.job.program.components.owners, frame[ASKED]))
        return found.value | select(masks.has(others, (found.value & CELL_MASK) - 1), TAKES, 0)
