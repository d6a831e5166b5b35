"""A game at one moment."""

from __future__ import annotations

import itertools
import operator
from typing import TYPE_CHECKING, Any

from _rulespec.engines.plain.runtime import Data
from _rulespec.model import pieces
from _rulespec.model.history import Chapter, Origin
from _rulespec.model.notation.position_writer import write_position
from _rulespec.model.step import Move, by_text
from _rulespec.model.table import Table
from rulespec.diagnostics import Diagnostic
from rulespec.errors import PlayError, RecordError, RulesError
from rulespec.program import code
from rulespec.program.components import ASKED, GENERATOR, MOVER, RESTING_AT, TURNS

if TYPE_CHECKING:
    from _rulespec.model.observation import View
    from _rulespec.model.records import Record
    from _rulespec.model.rules import Game


class State(Table):
    """Never changes. Two are equal when the same steps would take them through the same game."""

    __slots__ = ("_legal", "_named", "_origin")

    def __init__(self, game: Game, data: Data, chapter: Chapter, origin: Origin | None) -> None:
        self._game = game
        self._data = data
        self._chapter = chapter
        self._origin = origin
        self._legal: list[Move] | None = None
        self._named: dict[str, Move] | None = None

    def moves(self) -> list[Move]:
        """The legal steps; none when the game is over."""
        return self._listed().copy()

    def play(self, move: Move | str) -> State:
        """The state after a step. Text may hold several steps of one turn."""
        if type(move) is Move and any(map(operator.is_, self._listed(), itertools.repeat(move))):
            return self._after(move)
        if not isinstance(move, Move | str):
            raise TypeError(f"play takes a move or its text, not {type(move).__name__}")
        legal = self._by_text().get(str(move))
        if legal is not None and (legal is move or isinstance(move, str) or legal.name == move.name):
            return self._after(legal)
        from _rulespec.model.notation.step_reader import read_steps

        state = self
        for step in read_steps(self, move if isinstance(move, str) else _with_its_name(move)):
            state = state._after(step)
        return state

    @property
    def scores(self) -> dict[str, tuple[int, ...]]:
        """The terms of each player's score, as things stand."""
        game = self._game
        try:
            return {
                name: tuple(int(game._engine.evaluate(term, self._data, seat)) for term in game._program.score)
                for seat, name in enumerate(game.players)
            }
        except RulesError as error:
            raise self._failure(error.diagnostics[0]) from None

    def piece_at(self, cell: str) -> pieces.Piece | None:
        game = self._game
        index = pieces.find_cell(game._cells, cell, self.player or game.players[self._data[MOVER]])
        return pieces.piece_at(game._program.components, self._data, index)

    def text(self) -> str:
        """The position text."""
        return write_position(self._game._program.components, self._data)

    def view(self, player: str) -> View:
        """What that player knows."""
        from _rulespec.model.observation import View

        return View(self, self._game._seat_of(player))

    def record(self) -> Record:
        from _rulespec.model.records import Record

        if self._origin is None:
            raise RecordError("this state was imagined from a view, so no seed and steps lead to it")
        game = self._game
        return Record(game.name, game._program.fingerprint, game.options, *self._origin, self.steps)

    def _by_text(self) -> dict[str, Move]:
        if self._named is None:
            self._named = by_text(self._listed())
        return self._named

    def _listed(self) -> list[Move]:
        if self._legal is None:
            try:
                legal = self._game._namer.listed(self._data)
            except RulesError as error:
                raise self._failure(error.diagnostics[0]) from None
            if not legal and self._data[ASKED] >= 0:
                raise self._failure(self._stuck(), stuck=True)
            self._legal = legal
        return self._legal

    def _after(self, move: Move) -> State:
        chapter = Chapter(self._chapter, move._text)
        try:
            data = self._game._engine.play(self._data, move._spelling.candidate, chapter.hear)
        except RulesError as error:
            raise self._failure(error.diagnostics[0], move._text) from None
        return State(self._game, data, chapter, self._origin)

    def _stuck(self) -> Diagnostic:
        engine, index = self._game._engine, self._data[RESTING_AT]
        turn = engine.nodes[index].action
        if not isinstance(turn, code.Turn):
            message = f"the turn is stuck: {self.player} must choose here, but nothing is legal"
            return Diagnostic(message, engine.program.span_of(index), "put it in a `may`, or rule out the step before")
        span = turn.span if engine.program.has_play else engine.program.moves[0].span
        message = f"the game is stuck: {self.player} has no legal move, but no `end` holds"
        return Diagnostic(message, span, "add a `fallback move pass`, or an `end` for this case")

    def _failure(self, diagnostic: Diagnostic, *last_steps: str, stuck: bool = False) -> PlayError:
        return PlayError(diagnostic, (*self.steps, *last_steps), self._game._describe_start(self._origin), stuck)

    def _key(self) -> Data:
        """Without the counters that no rule will read."""
        program, key = self._game._program, list(self._data)
        key[TURNS] *= program.reads_turns
        key[GENERATOR] *= program.chance_in_play and not self.over
        return tuple(key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._game == other._game and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<State of {self._game.title}: {self.text()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self._game, self._data, self._chapter, self._origin)


def _with_its_name(move: Move) -> str:
    """For a step of another position, where steps may have been told apart differently."""
    return f"{move.name}:{str(move).removeprefix(move.name + ':')}"
