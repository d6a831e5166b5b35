"""Finds the nodes where a long job can rest, and decides how the steps from each are found.

    move drop:
        choose to in empty
        place my stone at to
    move go:
        choose a in 1..2
        if a == 2: choose b in 1..3
    fallback move pass

Play rests only at the turn, which has a `Group` for each priority. In the first, `drop` is a chain, so it is a `Way`
for `bulk_counting`. `go` is not, so `move_generation` lists it. The second holds `pass`, and is looked at only if the
first has no step.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TypeVar

import attrs

from _rulespec.engines.native.emit import advance, bulk_counting, statements, texts
from _rulespec.engines.native.emit.chains import Chain, chain_from, chain_of_move
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import Value
from _rulespec.engines.native.llvm.builder import MOST_WORDS_INLINED_FREELY, Function
from _rulespec.engines.native.llvm.integers import WORD_BITS, Int
from rulespec.program import code
from rulespec.program.graph import Enter
from rulespec.program.slots import CURRENT_MOVE, DRAWN, ENDING, MOVER, NEXT_MOVER, RESTING_AT, WINNERS
from rulespec.program.walking import within

Case = TypeVar("Case", bound=int | None)
# The code is written once for each player to move, so that whatever depends on `me` is a constant.
MOST_SPECIALISED_PLAYERS = 4


@attrs.frozen
class Way:
    """One kind of step from a node: a move of a turn, or else all its steps. `call` is the move's Enter."""

    chain: Chain
    move: int | None = None
    call: int = 0

    def frame(self, frame: Frame) -> Frame:
        if self.move is None:
            return frame
        return bulk_counting.as_player(frame, self.move, frame[MOVER] if frame.mover is None else frame.mover)

    def commit(self, frame: Frame, chosen: Frame) -> None:
        """Writes the chosen step's move and locals to the state, ready to advance."""
        call = frame.job.nodes[self.call]
        if self.move is not None and isinstance(call.action, Enter):
            frame[CURRENT_MOVE] = self.move
            chosen = chosen.binding({call.action.return_address: call.targets[1]})
        for var in chosen.locals:
            if var in frame.job.program.graph.slots:
                statements.assign(frame.binding(), var, chosen.local(var))

    def words(self, index: int, answer_to: Callable[[code.Choose], Value]) -> tuple[Value, ...]:
        """Gives the words of the step's record."""
        choices = (part for choose, node in self.chain.choices.items() for part in (node, answer_to(choose)))
        return tuple(choices) if self.move is None else (index, self.move, *choices)


@attrs.frozen
class Group:
    """Steps of one priority. `generated` are the moves that have no chain."""

    ways: list[Way]
    generated: list[int]


