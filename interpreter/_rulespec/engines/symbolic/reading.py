"""Finds what a piece of code holds, in the functions and procedures that it calls too."""

from collections.abc import Iterator

import attrs

from rulespec.program import code
from rulespec.program.game import Invariant
from rulespec.program.slots import TURNS


def parts_of(*roots: object) -> Iterator[object]:
    """Yields each expression and statement within those, once."""
    pending, seen = list(roots), set()
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending += part
        elif type(part).__module__ == code.__name__ and id(part) not in seen:
            seen.add(id(part))
            yield part
            if attrs.has(kind := type(part)) and not isinstance(part, code.Const):
                pending += (getattr(part, field.name) for field in attrs.fields(kind))


def reads_turns(invariant: Invariant) -> bool:
    """Tells whether an invariant reads `turns`. Two positions that are equal in play may then differ for it."""
    return any(isinstance(part, code.Load) and part.base == TURNS for part in parts_of(invariant.check))


def looks_back(invariant: Invariant) -> bool:
    """Tells whether an invariant reads the state in which the turn began."""
    return any(isinstance(part, code.Before) for part in parts_of(invariant.check))
