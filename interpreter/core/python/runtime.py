"""What generated code calls."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, Literal, NoReturn

from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.errors import mistake
from rulespec.program import code
from rulespec.program.components import GENERATOR
from rulespec.program.operations import DIVISION_BY_ZERO, OVERFLOW

Data = tuple[Any, ...]
# A step: for each of its choices, the node that asks and the answer.
Candidate = tuple[Any, ...]
Listener = Callable[[code.Emit, list[Any], tuple[Any, ...]], None]
# None plays quietly. False is a trial, to see whether a `require` refuses the step.
Log = Listener | Literal[False] | None
Runner = Callable[[list[Any], list[Any], Log], Any]
Lister = Callable[[Sequence[Any], Candidate], Generator[Candidate, None, Any]]

WORD = (1 << 64) - 1


class Refused(Exception):
    """A `require` failed. The argument is its span."""


class Settled(Exception):
    """A trial has come so far that nothing can refuse the step."""


def draw(state: list[Any], count: int) -> int:
    """SplitMix64's `below(count)`."""
    mixed = state[GENERATOR] = (state[GENERATOR] + 0x9E3779B97F4A7C15) & WORD
    mixed = ((mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9) & WORD
    mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & WORD
    return int((mixed ^ mixed >> 31) * count >> 64)


def survives(runner: Runner | None, state: list[Any]) -> bool:
    try:
        while runner:
            runner = runner(state, [], False)
    except Settled:
        pass
    except Refused:
        return False
    return True


def follow(lister: Lister, state: Sequence[Any], path: Candidate) -> Iterator[Candidate]:
    """A lister returns the one to go on with, so that a long loop does not deepen the stack."""
    onward = lister, state, path
    while onward:
        onward = yield from onward[0](onward[1], onward[2])


def overflow(span: Span) -> NoReturn:
    raise mistake(span, OVERFLOW)


def division_by_zero(span: Span) -> NoReturn:
    raise mistake(span, DIVISION_BY_ZERO)


def too_many_rounds(span: Span) -> NoReturn:
    raise mistake(span, f"more than {limits.ROUNDS:,} rounds of loops ran between two steps", "does this ever stop?")


def too_many_candidates(span: Span) -> NoReturn:
    message = f"this position has more than {limits.CANDIDATES:,} candidate steps"
    raise mistake(span, message, "choose from a smaller set, or split the step in two")
