"""Which of a file's invariants a step breaks."""

from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.model.events import Breach, breach_of, with_turn_ends
from _rulespec.model.position import Position
from _rulespec.model.step import Step
from rulespec.errors import RecordError, RulesError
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


def broken_between(before: Position, after: Position) -> list[Broken]:
    """Checks the steps that led from one position to the other."""
    if not before.rules.program.invariants:
        return []
    texts, chapter = list[str](), after.chapter
    while chapter is not before.chapter and chapter.previous:
        texts, chapter = [str(chapter.step), *texts], chapter.previous
    position, began, broken = before, _turn_start(before), list[Broken]()
    for text in texts:
        step = position.steps_by_text()[text]
        try:
            broken += broken_by(position, step, began)
        except RulesError as error:
            raise position.failure(error.diagnostics[0], text) from None
        position = position.after(step)
    return broken


def _turn_start(position: Position) -> Position:
    """Finds where the turn began. A position does not keep that, so in the middle of one the game is played again."""
    if not position.is_in_turn:
        return position
    if position.origin is None:
        raise RecordError("this state was imagined from a view, so it is not known how its turn began")
    began = again = Position.start(position.rules, *position.origin)
    for text in position.history:
        began = again if again.offers_moves else began
        again = again.after(again.steps_by_text()[text])
    return began
