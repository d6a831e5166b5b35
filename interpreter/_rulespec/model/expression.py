"""An expression of the language, typed by a user and worked out in positions."""

from typing import Any

from _rulespec.model.position import Position
from _rulespec.model.rules import Rules
from rulespec.compiler import compile_expression
from rulespec.program import types
from rulespec.program.masks import members
from rulespec.program.notation import write_value


class Expression:
    """Raises RulesError if the text is no expression of these rules, or goes wrong. `me` is the seat it is given."""

    def __init__(self, rules: Rules, text: str) -> None:
        self.type, self._function = compile_expression(rules.spec, rules.chosen, text)

    def value(self, position: Position, seat: int) -> Any:
        return position.rules.engine.evaluate(self._function, position.data, seat)

    def text(self, position: Position, seat: int) -> str:
        return write_value(position.rules.components, self.type, self.value(position, seat), seat)

    def cells(self, position: Position, seat: int) -> set[int]:
        """Gives the cells that it stands for; none if it is of another type."""
        match self.type, self.value(position, seat):
            case types.CELL, int(cell):
                return {cell} - {types.NOWHERE}
            case (types.CELLS, int(mask)) | (types.ZONE, (_, int(mask))):
                return set(members(mask))
        return set()
