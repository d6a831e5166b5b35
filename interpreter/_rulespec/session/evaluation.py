"""Works out an expression in a game that is being played, telling the player nothing that they may not know."""

import random
from typing import Any, NamedTuple

from _rulespec.engines.plain.runtime import Data
from _rulespec.model.position import State
from rulespec.compiler import compile_expression
from rulespec.errors import RulesError, RulespecError
from rulespec.program import types
from rulespec.program.masks import members
from rulespec.program.notation import write_value

# An answer is given only if it is the same in this many states imagined from the player's view.
IMAGINED_STATES = 300


class SecretError(RulespecError):
    """The answer depends on pieces that the player has not seen."""


class Answer(NamedTuple):
    text: str
    cells: set[int]


def evaluate(state: State, player: str, text: str, referee: bool = False) -> Answer:
    """`me` is the player. Only a referee's answer comes from the true state."""
    game, view = state.game, state.view(player)
    type_, function = compile_expression(game._spec, game._chosen, text)

    def outcome(data: Data) -> Any:
        try:
            return game._engine.evaluate(function, data, view._seat)
        except RulesError as error:
            return error

    chance = random.Random(0)
    value = outcome(state._data if referee else view._imagine(chance))
    for _ in range(IMAGINED_STATES if view._unseen and not referee else 0):
        if str(outcome(view._imagine(chance))) != str(value):
            raise SecretError(f"that depends on pieces that {player} has not seen; play with --referee to look")
    if isinstance(value, RulesError):
        raise value
    return Answer(write_value(game._program.components, type_, value, view._seat), _cells(type_, value))


def _cells(type_: types.Type, value: Any) -> set[int]:
    if type_ == types.CELL:
        return {value} - {types.NOWHERE}
    if type_ == types.ZONE:
        return set(members(value[1]))
    return set(members(value)) if type_ == types.CELLS else set()
