"""Hypothesis as a source of small numbers, and the way in which rulespec's own searches run it.

Everything is drawn through `pick(n)`, a number below n that shrinks toward 0. Hypothesis mixes in constants of 100 and
more from whichever modules are imported, so that one seed would give different games in different programs. Larger
numbers are therefore drawn from a range where no such constant is likely to lie.
"""

import contextlib
import functools
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

import hypothesis
from hypothesis import configuration
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample

from _rulespec.engines.plain.metered import Meter
from _rulespec.folders import state_folder
from _rulespec.model import Options
from _rulespec.testing.search.options import OptionSpace

T = TypeVar("T")
SMALL, LARGE = 100, 1 << 12
QUIET_RANGE = -25_013
# What Hypothesis itself takes, in a meter's units.
EXAMPLE_COST, PICK_COST = 500, 45


class Pick(Protocol):
    def __call__(self, count: int, least: int = 0, /) -> int:
        """Draws a number below `count`. It shrinks toward `least`, which only a count up to LARGE may have."""


@functools.cache
def _numbers(count: int, least: int) -> st.SearchStrategy[int]:
    if count <= SMALL:
        return st.integers(least, count - 1)
    return st.integers(QUIET_RANGE - count + 1, QUIET_RANGE - least)


def picker(draw: st.DrawFn) -> Pick:
    def pick(count: int, least: int = 0) -> int:
        if count > LARGE:
            return (pick(-(-count // LARGE)) * LARGE + pick(LARGE)) % count
        drawn = draw(_numbers(count, least))
        return drawn if count <= SMALL else QUIET_RANGE - drawn

    return pick


def one_of(pick: Pick, choices: Sequence[T]) -> T:
    return choices[pick(len(choices))]


def some_options(pick: Pick, space: OptionSpace) -> Options:
    """Draws a choice of options. Half of them keep their defaults."""
    return space.choice({name: one_of(pick, values) for name, values in space.values.items() if pick(2)})


class _SpentError(BaseException):
    """Leaves Hypothesis at once. It would take an Exception for a failure to shrink."""


def seek(is_wanted: Callable[[Pick], bool], seed: int, meter: Meter, goes_on: Callable[[], object], tries: int) -> None:
    """Lets Hypothesis look for picks that are wanted, and shrink them, for as long as the search `goes_on`.

    It gives nothing back: `is_wanted` keeps the best that it has met, which is then there however the search ends.
    """

    @st.composite
    def verdicts(draw: st.DrawFn) -> bool:
        def pick(count: int, least: int = 0) -> int:
            if not goes_on():
                raise _SpentError
            meter.spent += PICK_COST
            return unmetered(count, least)

        meter.spent += EXAMPLE_COST
        unmetered = picker(draw)
        return is_wanted(pick)

    settings = hypothesis.settings(
        max_examples=tries,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=hypothesis.Verbosity.quiet,
        backend="hypothesis",
    )
    # To Hypothesis, a draw that was cut short looks flaky.
    with _caches_in_the_state_folder(), contextlib.suppress(NoSuchExample, _SpentError, Flaky):
        hypothesis.find(verdicts(), bool, settings=settings, random=random.Random(seed))


@contextlib.contextmanager
def _caches_in_the_state_folder() -> Iterator[None]:
    """Keeps Hypothesis from leaving a `.hypothesis` folder wherever the command is run."""
    usual = configuration.storage_directory(intent_to_write=False)
    configuration.set_hypothesis_home_dir(state_folder() / "hypothesis")
    try:
        yield
    finally:
        # Older releases give a path, and newer ones an object that holds it.
        configuration.set_hypothesis_home_dir(getattr(usual, "path", None) or str(usual))
