"""Board games as data. Start with `rulespec.load("expansao")`."""

from importlib import import_module
from typing import TYPE_CHECKING

from rulespec.version import __version__

if TYPE_CHECKING:
    from _rulespec.api.computer import Computer
    from _rulespec.api.game import Game, Move, State, View, load, loads
    from _rulespec.api.machine import GameMachine
    from _rulespec.api.playing import play
    from _rulespec.api.simulating import simulate
    from _rulespec.api.strategies import playthroughs, positions, states
    from _rulespec.bridges.numpy import batch
    from _rulespec.bridges.openspiel import openspiel
    from _rulespec.bridges.pettingzoo import env
    from _rulespec.model.pieces import Piece
    from _rulespec.model.records import Record
    from rulespec.diagnostics import Diagnostic
    from rulespec.errors import (
        AmbiguousMoveError,
        IllegalMoveError,
        PlayError,
        PositionError,
        RecordError,
        RulesError,
        RulespecError,
        SampleError,
        UnreadableMoveError,
    )

__all__ = [
    "AmbiguousMoveError",
    "Computer",
    "Diagnostic",
    "Game",
    "GameMachine",
    "IllegalMoveError",
    "Move",
    "Piece",
    "PlayError",
    "PositionError",
    "Record",
    "RecordError",
    "RulesError",
    "RulespecError",
    "SampleError",
    "State",
    "UnreadableMoveError",
    "View",
    "__version__",
    "batch",
    "env",
    "load",
    "loads",
    "openspiel",
    "play",
    "playthroughs",
    "positions",
    "simulate",
    "states",
]

_HOMES = {
    **dict.fromkeys(["Game", "Move", "State", "View", "load", "loads"], "_rulespec.api.game"),
    **dict.fromkeys(["playthroughs", "positions", "states"], "_rulespec.api.strategies"),
    "Computer": "_rulespec.api.computer",
    "Diagnostic": "rulespec.diagnostics",
    "GameMachine": "_rulespec.api.machine",
    "Piece": "_rulespec.model.pieces",
    "Record": "_rulespec.model.records",
    "batch": "_rulespec.bridges.numpy",
    "env": "_rulespec.bridges.pettingzoo",
    "openspiel": "_rulespec.bridges.openspiel",
    "play": "_rulespec.api.playing",
    "simulate": "_rulespec.api.simulating",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rulespec' has no attribute {name!r}")
        from rulespec.stack import deep

        return getattr(deep(import_module)(_HOMES.get(name, "rulespec.errors")), name)

    def __dir__() -> list[str]:
        return __all__
