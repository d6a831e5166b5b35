"""The steps of a game as one viewer knows them. Whatever shows a step gets it from here.

A `line` is the positions from the start up to the moment from which the viewer looks back.
"""

from collections.abc import Sequence
from typing import NamedTuple

from _rulespec.model import Observation, Position, Step, wording
from _rulespec.model.observation import observed_by


class Account(NamedTuple):
    """One step. `step` is None if the viewer was not told it. `after` is None until it has been carried out."""

    before: Observation
    step: Step | None
    after: Observation | None

    @property
    def sentence(self) -> str:
        return wording.told(self.before, self.step, self.after)


def settled_at(line: Sequence[Position], number: int) -> int | None:
    """Finds the position in which the step with that number, from 1, has been carried out."""
    return next((at for at in range(number, len(line)) if not line[at].have_chosen), None)


def told_with(line: Sequence[Position], number: int) -> range:
    """Gives the numbers of the steps that are told when that one is made: itself, and those that it opens."""
    first = number
    while number and not line[number].have_chosen and line[first - 1].have_chosen:
        first -= 1
    return range(first, number + 1)


def account_of(line: Sequence[Position], steps: Sequence[Step], number: int, viewer: str) -> Account:
    settled = settled_at(line, number)
    after = observed_by(line[settled or number], viewer)
    sight = after.chapter
    for _ in range(number, settled or number):
        assert sight.previous
        sight = sight.previous
    step = None if sight.is_hidden else steps[number - 1]
    return Account(observed_by(line[number - 1], viewer), step, after if settled else None)
