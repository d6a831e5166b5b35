"""A game's rules, compiled with its options, and the engine that runs them."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import cached_property, partial

from _rulespec.engines.auto import AutoEngine
from _rulespec.engines.censoring import Censor
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.engines.plain.watching import WatchedEngine
from _rulespec.engines.protocol import Engine
from _rulespec.model.step import Namer
from rulespec import sources
from rulespec.compiler import compile_spec, read_spec
from rulespec.diagnostics import did_you_mean, listed, shortened
from rulespec.errors import PositionError
from rulespec.program.game import OptionValue, Program
from rulespec.program.notation import plain_value
from rulespec.program.topology import Topology
from rulespec.variants import Spec

Options = Mapping[str, OptionValue]
EngineType = Callable[[Program], Engine]


class Rules:
    """Rules with their options settled. Two are equal when both are. `chosen` are the options that were asked for."""

    def __init__(self, spec: Spec, options: Options, engine_type: EngineType | None = None) -> None:
        self.spec, self.engine_type = spec, engine_type or PlainEngine
        self.program = program = compile_spec(spec, options)
        self.name, self.title, self.components = program.name, program.title, program.components
        self.schema, self.topology = program.schema(), Topology(program.components)
        self.players = tuple(player.name for player in program.components.players)
        self.options: Options = {
            name: plain_value(program.components, field.type, field.default) for name, field in program.options.items()
        }
        self.chosen = {name: value for name, value in self.options.items() if name in options}
        self.engine = self.engine_type(program)
        if isinstance(self.engine, AutoEngine):
            self.engine.fill_cache = partial(_compile_steps, spec, self.chosen)
        self.namer, self.censor, self.has_secrets = Namer(self.engine), Censor(program), program.has_secrets
        self._identity = program.fingerprint, tuple(self.options.items())

    @cached_property
    def plain_engine(self) -> PlainEngine:
        """The engine for work that must be done in Python, or that only the plain engine can do."""
        return self.engine if type(self.engine) is PlainEngine else PlainEngine(self.program)

    @cached_property
    def watched_engine(self) -> WatchedEngine:
        return WatchedEngine(self.program)

    @cached_property
    def secret_variables(self) -> list[frozenset[int]]:
        """For each seat, and last for a watcher: the slots of the vars that they do not see."""
        of_variables = frozenset(slot for field in self.schema.variables for slot in field.slots)
        return [of_variables.intersection(slots) for slots in self.schema.private]

    def with_options(self, options: Options) -> Rules:
        """Gives the same rules with those options, and the others at their defaults."""
        return self if options in (self.options, self.chosen) else Rules(self.spec, options, self.engine_type)

    def on(self, engine: PlainEngine) -> Rules:
        """Gives the same rules on that engine, without compiling them again."""
        twin = object.__new__(Rules)
        vars(twin).update(vars(self), engine=engine, plain_engine=engine, namer=Namer(engine))
        vars(twin).pop("watched_engine", None)
        return twin

    def seat_of(self, player: str) -> int:
        """Finds a player's seat. Raises PositionError if nobody has that name."""
        if player not in self.players:
            hint = did_you_mean(str(player), self.players, f"they are {listed(self.players)}")
            raise PositionError(f"{self.title} has no player called `{shortened(str(player))}`; {hint}")
        return self.players.index(player)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[object, ...]:
        return Rules, (self.spec, self.chosen, self.engine_type)

    def __deepcopy__(self, memo: object) -> Rules:
        return self


def load_rules(game: str | os.PathLike[str], options: Options | None = None, engine: str = "core") -> Rules:
    """Loads a game of the library by its name, or a rule file by its path."""
    return Rules(read_spec(sources.find_game(game)), options or {}, engine_named(engine))


def engine_named(engine: str) -> EngineType:
    """Picks the engine for single steps."""
    if EngineChoice(engine).engine == "native":
        from _rulespec.engines.native.engine import NativeEngine

        return NativeEngine
    return AutoEngine if engine == "auto" else PlainEngine


def _compile_steps(spec: Spec, options: Options) -> None:
    Rules(spec, options, engine_named("native"))


def settings(options: Options) -> list[str]:
    return [f"{name} = {written(value)}" for name, value in options.items()]


def written(value: object) -> str:
    """Writes a plain value as a rule file would."""
    if isinstance(value, tuple):
        return f"{{{', '.join(map(written, value))}}}"
    return "nothing" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
