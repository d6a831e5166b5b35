"""A game, and starting it."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from _rulespec.engines.plain.engine import Engine
from _rulespec.model.history import Chapter, Origin
from _rulespec.model.pieces import cells_by_name
from _rulespec.model.position import State
from _rulespec.model.step import Namer
from rulespec.compiler import compile_spec
from rulespec.diagnostics import Diagnostic, counted, did_you_mean, listed, shortened
from rulespec.errors import PlayError, PositionError, RecordError, RulesError, RulespecError
from rulespec.program.game import OptionValue
from rulespec.program.notation import plain_value
from rulespec.variants import Spec

if TYPE_CHECKING:
    from _rulespec.model.records import Record

Options = Mapping[str, OptionValue]


class Game:
    """Rules, with their options settled. Two are equal when both are."""

    def __init__(self, spec: Spec, options: Options, engine: type[Engine] = Engine) -> None:
        self._spec = spec
        self._program = program = compile_spec(spec, options)
        self._engine_type, self._engine = engine, engine(program)
        # For work that takes many single steps in Python, where machine code would only be slower.
        self._plain_engine = self._engine if engine is Engine else Engine(program)
        self._namer = Namer(self._engine)
        self._players = tuple(player.name for player in program.components.players)
        self._identity = program.fingerprint, tuple(self.options.items())
        self._chosen = {name: value for name, value in self.options.items() if name in options}

    @property
    def name(self) -> str:
        """Its file's name, without `.game`."""
        return self._program.name

    @property
    def title(self) -> str:
        return self._program.title

    @property
    def about(self) -> str:
        return self._program.about

    @property
    def players(self) -> tuple[str, ...]:
        """In seat order."""
        return self._players

    @property
    def options(self) -> dict[str, OptionValue]:
        """Every option, with the value in force."""
        components = self._program.components
        return {
            name: plain_value(components, field.type, field.default) for name, field in self._program.options.items()
        }

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self._program.warnings

    def start(self, seed: int = 0) -> State:
        origin, chapter = Origin(operator.index(seed)), Chapter()
        try:
            return State(self, self._engine.start(origin.seed, chapter.hear), chapter, origin)
        except RulesError as error:
            raise PlayError(error.diagnostics[0], (), self._describe_start(origin)) from None

    def position(self, text: str, seed: int = 0) -> State:
        """The state that position text describes. The seed is for the chance that is still to come."""
        from _rulespec.model.notation.position_reader import read_position

        if self._program.has_play:
            reason = "position text does not say how far the play has come"
            raise PositionError(f"{self.title} has a `play:`, and {reason}; start it with a seed, or replay a record")
        state = list(self.start(seed)._data)
        read_position(self._program.components, text, state)
        origin = Origin(seed, " ".join(text.split()))
        try:
            return State(self, self._engine.resume(state), Chapter(), origin)
        except RulesError as error:
            raise PlayError(error.diagnostics[0], (), self._describe_start(origin)) from None

    def replay(self, record: Record) -> State:
        """The state that a record ends in, under these rules and the record's options."""
        if record.game != self.name and record.rules != self._program.fingerprint:
            raise RecordError(f"this is a record of `{shortened(record.game)}`, not of `{self.name}`")
        changed = "; the rules have changed since it was made" if record.rules != self._program.fingerprint else ""
        place = "its start"
        try:
            game = self._with(record.options)
            state = game.start(record.seed) if record.position is None else game.position(record.position, record.seed)
            for number, step in enumerate(record.steps, 1):
                place = f"step {number} of {counted(len(record.steps), 'step')}"
                state = state.play(step)
        except PlayError:
            raise
        except RulespecError as error:
            reason = error.diagnostics[0].message if isinstance(error, RulesError) else str(error)
            raise RecordError(f"this record cannot be replayed at {place}{changed}: {reason}") from None
        return state

    def _with(self, options: Options) -> Game:
        """The same rules with those options, and the others at their defaults."""
        return self if options in (self.options, self._chosen) else Game(self._spec, options, self._engine_type)

    def _on(self, engine: Engine) -> Game:
        """The same game on that engine, without compiling the rules again."""
        twin = object.__new__(Game)
        vars(twin).update(vars(self), _engine=engine, _plain_engine=engine, _namer=Namer(engine))
        return twin

    @cached_property
    def _cells(self) -> dict[str, int]:
        return cells_by_name(self._program.components)

    def _seat_of(self, player: str) -> int:
        if player not in self._players:
            hint = did_you_mean(str(player), self._players, f"they are {listed(self._players)}")
            raise PositionError(f"{self.title} has no player called `{shortened(str(player))}`; {hint}")
        return self._players.index(player)

    def _describe_start(self, origin: Origin | None) -> str:
        if origin is None:
            return "from a state that was imagined from a player's view"
        settings = [
            f"{name} = {str(value).lower() if isinstance(value, bool) else value}"
            for name, value in self._chosen.items()
        ]
        start = f'the position "{origin.position}"' if origin.position else "the start"
        return f"from {start}, with {listed([f'seed {origin.seed}', *settings])}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        return f"<Game {self.title}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self._spec, self._chosen, self._engine_type)

    def __deepcopy__(self, memo: object) -> Game:
        return self
