"""What generated code calls."""

import bisect
import functools
from collections.abc import Callable, Generator, Iterator
from typing import NoReturn

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.protocol import Log
from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.errors import RulesError, mistake
from rulespec.program.chance import INCREMENT, WORD, digest, mixed
from rulespec.program.operations import DIVISION_BY_ZERO, OVERFLOW
from rulespec.program.schema import Data, Draft
from rulespec.program.slots import GENERATOR, POSITIONS, REPETITIONS
from rulespec.stack import deep

Runner = Callable[[Draft, list[int], Log], "Runner | None"]
Lister = Callable[[Data | Draft, Candidate], Generator[Candidate, None, "Onward"]]
Onward = tuple[Lister, Data | Draft, Candidate] | None
LONG_STEP = 40
# The bit of each index, and then none for `nothing`, which is index -1.
BITS = (*(1 << index for index in range(limits.CELLS_AND_SLOTS + 1)), 0)


class Refused(Exception):
    """A `require` failed. The argument is its span."""


class Settled(Exception):
    """A trial has come so far that nothing can refuse the step."""


def draw(state: Draft, count: int) -> int:
    state[GENERATOR] = (state[GENERATOR] + INCREMENT) & WORD
    return mixed(state[GENERATOR]) * count >> 64


def remember(state: Draft, slots: tuple[int, ...]) -> None:
    position, earlier = digest([state[slot] for slot in slots]), state[POSITIONS] or ()
    place = bisect.bisect_right(earlier, position)
    state[POSITIONS] = (*earlier[:place], position, *earlier[place:])
    state[REPETITIONS] = place - bisect.bisect_left(earlier, position) + 1


def survives(runner: Runner | None, state: Draft) -> bool:
    """Runs a trial, and tells whether no `require` refused it."""
    try:
        while runner:
            runner = runner(state, [], False)
    except Settled:
        pass
    except Refused:
        return False
    return True


def follow(lister: Lister, state: Data | Draft, path: Candidate) -> Iterator[Candidate]:
    """Yields a lister's steps. Each choice of a step may deepen the stack, so a long one makes room as it goes on."""
    steps = _followed(lister, state, path)
    return steps if len(path) < LONG_STEP else iter(functools.partial(_resume, steps), ())


@deep
def _resume(steps: Iterator[Candidate]) -> Candidate:
    return next(steps, ())


def _followed(lister: Lister, state: Data | Draft, path: Candidate) -> Iterator[Candidate]:
    """Each lister returns the one to go on with, so that a long loop does not deepen the stack."""
    onward: Onward = lister, state, path
    while onward:
        onward = yield from onward[0](onward[1], onward[2])


def overflow(span: Span) -> NoReturn:
    raise mistake(span, OVERFLOW)


def division_by_zero(span: Span) -> NoReturn:
    raise mistake(span, DIVISION_BY_ZERO)


def too_many_rounds(span: Span) -> NoReturn:
    raise mistake(span, f"more than {limits.ROUNDS:,} rounds of loops ran between two steps", "does this ever stop?")


def endless_turn(span: Span) -> RulesError:
    return mistake(span, f"a turn can go on for more than {limits.STEPS_IN_A_TURN:,} steps", "does it ever stop?")


def too_many_says(span: Span) -> NoReturn:
    raise mistake(span, f"more than {limits.SAYS:,} `say`s ran between two steps", "say it once, after the loop")


def too_many_candidates(span: Span) -> NoReturn:
    message = f"this position has more than {limits.CANDIDATES:,} candidate steps"
    raise mistake(span, message, "choose from a smaller set, or split the step in two")
