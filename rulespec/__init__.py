"""Board games as data. Start with `rulespec.load("expansao")`."""

from importlib import import_module
from typing import TYPE_CHECKING

from rulespec.version import __version__

if TYPE_CHECKING:
    from interpreter.bridges.learning import env
    from interpreter.core.game import Game
    from interpreter.core.moves import Move
    from interpreter.core.pieces import Piece
    from interpreter.core.records import Record
    from interpreter.core.state import State
    from interpreter.core.views import View
    from interpreter.lab.matches import simulate
    from interpreter.lab.strategies import playthroughs, states
    from interpreter.loading import load, loads
    from interpreter.players.computer import Computer
    from interpreter.terminal.playing import play
    from rulespec.diagnostics import Diagnostic
    from rulespec.errors import (
        AmbiguousMoveError,
        IllegalMoveError,
        PlayError,
        PositionError,
        RecordError,
        RulesError,
        RulespecError,
        UnreadableMoveError,
    )

__all__ = [
    "AmbiguousMoveError",
    "Computer",
    "Diagnostic",
    "Game",
    "IllegalMoveError",
    "Move",
    "Piece",
    "PlayError",
    "PositionError",
    "Record",
    "RecordError",
    "RulesError",
    "RulespecError",
    "State",
    "UnreadableMoveError",
    "View",
    "__version__",
    "env",
    "load",
    "loads",
    "play",
    "playthroughs",
    "simulate",
    "states",
]

_HOMES = {
    "Computer": "interpreter.players.computer",
    "env": "interpreter.bridges.learning",
    "play": "interpreter.terminal.playing",
    "simulate": "interpreter.lab.matches",
    "Diagnostic": "rulespec.diagnostics",
    "Game": "interpreter.core.game",
    "load": "interpreter.loading",
    "loads": "interpreter.loading",
    "Move": "interpreter.core.moves",
    "Piece": "interpreter.core.pieces",
    "playthroughs": "interpreter.lab.strategies",
    "Record": "interpreter.core.records",
    "State": "interpreter.core.state",
    "states": "interpreter.lab.strategies",
    "View": "interpreter.core.views",
}


def _command_line() -> int:
    return int(import_module("interpreter.cli").main())


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rulespec' has no attribute {name!r}")
        return getattr(import_module(_HOMES.get(name, "rulespec.errors")), name)

    def __dir__() -> list[str]:
        return __all__
