"""Positions that no step leads to: those that examples and diagrams arrange."""

from abc import ABC, abstractmethod

from _rulespec.engines.dealing import Front, put_front
from _rulespec.model.events import Event
from _rulespec.model.history import Origin
from _rulespec.model.notation.position_reader import read_position
from _rulespec.model.position import Position
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.game import Example
from rulespec.program.schema import Data, Draft, clear
from rulespec.program.slots import ASKED, MOVER, RESTING_AT


class Sandbox(ABC):
    """Runs an example's statements. `position` keeps up with them, and they go on from whatever it is set to."""

    def __init__(self, start: Position) -> None:
        self.position = start

    @abstractmethod
    def hear(self, event: Event) -> None: ...

    def run(self, example: Example) -> None:
        assert example.procedure
        draft = list(self.position.data)
        try:
            self.position.rules.engine.perform(example.procedure, draft, self._log)
        except RulesError:
            self._take(draft)
            raise

    def lay_out(self, text: str, seed: int) -> None:
        """Sets up position text. A `play:` goes on from where it stands, with these pieces."""
        rules = self.position.rules
        if rules.program.has_play:
            draft = read_position(rules, text, self.position.data)
            self.position = Position(rules, self.position.data, None, Origin(seed, text))
            self._take(draft)
        else:
            self.position = Position.start(rules, seed, text)

    def _log(self, statement: code.Emit, draft: Draft, values: Data) -> None:
        event = Event(self.position.rules, statement, values, tuple(draft))
        # These two come in the middle of a statement.
        if event.keyword in ("say", "part"):
            self.hear(event)
            return
        self._take(draft)
        try:
            self.hear(event)
        finally:
            draft[:] = self.position.data

    def _take(self, draft: Draft) -> None:
        """Catches up with the statements, which may have changed the pieces, or who is to move."""
        rules = self.position.rules
        match rules.program.graph.nodes[draft[RESTING_AT]].action:
            case code.Turn() | code.Choose(chooser=code.Load()) | code.May(chooser=code.Load()):
                draft[ASKED] = draft[MOVER]
        self.position = Position(rules, tuple(draft), self.position.chapter, self.position.origin)


def with_one_piece(position: Position, cell: int) -> Position:
    """Clears every cell, and puts a plain piece of the first player's on that one, if the game has such a kind."""
    rules, draft = position.rules, list(position.data)
    clear(draft, position.filled, rules.schema.piece_masks, rules.schema.piece_arrays)
    for index, kind in enumerate(rules.components.kinds.values()):
        if not kind.neutral and not kind.shown:
            put_front(rules.components, draft, cell, Front(index, 0, kind.defaults))
            break
    return Position(rules, tuple(draft))
