"""The public classes. Each wraps one of the model's, and nothing inside rulespec reaches through them."""

from __future__ import annotations

import itertools
import operator
import os
import random
from collections.abc import Iterable, Mapping, Sized
from typing import Any, Generic, TypeVar

import attrs

from _rulespec.arguments import expect, whole
from _rulespec.model import Observation, Options, Position, Rules, Step
from _rulespec.model.invariants import broken_between
from _rulespec.model.notation.step_reader import played
from _rulespec.model.pieces import Piece
from _rulespec.model.records import Record, record_of, replay
from _rulespec.model.rules import engine_named, load_rules
from _rulespec.model.scene import referee_scene, scene_of
from _rulespec.render.svg import picture
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.diagnostics import Diagnostic
from rulespec.program.game import OptionValue

S = TypeVar("S", Position, Observation)
ENGINE_WANTED = 'engine is "auto", "core" or "native"'


def load(game: str | os.PathLike[str], options: Options | None = None, engine: str = "auto") -> Game:
    """Loads a game of the library by its name, or a rule file by its path. Raises RulesError if it has mistakes."""
    expect(game, str | os.PathLike, "game is a name from the library, or a path")
    expect(engine, str, ENGINE_WANTED)
    return Game(load_rules(game, _checked(options), engine))


def loads(text: str, options: Options | None = None, engine: str = "auto") -> Game:
    """Loads a game from the text of a rule file. Raises RulesError if it has mistakes."""
    expect(text, str, "loads takes the text of a rule file, as a str")
    expect(engine, str, ENGINE_WANTED)
    return Game(Rules(read_spec(sources.from_text(text, "<text>")), _checked(options), engine_named(engine)))


def as_game(game: Game | str | os.PathLike[str]) -> Game:
    """Loads the game, if a name or a path was given for it."""
    expect(game, Game | str | os.PathLike, "game is a Game, a name from the library, or a path")
    return game if isinstance(game, Game) else load(game)


def _checked(options: Options | None) -> Options:
    if options is None or (isinstance(options, Sized) and len(options) == 0):
        return {}
    expect(options, Mapping, 'options is a dict, such as {"size": 5}')
    return options


