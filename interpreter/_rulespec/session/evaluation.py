"""Works out an expression in a game that is being played, telling the player nothing that they may not know."""

import random
from typing import NamedTuple

from _rulespec.model import Observation, Position
from _rulespec.model.expression import Expression
from rulespec.errors import RulesError, RulespecError

# An answer is given only if it is the same in this many positions imagined from what the player knows.
IMAGINED_POSITIONS = 300


class SecretError(RulespecError):
    """The answer depends on pieces that the player has not seen."""


class Answer(NamedTuple):
    text: str
    cells: set[int]


def evaluate(position: Position, player: str, text: str, referee: bool = False) -> Answer:
    """Works out an expression with the player as `me`. Only a referee's answer comes from the true position."""
    expression, observation = Expression(position.rules, text), Observation.of(position, player)

    def outcome(known: Position) -> str:
        try:
            return str(expression.value(known, observation.seat))
        except RulesError as error:
            return str(error)

    chance = random.Random(0)
    known = position if referee else observation.sample(chance)
    first = outcome(known)
    for _ in range(IMAGINED_POSITIONS if observation.unseen and not referee else 0):
        if outcome(observation.sample(chance)) != first:
            raise SecretError(f"that depends on pieces that {player} has not seen; play with --referee to look")
    return Answer(expression.text(known, observation.seat), expression.cells(known, observation.seat))
