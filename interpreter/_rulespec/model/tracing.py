"""Finds which lines of the rule file a step runs."""

import functools

from _rulespec.engines.plain.tracer import Reading, Tracer
from _rulespec.model.history import Chapter
from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from _rulespec.model.step import Step
from _rulespec.model.trace_text import trace_text
from rulespec.program.game import Program
from rulespec.program.slots import GENERATOR

LINES_IN_A_REPORT = 15


def trace_lines(before: Position, step: Step) -> list[str]:
    """Tells in 15 lines at most what a legal step runs, as far as the error if it breaks down. It keeps no secret."""
    return trace_text(before.rules, step.text, readings_of(before, step), LINES_IN_A_REPORT)


def readings_of(before: Position, step: Step) -> list[Reading]:
    return _tracer(before.rules, before.rules.program).play(before.data, step.candidate)[0]


@functools.lru_cache(4)
def _tracer(rules: Rules, program: Program) -> Tracer:
    """The program is in the key because rules that are equal may lie in other files, or on other lines."""
    return Tracer(rules.spec, dict(rules.chosen), program)


def before_last_step(sample: Position) -> Position:
    """Goes back one step, in a game with secrets."""
    return Position(sample.rules, sample.chapter.before, sample.chapter.previous)


def reseeded(position: Position, seed: int) -> Position:
    """Gives the same state with other chance to come. Its history ends in that state, so a view keeps its past."""
    data, chapter = (*position.data[:GENERATOR], seed, *position.data[GENERATOR + 1 :]), Chapter()
    vars(chapter).update(vars(position.chapter), data=data)
    return Position(position.rules, data, chapter)
