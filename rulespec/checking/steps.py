"""Checks that steps have one shape whatever path play takes, and that some step answers for each `require`."""

import functools

import attrs

from rulespec.checking.reporting import Reporter
from rulespec.diagnostics import Diagnostic, Span
from rulespec.program import code
from rulespec.program.code import Mark
from rulespec.stack import deep

# A stretch of path with no choice in it keeps the step open, or closes it. One that only enters a loop closes it too,
# unless all that has been chosen is which move to play.
OPEN, LOOPED, CLOSED = PATHS = 1, 2, 4
# Who would answer for a `require` at the end of a stretch: whoever did at its start, a step within it, or nobody.
AS_BEFORE, A_STEP, NOBODY = 1, 2, 4


@attrs.frozen(eq=False, repr=False)
class Shape:
    """What a block looks like from outside. The numbers are sets of the flags above, over all paths.

    `through` is for paths with no choice; `firsts`, from the start to each first choice; `lasts`, from each last
    choice to the end. `waiting` are the `require`s that only a step before the block can answer for.
    """

    through: int = OPEN
    firsts: dict[Span, int] = attrs.Factory(dict)
    lasts: dict[Span, int] = attrs.Factory(dict)
    answers: int = AS_BEFORE
    waiting: frozenset[Span] = frozenset()


@functools.cache
def _joined(one: int, other: int) -> int:
    return sum({max(a, b) for a in PATHS for b in PATHS if one & a and other & b})


def _merged(one: dict[Span, int], other: dict[Span, int], through: int = OPEN) -> dict[Span, int]:
    """Joins `one`, with `other` as seen across a stretch of path."""
    if not through:
        return one
    return one | {choice: one.get(choice, 0) | _joined(paths, through) for choice, paths in other.items()}


def _either(one: Shape, other: Shape) -> Shape:
    firsts, lasts = _merged(one.firsts, other.firsts), _merged(one.lasts, other.lasts)
    return Shape(one.through | other.through, firsts, lasts, one.answers | other.answers, one.waiting | other.waiting)


def _choice(span: Span) -> Shape:
    return Shape(0, {span: OPEN}, {span: OPEN}, A_STEP)


class StepChecker:
    def __init__(self, report: Reporter) -> None:
        self.report = report
        self.shapes: dict[code.Procedure, Shape] = {}
        self.mays: set[Span] = set()
        self.picks: set[Span] = set()

    def check_move(self, move: code.Procedure, span: Span) -> None:
        self.picks.add(span)
        self.then(_choice(span), self.block(move.body))

    def check_play(self, play: code.Block) -> None:
        self.then(Shape(answers=NOBODY), self.block(play))

    @deep
    def block(self, block: code.Block) -> Shape:
        shape = Shape()
        for statement in block:
            if not isinstance(statement, code.Assign | code.Store | code.Report | code.Label | code.Draw):
                shape = self.then(shape, self.statement(statement))
        return shape

    def statement(self, statement: code.Statement) -> Shape:
        match statement:
            case Mark():
                return Shape(CLOSED, answers=NOBODY if statement is Mark.CHANCE else AS_BEFORE)
            case code.Require():
                return Shape(waiting=frozenset([statement.span]))
            case code.Choose():
                return _choice(statement.span)
            case code.Turn():
                return Shape(0, answers=NOBODY)
            case code.May():
                return self.may(statement)
            case code.If():
                return _either(self.block(statement.then), self.block(statement.otherwise))
            case code.Loop():
                return self.loop(statement)
            case code.Do(procedure=procedure):
                if procedure not in self.shapes:
                    self.shapes[procedure] = self.block(procedure.body)
                return self.shapes[procedure]
        return Shape()

    def may(self, may: code.May) -> Shape:
        self.mays.add(may.span)
        body = self.block(may.body)
        for first, paths in body.firsts.items():
            if first in self.mays and paths & OPEN:
                message = "a `may` cannot open another `may`: declining either would read `skip`"
                self.fail(first, message, "remove one of them", (may.span, "the outer `may` is here"))
        return self.then(self.then(_choice(may.span), _either(body, Shape())), Shape(CLOSED))

    def loop(self, loop: code.Loop) -> Shape:
        body = self.block(loop.body)
        rounds = attrs.evolve(body, firsts=_merged({}, body.firsts, LOOPED), lasts=dict.fromkeys(body.lasts, CLOSED))
        return rounds if isinstance(loop.subject, code.Const) else _either(rounds, Shape())

    def then(self, before: Shape, after: Shape) -> Shape:
        for last, leaving in before.lasts.items():
            for first, arriving in after.firsts.items():
                paths, joining = _joined(leaving, arriving), OPEN | LOOPED if last in self.picks else OPEN
                if paths & joining and paths & ~joining:
                    message = "whether this choice starts a new step depends on the path that leads to it"
                    hint = "only some paths have an effect, or the edge of a block, before it; "
                    hint += "to start a new step on all, write `new step` before this line"
                    self.fail(first, message, hint, (last, "the choice before it is here"))
        if before.answers == NOBODY:
            for require in after.waiting:
                reason = "it comes after chance, after a turn, or before any choice"
                message = f"no step can answer for this `require`: {reason}"
                self.fail(require, message, "move it ahead of the `roll` or `shuffle`, or use `if`")
        inherits = before.answers & AS_BEFORE and not before.answers & A_STEP
        return Shape(
            _joined(before.through, after.through),
            _merged(before.firsts, after.firsts, before.through),
            _merged(after.lasts, before.lasts, after.through),
            after.answers & ~AS_BEFORE | (before.answers if after.answers & AS_BEFORE else 0),
            before.waiting | after.waiting if inherits else before.waiting,
        )

    def fail(self, span: Span, message: str, hint: str, *notes: tuple[Span, str]) -> None:
        self.report.add(Diagnostic(message, span, hint, notes))
