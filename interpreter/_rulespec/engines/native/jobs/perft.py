"""Counts the ways to play on. `perft(workspace, last turn)` starts from the state in the first frame.

It plays each step on a copy, and recurses. The last turn is not played where bulk counting can count it. For two turns
of tic-tac-toe it plays the 9 first steps, counts the 8 empty cells after each, and returns 72.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

import attrs

from _rulespec.engines.native.bounds import all_pass
from _rulespec.engines.native.emit import advance, bulk_counting, move_generation
from _rulespec.engines.native.emit.chains import Item
from _rulespec.engines.native.emit.expressions import integer
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.jobs.plan import Plan, Way
from _rulespec.engines.native.llvm.builder import Abandoned, Function, Mutable
from _rulespec.engines.native.llvm.integers import Int, Register, equal, less, negation
from _rulespec.engines.native.workspace import RECORDS_USED
from rulespec.lowering import expressions as build
from rulespec.lowering.flow import is_one_step
from rulespec.program import code
from rulespec.program.operations import Op
from rulespec.program.slots import ASKED, RESTING_AT, TURNS


def write(job: Job) -> None:
    plan = Plan(job)
    job.export("perft", 1, lambda frame, last_turn: frame.call(_counter(plan), last_turn))


def _counter(plan: Plan) -> Function:
    """Gives the function that counts below a state that is not over, and has turns left to play."""
    return plan.job.function("perft below", [64], lambda frame, last: _Counter(plan, frame, last).write(), inline=False)


def _count(plan: Plan, frame: Frame, way: Way) -> Int:
    """Counts a way's legal steps. It tries them one by one only where `bounds` cannot vouch for many at once."""
    job, function, chain, total = plan.job, frame.function, way.chain, frame.function.mutable()

    def in_bulk(chosen: Frame, items: tuple[Item, ...], counted: str) -> None:
        if not (test := chain.trial and all_pass(job.shapes, (*items, *chain.trial))):
            raise Abandoned
        with function.when(integer(chosen, test)):
            steps = bulk_counting.Steps(chosen, attrs.evolve(chain, items=items))
            if not steps.bunch:
                raise Abandoned
            total.add(steps.count)
            function.jump(counted)

    def take(chosen: Frame) -> None:
        refused = function.fresh()
        plan.try_out(frame, way, chosen, refused)
        total.add(1)
        function.begin(refused)

    def from_there(chosen: Frame, items: tuple[Item, ...]) -> None:
        counted = function.fresh()
        function.attempt(lambda: in_bulk(chosen, items, counted))
        match items:
            case [_, *_, code.Choose(sequence=code.Apply(op=Op.MEMBERS, arguments=[mask])) as last]:
                held = code.Assign(code.Var("members"), mask)
                choose = attrs.evolve(last, sequence=build.members(held.var))
                job.shapes.cover([held, choose])
                if last in job.wide_choices:
                    job.wide_choices.add(choose)

                def with_the_last(inner: Frame) -> None:
                    with function.when(integer(inner, held.var)):
                        from_there(inner, (choose,))

                bulk_counting.each(chosen, attrs.evolve(chain, items=(*items[:-1], held)), with_the_last)
            case _:
                bulk_counting.each(chosen, attrs.evolve(chain, items=items), take)
        function.begin(counted)

    plan.check(frame, way)
    if chain.exact:
        return bulk_counting.Steps(way.frame(frame), chain).count
    from_there(way.frame(frame), chain.items)
    return total.value