class Game:
    """Rules, with their options settled. Two are equal when both are."""

    def __init__(self, rules: Rules) -> None:
        expect(rules, Rules, "a Game comes from rulespec.load or rulespec.loads; its own argument is private")
        self._rules = rules

    @property
    def name(self) -> str:
        """Its file's name, without `.game`."""
        return self._rules.name

    @property
    def title(self) -> str:
        return self._rules.title

    @property
    def about(self) -> str:
        return self._rules.program.about

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, in seat order."""
        return self._rules.players

    @property
    def options(self) -> dict[str, OptionValue]:
        """Every option, with the value in force."""
        return dict(self._rules.options)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self._rules.program.warnings

    def start(self, seed: int = 0) -> State:
        """Sets the game up. The seed fixes all its chance."""
        return State(self, Position.start(self._rules, whole(seed, "seed")))

    def position(self, text: str, seed: int = 0) -> State:
        """Reads position text, or raises PositionError. The seed is for the chance that is still to come."""
        expect(text, str, "position takes position text")
        return State(self, Position.start(self._rules, whole(seed, "seed"), text))

    def replay(self, record: Record) -> State:
        """Plays a record through, under these rules and the record's options, or raises RecordError."""
        expect(record, Record, "replay takes a Record, as from state.record() or Record.from_json(text)")
        expect(record.position, str | None, "a record's position is text or None")
        expect(record.steps, Iterable, "a record's steps are a tuple of texts")
        for step in record.steps:
            expect(step, str, "a record's step is text")
        seed, options = whole(record.seed, "a record's seed"), _checked(record.options)
        position = replay(self._rules, attrs.evolve(record, seed=seed, options=dict(options)))
        return State(self._for(position), position)

    def _for(self, position: Position) -> Game:
        return self if position.rules is self._rules else Game(position.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._rules == other._rules

    def __hash__(self) -> int:
        return hash(self._rules)

    def __repr__(self) -> str:
        return f"<Game {self.title}>"

    def __deepcopy__(self, memo: object) -> Game:
        return self


class Move:
    """One legal step. `str(move)` is its text."""

    __slots__ = ("_given", "_step")

    def __init__(self, step: Step, given: Position | Observation | dict[str, tuple[Any, ...]]) -> None:
        self._step, self._given = step, given

    @property
    def name(self) -> str:
        """The move that it belongs to. Outside a turn: the rule that asks, or "play"."""
        return self._step.name

    @property
    def choices(self) -> dict[str, Any]:
        """What each `choose` picked, by the name in the rule file."""
        return dict(self._step.choices)

    @property
    def given(self) -> dict[str, tuple[Any, ...]]:
        """For each `given`, every member that allows this step."""
        if isinstance(self._given, Observation):
            self._given = self._given.arranged() if self._step.has_given else {}
        return dict(self._given) if isinstance(self._given, dict) else self._given.givens.members(self._step)

    def __str__(self) -> str:
        return self._step.text

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._step == other._step

    def __hash__(self) -> int:
        return hash(self._step.text)

    def __reduce__(self) -> tuple[object, ...]:
        return Move, (self._step, self.given)


def _wrapped(position: Position | Observation) -> list[Move]:
    """Wraps its legal steps. One with a `given` is wrapped for each position, since the members depend on that."""
    return [it.wrapper or (Move(it, position) if it.has_given else _wrapped_once(it)) for it in position.legal_steps()]


def _wrapped_once(step: Step) -> Move:
    move = step.wrapper = Move(step, {})
    return move


class _Moment(Generic[S]):
    """What a state and a view both tell."""

    __slots__ = ("_game", "_inner")

    def __init__(self, game: Game, inner: S) -> None:
        self._game = game
        self._inner: S = inner

    @property
    def game(self) -> Game:
        return self._game

    @property
    def player(self) -> str | None:
        """Who is asked next; None when the game is over."""
        return self._inner.player

    @property
    def over(self) -> bool:
        return self._inner.over

    @property
    def ending(self) -> str | None:
        """The name of the `end` that finished the game, if one did."""
        return self._inner.ending

    @property
    def winner(self) -> str | None:
        """The player who won alone, if one did."""
        return self._inner.winner

    @property
    def results(self) -> dict[str, str]:
        """Each player's "win", "loss" or "draw"; empty until the game is over."""
        return self._inner.results

    @property
    def turns(self) -> int:
        return self._inner.turns

    @property
    def variables(self) -> dict[str, Any]:
        """The vars. A `per player` var is a dict by player."""
        return self._inner.variables

    @property
    def steps(self) -> tuple[str, ...]:
        """The text of each step so far."""
        return self._inner.history

    @property
    def log(self) -> tuple[str, ...]:
        """Every line that the rules have said."""
        return self._inner.log

    def text(self) -> str:
        """Writes the position text. A view has `(?)` for each unseen piece."""
        return self._inner.text()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Moment) and self._inner == other._inner

    def __hash__(self) -> int:
        return hash(self._inner)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._game, self._inner)


