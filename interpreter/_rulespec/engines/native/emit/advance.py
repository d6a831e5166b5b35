"""Writes the code that advances a game: from where a step is whole to where the next is asked.

    move drop:
        choose to in empty      # apply_step has answered this, so the step is whole
        place my mark at to     # advancing starts here

It places the mark, ends the turn, tries each `end`, and rests at the next turn's question, or at the end of the game.
Each node on the way is one block of the function.

A *trial* advances a copy, only to learn whether a `require` refuses the step. It stops at the first node from which
none can, so it seldom gets as far as the ends.
"""

from collections.abc import Iterable

import attrs

from _rulespec.engines.native import workspace
from _rulespec.engines.native.emit import move_generation
from _rulespec.engines.native.emit.expressions import integer, value
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.graph_writer import GraphWriter
from _rulespec.engines.native.llvm.builder import FAILED, REFUSED, Function
from _rulespec.engines.native.llvm.integers import Int, Register, equal, less, negation
from rulespec.program import code
from rulespec.program.graph import Node
from rulespec.program.slots import (
    ASKED,
    CURRENT_MOVE,
    ENDING,
    GENERATOR,
    MOVER,
    NEXT_MOVER,
    PREFERENCE,
    RESTING_AT,
    UNCOUNTED_STEP,
)

# Machine code remembers no positions, so it soon leaves a wide search to the plain engine, which does.
ROUNDS_FOR_A_LOOK_AHEAD = 20


class _AdvanceWriter(GraphWriter):
    def node(self, index: int) -> None:
        node = self.job.nodes[index]
        if self.frame.trial and not node.refusable and not (self.job.program.prefers and node.is_planned):
            self.function.give(0)
        else:
            super().node(index)

    def ask(self, index: int, node: Node) -> None:
        frame, action = self.frame, node.action
        if isinstance(action, code.Label):
            for expression in action.values:
                value(frame, expression)
            self.go(node.targets[0])
            return
        self.count_step()
        if frame.trial and (node.is_planned or isinstance(action, code.May)):
            frame.spend(amount=ROUNDS_FOR_A_LOOK_AHEAD)
        if isinstance(action, code.May):
            has_steps = move_generation.how_many(frame, node.targets[0], 1)
            self.function.jump_if(negation(has_steps), self.label(node.targets[1]))
        frame[RESTING_AT] = index
        if isinstance(action, code.Choose | code.May):
            frame[ASKED] = integer(frame, action.chooser)
            if self.job.program.has_play:
                frame[UNCOUNTED_STEP] = less(frame[CURRENT_MOVE], 0)
        else:
            frame[ASKED] = frame[MOVER] if action else -1
        self.frame.forget(node.forget if action else self.job.program.graph.slots)
        if node.is_planned and frame.trial:
            self.look_ahead(index)
        self.function.give(0)

    def look_ahead(self, index: int) -> None:
        """Refuses a step of a planned move unless the turn can be finished after it."""
        frame, prefers = self.frame, self.job.program.prefers
        steps = move_generation.how_many(frame, index, move_generation.ALL if prefers else 1)
        self.function.stop_unless(steps, REFUSED)
        if prefers:
            frame[PREFERENCE] = frame.space[workspace.BEST_WORTH]


def rests_after(job: Job, entries: Iterable[int]) -> set[int]:
    """Finds the nodes where advancing from those entries can stop to ask."""
    reached, pending = set(entries), list(entries)
    while pending:
        node = job.nodes[pending.pop()]
        asks = isinstance(node.action, code.Choose | code.Turn)
        onward = () if asks else node.targets[1:] if isinstance(node.action, code.May) else node.targets
        pending += set(onward) - reached
        reached |= set(onward)
    return {index for index in reached if isinstance(job.nodes[index].action, code.Choose | code.May | code.Turn)}


def with_known_mover(frame: Frame, mover: int | None) -> Frame:
    """Makes `me` a constant. The frame is then valid from the start of a turn to its end."""
    if mover is None:
        return frame
    bound = frame.binding({move.procedure.parameters[0]: mover for move in frame.job.program.moves})
    return attrs.evolve(bound, mover=mover)


def advancer(
    job: Job,
    entries: Iterable[int],
    mover: int | None = None,
    inline: bool | None = False,
    is_trial: bool = False,
    drops_arrays: bool = False,
) -> Function:
    """Gives the function that advances from any one of the entries, which is its argument."""
    starts = tuple(sorted(entries))

    def write(frame: Frame, start: Register) -> None:
        frame = attrs.evolve(with_known_mover(frame, mover), trial=is_trial, drops_arrays=drops_arrays)
        _AdvanceWriter(frame).write_from(start, starts)

    return job.function(("advance", starts, mover, is_trial, drops_arrays), [64], write, inline)


def set_up(frame: Frame, seed: Int) -> None:
    """Sets a game up in that frame, and advances to its first question."""
    job, start = frame.job, frame.job.program.graph.start
    frame.scalars.clear(job.layout.scalar_words)
    frame.arrays.clear(job.layout.array_words)
    frame[NEXT_MOVER], frame[CURRENT_MOVE], frame[ENDING], frame[GENERATOR] = -1, -1, -1, seed
    frame.refuel()
    frame.call(advancer(job, [start], inline=None), start)


def judged(frame: Frame, status: Register, refused: str) -> None:
    """Acts on what a trial returned: passes on a failure, and jumps to `refused` on a refusal."""
    frame.function.stop_if(equal(status, FAILED))
    frame.function.jump_if(equal(status, REFUSED), refused)
