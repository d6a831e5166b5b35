"""The events that only a traced program reports, to tell which lines run."""

import enum
from typing import NamedTuple

from rulespec.diagnostics import Span
from rulespec.program.code import Emit, Function


class Probe(enum.StrEnum):
    """The keyword of such an event. Its span is the line that it tells of."""

    LINE = enum.auto()
    # What a `choose`, `roll` or `let` binds.
    VALUE = enum.auto()
    YES = enum.auto()
    NO = enum.auto()
    # A loop is reached, and a round of it begins.
    LOOP = enum.auto()
    ROUND = enum.auto()
    # The edges of a move or a rule, and of each of its extensions.
    ENTER = enum.auto()
    LEAVE = enum.auto()
    # The ends are about to be tried. Its value is their `me`.
    ENDS = enum.auto()
    # Only in a noted program: a layer begins. Its value is the player for whom it runs, or -1.
    LAYER = enum.auto()


class Layer(NamedTuple):
    """A part of the rules that can do something. It `is_added` to another of that name, or else stands alone.

    One that `overrules` does nothing but keep the old rule from running.
    """

    name: str
    is_added: bool
    overrules: bool = False


class Note(NamedTuple):
    """A layer does something when `value` gives other than `usual`. Both take the layer's player first."""

    layer: Span
    value: Function
    usual: Function


def is_probe(action: object) -> bool:
    return isinstance(action, Emit) and isinstance(action.keyword, Probe)
