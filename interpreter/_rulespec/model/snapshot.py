"""What a position and an observation both tell."""

from collections.abc import Collection
from typing import Any

from _rulespec.engines.dealing import Front, front_at
from _rulespec.model.history import Chapter
from _rulespec.model.notation.position_writer import write_position
from _rulespec.model.pieces import Piece, piece_of, unseen_piece
from _rulespec.model.rules import Rules
from rulespec.diagnostics import Span, listed
from rulespec.program import code, slots
from rulespec.program.masks import members
from rulespec.program.notation import plain_value
from rulespec.program.schema import Data, StateField


class Snapshot:
    """A game at one moment, read by name. Above the model, `data` is only ever handed to an engine."""

    __slots__ = ("chapter", "data", "over", "rules")
    rules: Rules
    data: Data
    chapter: Chapter
    over: bool

    @property
    def unseen(self) -> int:
        """The mask of the cells whose pieces it does not know."""
        return 0

    @property
    def unknown(self) -> Collection[int]:
        """The slots of the secret vars that it does not know."""
        return ()

    @property
    def is_partial(self) -> bool:
        """Whether it may lack a piece or a var."""
        return False

    def glimpse_at(self, cell: int) -> dict[str, int]:
        """Gives what has been shown of an unseen piece, by its name in `Schema.aspects`."""
        return {}

    @property
    def asked(self) -> int:
        """The seat that is asked next; below 0 when the game is over."""
        return int(self.data[slots.ASKED])

    @property
    def player(self) -> str | None:
        asked: int = self.data[slots.ASKED]
        return None if asked < 0 else self.rules.players[asked]

    @property
    def mover(self) -> str:
        """Whose turn it is, or was last."""
        return self.rules.players[int(self.data[slots.MOVER])]

    @property
    def is_in_turn(self) -> bool:
        """Whether a turn has begun, and has steps to come."""
        return bool(self.data[slots.CURRENT_MOVE] >= 0)

    @property
    def offers_moves(self) -> bool:
        """Whether the next step begins a turn."""
        return isinstance(self.rules.program.graph.nodes[self.data[slots.RESTING_AT]].action, code.Turn)

    @property
    def is_together(self) -> bool:
        """Whether the next step is a choice in a turn taken together."""
        slot = self.rules.components.together
        return slot is not None and bool(self.data[slot])

    @property
    def asking_at(self) -> Span:
        """Where the rules ask for the next step."""
        return self.rules.program.span_of(self.data[slots.RESTING_AT])

    @property
    def turns(self) -> int:
        return int(self.data[slots.TURNS])

    @property
    def ending(self) -> str | None:
        """The name of the `end` that finished the game, if one did."""
        ends = list(self.rules.program.ends)
        return ends[self.data[slots.ENDING]] if 0 <= self.data[slots.ENDING] < len(ends) else None

    @property
    def winners(self) -> list[str]:
        return self._players_in(slots.WINNERS)

    @property
    def retired(self) -> list[str]:
        return self._players_in(slots.RETIRED)

    def _players_in(self, slot: int) -> list[str]:
        return [self.rules.players[seat] for seat in members(self.data[slot])]

    @property
    def winner(self) -> str | None:
        """The player who won alone, if one did."""
        return winners[0] if len(winners := self.winners) == 1 else None

    @property
    def results(self) -> dict[str, str]:
        """Each player's "win", "loss" or "draw"; empty until the game is over."""
        drawn, winners = self.data[slots.DRAWN], self.data[slots.WINNERS]
        seats = enumerate(self.rules.players if self.over else ())
        return {name: "draw" if drawn >> seat & 1 else "win" if winners >> seat & 1 else "loss" for seat, name in seats}

    @property
    def standing(self) -> str:
        """Who is to play, or how the game came out, in a few words."""
        if not self.over:
            return f"{self.player} to play"
        if self.data[slots.DRAWN] or not self.winners:
            return "a draw" if self.data[slots.DRAWN] else "nobody wins"
        return f"{listed(self.winners)} {'wins' if self.winner else 'win'}"

    @property
    def variables(self) -> dict[str, Any]:
        """The vars, as plain values. One that is `per` something is a dict by that, by player first.

        A secret one that it does not know is None.
        """
        components, players = self.rules.components, list(enumerate(self.rules.players))

        def of(field: StateField, seat: int) -> Any:
            values = [plain_value(components, field.type, self.data[slot]) for slot in field.slots_of(seat)]
            if field.slots_of(seat).start in self.unknown:
                return None
            if not (keys := field.keys):
                return values[0]
            return {plain_value(components, keys.type, key): it for key, it in zip(keys.members, values, strict=True)}

        return {
            field.name: {name: of(field, seat) for seat, name in players} if field.per_player else of(field, 0)
            for field in self.rules.schema.variables
        }

    @property
    def covered(self) -> dict[int, range]:
        """The slots of the covered pieces of each cell that has some, from the top down."""
        stacks = self.rules.components.stacks
        return stacks.covered_in(self.data) if stacks else {}

    @property
    def history(self) -> tuple[str, ...]:
        """The text of each step so far."""
        return tuple(chapter.step for chapter in self.chapter.from_the_start() if chapter.step is not None)

    @property
    def said(self) -> list[str]:
        """What the rules said during the last step."""
        return self.chapter.lines(self.rules.components)

    @property
    def log(self) -> tuple[str, ...]:
        """Every line that the rules have said."""
        return tuple(line for chapter in self.chapter.from_the_start() for line in chapter.lines(self.rules.components))

    @property
    def filled(self) -> int:
        """The mask of the cells that hold a piece."""
        return int(self.data[slots.FILLED])

    def is_face_up(self, cell: int) -> bool:
        return not self.data[slots.FACE_DOWN] >> cell & 1

    def front_at(self, cell: int) -> Front | None:
        """Gives None where the cell is empty, or its piece unseen."""
        return front_at(self.rules.components, self.data, cell) if (self.filled & ~self.unseen) >> cell & 1 else None

    def piece_at(self, cell: int) -> Piece | None:
        if front := self.front_at(cell):
            return piece_of(self.rules.components, front, self.is_face_up(cell))
        return unseen_piece(self.rules.components, self.glimpse_at(cell)) if self.unseen >> cell & 1 else None

    def stack_at(self, cell: int) -> list[Piece]:
        """Lists the pieces on a cell, from the bottom up."""
        return [piece for each in (*reversed(self.covered.get(cell, ())), cell) if (piece := self.piece_at(each))]

    def text(self) -> str:
        """Writes the position text, with `(?)` for each unseen piece and `?` for each unknown value."""
        unseen = {cell: self.glimpse_at(cell) for cell in members(self.unseen)}
        return write_position(self.rules, self.data, unseen, self.unknown)
