"""Board games as data. Start with `rulespec.load("expansao")`."""

from importlib import import_module
from typing import TYPE_CHECKING

from rulespec.version import __version__

if TYPE_CHECKING:
    from _rulespec.bridges.learning import env
    from _rulespec.core.game import Game
    from _rulespec.core.moves import Move
    from _rulespec.core.pieces import Piece
    from _rulespec.core.records import Record
    from _rulespec.core.state import State
    from _rulespec.core.views import View
    from _rulespec.lab.matches import simulate
    from _rulespec.lab.strategies import playthroughs, states
    from _rulespec.loading import load, loads
    from _rulespec.players.computer import Computer
    from _rulespec.terminal.playing import play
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
    "Computer": "_rulespec.players.computer",
    "env": "_rulespec.bridges.learning",
    "play": "_rulespec.terminal.playing",
    "simulate": "_rulespec.lab.matches",
    "Diagnostic": "rulespec.diagnostics",
    "Game": "_rulespec.core.game",
    "load": "_rulespec.loading",
    "loads": "_rulespec.loading",
    "Move": "_rulespec.core.moves",
    "Piece": "_rulespec.core.pieces",
    "playthroughs": "_rulespec.lab.strategies",
    "Record": "_rulespec.core.records",
    "State": "_rulespec.core.state",
    "states": "_rulespec.lab.strategies",
    "View": "_rulespec.core.views",
}


def _command_line() -> int:
    return int(import_module("_rulespec.cli").main())


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rulespec' has no attribute {name!r}")
        return getattr(import_module(_HOMES.get(name, "rulespec.errors")), name)

    def __dir__() -> list[str]:
        return __all__
