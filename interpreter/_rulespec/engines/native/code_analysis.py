"""Answers the questions about a program's code that decide how it is best written."""

from collections.abc import Callable, Iterable, Iterator

import attrs

from rulespec.program import code
from rulespec.program.graph import Branch, Enter
from rulespec.stack import deep

# A loop is taken to be written out this many times.
USUAL_ROUNDS = 4
_PIECE = code.Expr | code.Statement | code.Function | code.Procedure | Branch | Enter


def parts_of(piece: object) -> Iterator[object]:
    """Yields the expressions, statements and callees that are directly in it, the last first."""
    pending = [getattr(piece, field.name) for field in attrs.fields(kind)] if attrs.has(kind := type(piece)) else []
    while pending and not isinstance(piece, code.Const):
        part = pending.pop()
        if isinstance(part, tuple):
            pending += part
        elif isinstance(part, _PIECE):
            yield part


def within(pieces: Iterable[object], enters: Callable[[object], bool]) -> Iterator[object]:
    pending, seen = list(pieces), set()
    while pending:
        if (piece := pending.pop()) not in seen:
            seen.add(piece)
            yield piece
            pending += reversed([part for part in parts_of(piece) if enters(part)])


@deep
def size_of(sizes: dict[object, int], piece: object) -> int:
    """Measures an expression or a statement, with everything that it calls written out. `sizes` is a cache."""
    if isinstance(piece, code.Const | code.Var):
        return 1
    if piece not in sizes:
        inner = sum(size_of(sizes, part) for part in parts_of(piece))
        sizes[piece] = 1 + inner * (USUAL_ROUNDS if isinstance(piece, code.Fold | code.Loop) else 1)
    return sizes[piece]


def calls_several(piece: object) -> bool:
    """Tells whether it makes more than one call. Definitions that each use the one before twice are like a loop."""
    own = within([piece], lambda part: not isinstance(part, code.Function | code.Procedure))
    return sum(isinstance(part, code.Call | code.Do) for part in own) > 1
