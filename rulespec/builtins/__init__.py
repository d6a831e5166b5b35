"""One entry for each built-in and each effect: its signature, its documentation, and how it is lowered."""

from rulespec.builtins import board, borders, collections, paths, pieces, play, stacks, steps
from rulespec.builtins.effects import EFFECTS
from rulespec.builtins.registry import BUILTINS, MEMBERS, REDUCERS

__all__ = [
    "BUILTINS",
    "EFFECTS",
    "MEMBERS",
    "REDUCERS",
    "board",
    "borders",
    "collections",
    "paths",
    "pieces",
    "play",
    "stacks",
    "steps",
]
