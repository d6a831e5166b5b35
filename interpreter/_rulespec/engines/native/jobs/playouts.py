"""Whole games of uniformly random steps.

`playouts(workspace, first game, how many, seed, most turns)` adds to the totals, and returns less than 0 at a game
that it cannot finish.
"""

from typing import Any

from _rulespec.engines.native.emit import advance, arithmetic, statements
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.jobs.plan import Plan
from _rulespec.engines.native.jobs.random_play import RandomPlay
from _rulespec.engines.native.llvm.integers import Int, Register, equal, less, negation, select, truth
from _rulespec.engines.native.workspace import ALL_TURNS, DRAWS, GAMES, SQUARED_TURNS, TRACE_USED, UNFINISHED, WINS
from rulespec.program import code
from rulespec.program.components import (
    ASKED,
    CURRENT_MOVE,
    DRAWN,
    ENDING,
    GENERATOR,
    NEXT_MOVER,
    TURNS,
    WINNERS,
)


def write(job: Job, traced: bool = False, with_invariants: bool = False) -> None:
    """If `traced`, the workspace holds the steps of the last game, and its first frame holds the last state.

    A broken invariant counts as a failure if `with_invariants`.
    """
    if with_invariants and job.program.invariants:
        job.turn_start, job.hear = job.buffer(job.layout.words), _check_after_turn
    job.export("playouts", 4, lambda *arguments: _Playouts(Plan(job), traced, *arguments).write())


def _check_after_turn(frame: Frame, event: code.Emit, values: tuple[Any, ...]) -> None:
    frame.function.stop_if(event.keyword == "failed")
    for invariant in frame.job.program.invariants if event.keyword == "turn" else ():
        applies: Int = False
        for move in invariant.moves:
            applies |= equal(values[0], move)
        if invariant.moves:
            with frame.function.when(applies):
                statements.do(frame, invariant.check, [values[1]])


class _Playouts(RandomPlay):
    def __init__(
        self,
        plan: Plan,
        traced: bool,
        start: Frame,
        first: Register,
        count: Register,
        seed: Register,
        most_turns: Register,
    ) -> None:
        super().__init__(plan, start.function, traced)
        self.start, self.first, self.count, self.seed, self.most_turns = start, first, count, seed, most_turns

    def write(self) -> None:
        function, space, graph = self.function, self.start.space, self.job.program.graph
        needs_setup = function.mutable(True)
        with function.counting(self.first, self.first + self.count) as game:
            with function.when(self.start.is_told_to_stop(), rarely=True):
                function.give(0)
            self.generator.set(arithmetic.mixed(arithmetic.mixed(self.seed) + game))
            seed = self.below(1 << 32)
            space[TRACE_USED] = 0
            with function.when(needs_setup.value):
                start = self.start.with_own_scalars()
                start.scalars.clear(self.job.layout.scalar_words)
                start.arrays.clear(self.job.layout.array_words)
                start[NEXT_MOVER], start[CURRENT_MOVE], start[ENDING], start[GENERATOR] = -1, -1, -1, seed
                start.refuel()
                start.call(advance.advancer(self.job, [graph.start], inline=None), graph.start)
                self.start.become(start)
                # A set-up that uses no chance serves every game.
                needs_setup.set(negation(equal(start[GENERATOR], seed)))
            with self.start.copied() as frame:
                frame[GENERATOR] = select(needs_setup.value, frame[GENERATOR], seed)
                self.remember_turn_start(frame, True)
                self.play(frame, self.most_turns)
                self.tally(frame)
                with function.when(self.traced and equal(self.count, 1)):
                    self.start.become(frame)

    def tally(self, frame: Frame) -> None:
        program, is_over = self.job.program, less(frame[ASKED], 0)
        seats = range(len(program.components.players))
        with self.function.when(is_over):
            for invariant in program.invariants if self.job.hear else ():
                for seat in seats if invariant.at_end else ():
                    statements.do(frame, invariant.check, [seat])
        additions = {GAMES: 1, DRAWS: truth(frame[DRAWN]), UNFINISHED: negation(is_over), ALL_TURNS: frame[TURNS]}
        additions[SQUARED_TURNS] = frame[TURNS] * frame[TURNS]
        for total, amount in (additions | {WINS + seat: frame[WINNERS] >> seat & 1 for seat in seats}).items():
            frame.space[total] = frame.space[total] + amount
