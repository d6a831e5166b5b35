"""Board games as data. Start with `rulespec.load("expansao")`."""

from importlib import import_module
from typing import TYPE_CHECKING

from rulespec.version import __version__

if TYPE_CHECKING:
    from _rulespec.analysis.matches import simulate
    from _rulespec.api.computer import Computer
    from _rulespec.api.loading import load, loads
    from _rulespec.api.playing import play
    from _rulespec.api.strategies import playthroughs, states
    from _rulespec.bridges.pettingzoo import env
    from _rulespec.model.observation import View
    from _rulespec.model.pieces import Piece
    from _rulespec.model.position import State
    from _rulespec.model.records import Record
    from _rulespec.model.rules import Game
    from _rulespec.model.step import Move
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
    "Computer": "_rulespec.api.computer",
    "env": "_rulespec.bridges.pettingzoo",
    "play": "_rulespec.api.playing",
    "simulate": "_rulespec.analysis.matches",
    "Diagnostic": "rulespec.diagnostics",
    "Game": "_rulespec.model.rules",
    "load": "_rulespec.api.loading",
    "loads": "_rulespec.api.loading",
    "Move": "_rulespec.model.step",
    "Piece": "_rulespec.model.pieces",
    "playthroughs": "_rulespec.api.strategies",
    "Record": "_rulespec.model.records",
    "State": "_rulespec.model.position",
    "states": "_rulespec.api.strategies",
    "View": "_rulespec.model.observation",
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
