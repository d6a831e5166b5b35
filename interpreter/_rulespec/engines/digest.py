"""Digests what a program does, so that its comments, layout, examples and looks are no part of a cache's key."""

import enum
import functools
import hashlib
import weakref
from typing import Any

import attrs

from rulespec.diagnostics import Span
from rulespec.program.code import Var
from rulespec.program.components import Components, Keys, Kind
from rulespec.program.game import Program
from rulespec.program.grid import Grid

# Any other field counts, so a new one can at worst cause a needless compilation. `free` follows from the rest.
LEFT_OUT: dict[type, tuple[str, ...]] = {
    Program: ("name", "title", "about", "header", "fingerprint", "examples", "meant", "warnings"),
    Components: ("looks",),
    Kind: ("shown",),
    Keys: ("text",),
    Grid: ("_shifts",),
}
_PLAIN = {int, bool, str, float, range, type(None)}
_digests = weakref.WeakKeyDictionary[Program, str]()


def digest_of(program: Program) -> str:
    if program not in _digests:
        _digests[program] = hashlib.sha256(ascii(_flattened(program)).encode()).hexdigest()
    return _digests[program]


@functools.cache
def _fields(kind: type) -> list[str]:
    # Where a span lies does not matter, but whether two are the same does.
    names = [] if kind is Span else Var.__slots__ if kind is Var else [field.name for field in attrs.fields(kind)]
    return [name for name in names if name not in ("free", *LEFT_OUT.get(kind, ()))]


def _flattened(program: Program) -> list[object]:
    """Lists all the parts, breadth first. One that was met before is given by its number."""
    parts: list[Any] = [program]
    flat, numbers = list[object](), dict[object, int]()
    for part in parts:
        kind: type = type(part)
        if kind in _PLAIN:
            flat.append(part)
        elif isinstance(part, enum.Enum):
            flat.append((kind.__name__, part.name))
        elif isinstance(part, (tuple, list, dict, set, frozenset)):
            flat.append([len(part)])
            parts += (
                part.items() if isinstance(part, dict) else sorted(part) if isinstance(part, (set, frozenset)) else part
            )
        elif part in numbers:
            flat.append((numbers[part],))
        else:
            numbers[part] = len(numbers)
            flat.append((kind.__name__,))
            parts += [getattr(part, name) for name in _fields(kind)]
    return flat