class State(_Moment[Position]):
    """A game at one moment. It never changes. Two are equal when the same steps would take them through one game."""

    __slots__ = ()

    def moves(self) -> list[Move]:
        """Lists the legal steps; none when the game is over. Raises PlayError if the rules go wrong."""
        return _wrapped(self._inner)

    def play(self, move: Move | str) -> State:
        """Gives the state after a step. Text may hold several steps of one turn.

        Raises IllegalMoveError, UnreadableMoveError or AmbiguousMoveError; or PlayError if the rules go wrong.
        """
        position = self._inner
        if type(move) is Move and any(map(operator.is_, position.legal_steps(), itertools.repeat(move._step))):
            return State(self._game, position.after(move._step))
        if isinstance(move, Move):
            # It is a step of another position, where steps may have been told apart differently.
            text = str(move)
            is_here = position.steps_by_text().get(text) == move._step
            move = text if is_here else f"{move.name}:{text.removeprefix(move.name + ':')}"
        elif not isinstance(move, str):
            expect(move, str, "play takes a move or its text")
        return State(self._game, played(position, move))

    def broken_invariants(self, move: Move | str) -> list[str]:
        """Names the file's invariants that fail when this is played. It takes what `play` does, and raises the same."""
        broken = broken_between(self._inner, self.play(move)._inner)
        return list(dict.fromkeys(each.invariant.name for each in broken))

    @property
    def scores(self) -> dict[str, tuple[int, ...]]:
        """The terms of each player's score, as things stand."""
        return self._inner.scores

    @property
    def payoffs(self) -> dict[str, int]:
        """Each player's `payoff`, or else 1 for a win, 0 for a draw and -1 for a loss; empty until the game is over."""
        return self._inner.payoffs

    def piece_at(self, cell: str) -> Piece | None:
        """Gives the piece on the cell of that name, or raises PositionError if there is no such cell."""
        return self._inner.piece_at(self._inner.rules.topology.find(cell, self.player or self._inner.mover))

    def stack_at(self, cell: str) -> list[Piece]:
        """Lists the pieces on the cell of that name, from the bottom up."""
        return self._inner.stack_at(self._inner.rules.topology.find(cell, self.player or self._inner.mover))

    def view(self, player: str) -> View:
        """Gives what that player knows."""
        return View(self._game, Observation(self._inner, self._inner.rules.seat_of(player)))

    def record(self) -> Record:
        """Gives what it takes to play this game again."""
        return record_of(self._inner)

    def _repr_svg_(self) -> str:
        return picture(referee_scene(self._inner, forgiving=False))

    def __repr__(self) -> str:
        return f"<State of {self._game.title}: {self.text()}>"


class View(_Moment[Observation]):
    """What one player knows. Two are equal when the player cannot tell their states apart."""

    __slots__ = ()

    @property
    def viewer(self) -> str:
        """Whose view this is."""
        return self._inner.viewer

    @property
    def scores(self) -> dict[str, tuple[int, ...]] | None:
        """The terms of each player's score; None until the game is over."""
        return None if self._inner.scores is None else dict(self._inner.scores)

    def moves(self) -> list[Move]:
        """Lists the viewer's legal steps; none when somebody else is asked."""
        return _wrapped(self._inner)

    def piece_at(self, cell: str) -> Piece | None:
        """Gives the piece on the cell of that name, as far as the viewer knows it."""
        return self._inner.piece_at(self._inner.rules.topology.find(cell, self.viewer))

    def stack_at(self, cell: str) -> list[Piece]:
        """Lists the pieces on the cell of that name from the bottom up, as far as the viewer knows them."""
        return self._inner.stack_at(self._inner.rules.topology.find(cell, self.viewer))

    def sample(self, seed: int = 0) -> State:
        """Makes up a game that fits all that the viewer has seen. Raises SampleError if none is found."""
        # Whatever can seed Python's own generator will do.
        seed = seed if isinstance(seed, float | str | bytes | bytearray | None) else whole(seed, "seed")
        return State(self._game, self._inner.sample(random.Random(seed)))

    def _repr_svg_(self) -> str:
        return picture(scene_of(self._inner))

    def __repr__(self) -> str:
        return f"<View of {self._game.title} for {self.viewer}: {self.text()}>"


def rules_of(game: Game) -> Rules:
    """Unwraps what a user's program gave for a game."""
    expect(game, Game, "this takes a game, as from rulespec.load(...)")
    return game._rules


def position_of(state: State) -> Position:
    return state._inner
