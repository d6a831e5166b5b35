"""The events that only a traced program reports, to tell which lines run."""

import enum

from rulespec.program.code import Emit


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


def is_probe(action: object) -> bool:
    return isinstance(action, Emit) and isinstance(action.keyword, Probe)