class _Counter:
    def __init__(self, plan: Plan, frame: Frame, last_turn: Register) -> None:
        self.plan, self.job, self.function, self.last_turn = plan, plan.job, frame.function, last_turn
        self.frame, self.leaves = frame.with_own_scalars(), frame.function.mutable()

    def write(self) -> None:
        frame, function = self.frame, self.function
        function.stop_if(frame.is_told_to_stop())
        frame.refuel()
        with frame.deeper():
            self.plan.by_mover(frame, lambda known: self.plan.by_node(known, self.from_node, self.in_general))
        function.give(self.leaves.value)

    def from_node(self, frame: Frame, index: int) -> None:
        function, done = self.function, self.function.fresh()
        for group in self.plan.groups[index]:
            steps = function.mutable()
            for way in group.ways:
                self.plan.check(frame, way)
                bulk_counting.each(way.frame(frame), way.chain, partial(self.take, frame, way, steps))
            if group.generated:
                steps.add(self.in_general(frame, group.generated))
            function.jump_if(steps.value, done)
        function.stop_if(True)
        function.begin(done)

    def take(self, frame: Frame, way: Way, steps: Mutable, chosen: Frame) -> None:
        function, skip = self.function, self.function.fresh()
        self.plan.try_out(frame, way, chosen, skip)
        steps.add(1)
        if self.is_whole_turn(way.move):
            with function.when(equal(frame[TURNS] + 1, self.last_turn)):
                self.leaves.add(1)
                function.jump(skip)
        with frame.with_own_fuel(), frame.copied() as child:
            way.commit(child, chosen)
            child.call(advance.advancer(self.job, [way.chain.whole_at], frame.mover, inline=True), way.chain.whole_at)
            self.count_below(attrs.evolve(child, mover=None))
        function.begin(skip)

    def is_whole_turn(self, move: int | None) -> bool:
        return move is not None and is_one_step(self.job.program.moves[move].procedure)

    def in_general(self, frame: Frame, moves: Sequence[int] = ()) -> Int:
        first_record = frame.space[RECORDS_USED]
        steps = bulk_counting.list_unchained(frame, moves) if moves else move_generation.list_records(frame)
        self.function.stop_if(not moves and negation(steps))
        with (
            move_generation.each_record(frame, first_record) as record,
            frame.with_own_fuel(),
            frame.borrowed(self.job.layout.words) as block,
        ):
            child = Frame(self.job, self.function, frame.scalars, frame.arrays, frame.space).at(block)
            child.become(frame)
            move_generation.play_record(child, record)
            self.count_below(child, in_bulk=False)
        frame.space[RECORDS_USED] = first_record
        return steps

    def count_below(self, child: Frame, in_bulk: bool = True) -> None:
        function, done = self.function, self.function.fresh()
        with function.when(negation(less(child[TURNS], self.last_turn))):
            self.leaves.add(1)
            function.jump(done)
        function.jump_if(less(child[ASKED], 0), done)
        for index, groups in self.plan.groups.items() if in_bulk else ():
            moves = [move for group in groups for move in (*group.generated, *(way.move for way in group.ways))]
            if all(map(self.is_whole_turn, moves)):
                with function.when(equal(child[TURNS] + 1, self.last_turn) & equal(child[RESTING_AT], index)):
                    self.leaves.add(self.count_the_last(child, index))
                    function.jump(done)
        with move_generation.spilled(child) as state:
            self.leaves.add(state.call(_counter(self.plan), self.last_turn))
        function.begin(done)

    def count_the_last(self, child: Frame, index: int) -> Int:
        plan, groups = self.plan, self.plan.groups[index]

        def for_mover(frame: Frame) -> None:
            for group in groups:
                total = sum(_count(plan, frame, way) for way in group.ways)
                if group.generated:
                    used = frame.space[RECORDS_USED]
                    total += bulk_counting.list_unchained(frame, group.generated)
                    frame.space[RECORDS_USED] = used
                frame.function.give_if(total, total)
            frame.function.stop_if(True)

        def write(frame: Frame) -> None:
            plan.by_mover(frame.with_own_scalars(), for_mover)

        is_short = all(not group.generated and all(way.chain.exact for way in group.ways) for group in groups)
        with child.with_own_fuel(), nullcontext(child) if is_short else move_generation.spilled(child) as state:
            return state.call(self.job.function(("last turn", index), [], write, inline=is_short))
