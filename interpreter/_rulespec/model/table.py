"""What a state and a view both tell: everything that lies open on the table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from _rulespec.engines.plain.runtime import Data
from _rulespec.model.history import Chapter
from _rulespec.render.captions import standing, variable_lines
from rulespec.program.components import ASKED, DRAWN, ENDING, TURNS, WINNERS
from rulespec.program.masks import lowest
from rulespec.program.notation import plain_value

if TYPE_CHECKING:
    from _rulespec.model.rules import Game


class Table:
    __slots__ = ("_chapter", "_data", "_game")
    _game: Game
    _data: Data
    _chapter: Chapter

    @property
    def _unseen(self) -> int:
        """The cells whose pieces may not be shown."""
        return 0

    def _repr_svg_(self) -> str:
        """For notebooks."""
        from _rulespec.render.svg import picture

        game = self._game
        notes = [*variable_lines(game._program.components, self._data), standing(game.players, self._data)]
        return picture(game._program.components, self._data, notes, self._unseen)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def player(self) -> str | None:
        """Who is asked next; None when the game is over."""
        asked: int = self._data[ASKED]
        return None if asked < 0 else self._game.players[asked]

    @property
    def over(self) -> bool:
        ending: int = self._data[ENDING]
        return ending >= 0

    @property
    def ending(self) -> str | None:
        """The name of the `end` that finished the game, if one did."""
        ends = list(self._game._program.ends)
        return ends[self._data[ENDING]] if 0 <= self._data[ENDING] < len(ends) else None

    @property
    def winner(self) -> str | None:
        """None unless one player won alone."""
        winners = self._data[WINNERS]
        return self._game.players[lowest(winners)] if winners.bit_count() == 1 else None

    @property
    def results(self) -> dict[str, str]:
        """Each player's "win", "loss" or "draw". Empty until the game is over."""
        drawn, winners = self._data[DRAWN], self._data[WINNERS]
        seats = enumerate(self._game.players if self.over else ())
        return {name: "draw" if drawn >> seat & 1 else "win" if winners >> seat & 1 else "loss" for seat, name in seats}

    @property
    def turns(self) -> int:
        return int(self._data[TURNS])

    @property
    def variables(self) -> dict[str, Any]:
        """The vars. A `per player` var is a dict by player."""
        components = self._game._program.components
        found = {}
        for name, field in components.variables.items():
            values = [plain_value(components, field.type, self._data[slot]) for slot in components.slots_of(field)]
            found[name] = dict(zip(self._game.players, values, strict=True)) if field.per_player else values[0]
        return found

    @property
    def steps(self) -> tuple[str, ...]:
        """The text of each step so far."""
        return tuple(chapter.step for chapter in self._chapter.from_the_start() if chapter.step is not None)

    @property
    def log(self) -> tuple[str, ...]:
        """Every line that the rules have said."""
        components = self._game._program.components
        return tuple(line for chapter in self._chapter.from_the_start() for line in chapter.lines(components))
