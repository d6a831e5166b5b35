"""From a name, a path or a text to a game; and the extras that some work needs."""

import importlib.util
import os

from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.plain.engine import Engine
from _rulespec.model.rules import Game, Options
from rulespec import sources
from rulespec.compiler import read_spec
from rulespec.errors import RulespecError


def load(game: str | os.PathLike[str], options: Options | None = None, engine: str = "auto") -> Game:
    """A game of the library by its name, or a rule file by its path."""
    return Game(read_spec(sources.find_game(game)), options or {}, engine_named(engine))


def loads(text: str, options: Options | None = None, engine: str = "auto") -> Game:
    """A game from the text of a rule file."""
    return Game(read_spec(sources.from_text(text, "<text>")), options or {}, engine_named(engine))


def require_extra(module: str, extra: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise RulespecError(
            f"{purpose} needs {module}, which is an extra: in rulespec's folder, run pip install '.[{extra}]'"
        )


def engine_named(engine: str) -> type[Engine]:
    """Single steps are never worth compiling for, so here `auto` is the plain engine."""
    if EngineChoice(engine).engine == "native":
        from _rulespec.engines.native.engine import NativeEngine

        return NativeEngine
    return Engine
