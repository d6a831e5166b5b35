"""Walks through expressions and statements, and all that they call."""

from collections.abc import Callable, Iterable, Iterator

import attrs

from rulespec.program import code
from rulespec.program.graph import Branch, Enter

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
