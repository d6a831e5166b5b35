"""Which of a file's invariants a step breaks."""

from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.model.events import Breach, breach_of, with_turn_ends
from _rulespec.model.position import Position
from _rulespec.model.step import Step
from rulespec.program.game import Invariant


class Broken(NamedTuple):
    """An invariant that does not hold, with that seat as `me`."""

    invariant: Invariant
    seat: int
    breach: Breach


def broken_by(position: Position, step: Step, began: Position) -> Iterator[Broken]:
    """Plays a step of the turn that began there, and checks it. Raises RulesError if the rules break down."""
    after, turn_ends = with_turn_ends(position, step)
    invariants = position.rules.program.invariants
    for end in turn_ends:
        for invariant in invariants:
            if end.move in invariant.moves and (breach := breach_of(invariant, end.seat, end.position, began)):
                yield Broken(invariant, end.seat, breach)
    for invariant in invariants if after.over else ():
        for seat in range(len(position.rules.players) if invariant.at_end else 0):
            if breach := breach_of(invariant, seat, after, began):
                yield Broken(invariant, seat, breach)
                break
