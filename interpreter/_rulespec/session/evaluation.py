"""Works out an expression in a game that is being played, telling the player nothing that they may not know."""

from typing import NamedTuple

from _rulespec.model import Position
from _rulespec.model.expression import Expression
from _rulespec.model.observation import observed_by
from rulespec.errors import RulesError, RulespecError

# An answer is given only if it is the same in this many positions imagined from what the player knows.
IMAGINED_POSITIONS = 300


class SecretError(RulespecError):
    """The answer depends on something that the player has not seen."""


class Answer(NamedTuple):
    text: str
    cells: set[int]


def evaluate(position: Position, player: str, text: str, referee: bool = False) -> Answer:
    """Works out an expression with the player as `me`. Only a referee's answer comes from the true position."""
    expression, seat = Expression(position.rules, text), position.rules.seat_of(player)

    def outcome(known: Position) -> str:
        try:
            return str(expression.value(known, seat))
        except RulesError as error:
            return str(error)

    observation = observed_by(position, player)
    others = observation.samples(0 if referee else 1 if observation.is_whole else IMAGINED_POSITIONS)
    known = position if referee else next(others)
    first = outcome(known)
    for other in others:
        if outcome(other) != first:
            raise SecretError(f"that depends on what {player} has not seen; play with --referee to look")
    return Answer(expression.text(known, seat), expression.cells(known, seat))