class Plan:
    """The groups of steps at each node. A node that is not in `groups` is left to move generation."""

    def __init__(self, job: Job) -> None:
        self.job, program = job, job.program
        self.groups: dict[int, list[Group]] = {}
        self.needs_general, self._trials_read_arrays = False, _trials_read_arrays(job)
        turns = {index for index, node in enumerate(job.nodes) if isinstance(node.action, code.Turn)}
        pending = advance.rests_after(job, [program.graph.start]) | turns
        seen = set(pending)
        while pending:
            index = pending.pop()
            groups = self.groups_at(index)
            self.needs_general |= not groups or any(group.generated for group in groups)
            if groups:
                self.groups[index] = groups
                fresh = advance.rests_after(job, [way.chain.whole_at for group in groups for way in group.ways]) - seen
                seen |= fresh
                pending |= fresh
        self.groups = dict(sorted(self.groups.items()))
        self.ways = [way for groups in self.groups.values() for group in groups for way in group.ways]
        seats = len(program.components.players)
        # With very wide masks, knowing `me` saves next to nothing, and the copies take long to compile.
        is_narrow = program.components.grid.size <= MOST_WORDS_INLINED_FREELY * WORD_BITS
        is_specialised = not program.has_play and seats <= MOST_SPECIALISED_PLAYERS and is_narrow
        self.movers: list[int | None] = list(range(seats)) if is_specialised else [None]

    def groups_at(self, index: int) -> list[Group]:
        job, node = self.job, self.job.nodes[index]
        if not isinstance(node.action, code.Turn):
            chain = chain_from(job, index)
            return [Group([Way(chain)], [])] if chain else []
        calls = dict(zip(node.action.moves, node.targets, strict=True))
        groups = []
        for moves in [] if job.program.prefers else job.program.by_priority(node.action):
            found = {move: chain_of_move(job, move) for move in moves}
            ways = [Way(chain, move, calls[move]) for move, chain in found.items() if chain]
            groups.append(Group(ways, [move for move, chain in found.items() if not chain]))
        return groups

    def advancer(self, mover: int | None) -> Function:
        return advance.advancer(self.job, {way.chain.whole_at for way in self.ways}, mover, inline=True)

    def try_out(self, frame: Frame, way: Way, chosen: Frame, refused: str) -> None:
        """Tries a step on a copy, and jumps to `refused` if a `require` refuses it."""
        if way.chain.exact:
            return
        if way.chain.trial:
            bulk_counting.jump_if_refused(chosen, way.chain.trial, refused)
            return
        trial = advance.advancer(self.job, [way.chain.whole_at], frame.mover, True, True, not self._trials_read_arrays)
        with frame.copied() if self._trials_read_arrays else nullcontext(frame.with_own_scalars()) as copy:
            way.commit(copy, chosen)
            status = copy.call(trial, way.chain.whole_at, passing_on=False)
        advance.judged(frame, status, refused)

    def check(self, frame: Frame, way: Way, picking_from: bulk_counting.Steps | None = None) -> None:
        """Stops at any error that listing the way's steps would meet, and that counting them overlooks.

        A caller that is `picking_from` them will not try every step. Where no error can be met, this writes nothing.
        """
        chain = way.chain
        if not (chain.may_read_alike or chain.label_may_fail or (picking_from and chain.trial_may_fail)):
            return
        spelled = texts.Texts(frame)

        def take(chosen: Frame, digest: Callable[[], Int]) -> None:
            refused = frame.function.fresh()
            self.try_out(frame, way, chosen, refused)
            if chain.may_read_alike:
                spelled.add(digest())
            frame.function.begin(refused)

        bulk_counting.each_as_written(way.frame(frame), chain, take, picking_from)
        if chain.may_read_alike:
            spelled.stop_unless_all_differ()

    def by_mover(self, frame: Frame, write: Callable[[Frame], None]) -> None:
        self.by_case(frame, frame[MOVER], self.movers, lambda mover: write(advance.with_known_mover(frame, mover)))

    def by_node(self, frame: Frame, write: Callable[[Frame, int], None], otherwise: Callable[[Frame], object]) -> None:
        def at(index: int | None) -> None:
            if index is None:
                otherwise(frame)
                return
            if isinstance(self.job.nodes[index].action, code.Turn):
                # These hold already. Saying so lets LLVM drop the tests of them.
                frame[ENDING], frame[NEXT_MOVER], frame[WINNERS], frame[DRAWN] = -1, -1, 0, 0
            write(frame, index)

        self.by_case(frame, frame[RESTING_AT], [*self.groups, None] if self.needs_general else [*self.groups], at)

    def by_case(self, frame: Frame, number: Int, cases: Sequence[Case], write: Callable[[Case], None]) -> None:
        """Writes a switch on the number. The last case is taken for any other number too."""
        function = frame.function
        labels: dict[int | None, str] = {case: function.fresh() for case in cases}
        after = function.fresh()
        function.switch(number, labels or {None: after})
        for case in cases:
            function.begin(labels[case])
            write(case)
            function.jump(after)
        function.begin(after)


def _trials_read_arrays(job: Job) -> bool:
    """Tells whether a trial can read the state's arrays. If not, it need not copy them or write to them.

    Moving a piece with its attributes is no reading.
    """

    def is_from_the_rules(part: object) -> bool:
        return not isinstance(part, code.Procedure) or part.span is not None

    def reads_arrays(part: object) -> bool:
        is_array = isinstance(part, code.Load) and part.base < len(homes) and homes[part.base].in_arrays
        return is_array or isinstance(part, code.CanMove)

    homes, tried = job.layout.homes, [node.action for node in job.nodes if node.refusable or node.continues]
    asks_again = any(isinstance(node.action, code.May) or node.is_planned for node in job.nodes if node.refusable)
    has_queues = any(home.in_arrays for home in homes[job.program.components.size :])
    return asks_again or has_queues or any(map(reads_arrays, within(tried, is_from_the_rules)))
