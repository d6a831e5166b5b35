"""Answers the questions about a program's code that decide how it is best written."""

from collections.abc import Callable, Iterable, Iterator

import attrs

from _rulespec.engines.native.emit.frame import Job
from rulespec.program import code
from rulespec.program.graph import Branch, Enter

# A loop is taken to be written out this many times.
USUAL_ROUNDS = 4
_PIECE = code.Expr | code.Statement | code.Function | code.Procedure | Branch | Enter


def parts_of(piece: object) -> Iterator[object]:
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


def size_of(job: Job, piece: object) -> int:
    """Measures an expression or a statement, with everything that it calls written out."""
    if isinstance(piece, code.Const | code.Var):
        return 1
    if piece not in job.sizes:
        inner = sum(size_of(job, part) for part in parts_of(piece))
        job.sizes[piece] = 1 + inner * (USUAL_ROUNDS if isinstance(piece, code.Fold | code.Loop) else 1)
    return job.sizes[piece]


def calls_several(piece: object) -> bool:
    """Tells whether it makes more than one call. Definitions that each use the one before twice are like a loop."""
    own = within([piece], lambda part: not isinstance(part, code.Function | code.Procedure))
    return sum(isinstance(part, code.Call | code.Do) for part in own) > 1


def trials_read_arrays(job: Job) -> bool:
    """Tells whether a trial can read the state's arrays. If not, it need not copy them or write to them.

    Moving a piece with its attributes is no reading.
    """

    def is_from_the_rules(part: object) -> bool:
        return not isinstance(part, code.Procedure) or part.span is not None

    def reads_arrays(part: object) -> bool:
        is_array = isinstance(part, code.Load) and part.base < len(homes) and homes[part.base].in_arrays
        return is_array or isinstance(part, code.CanMove)

    homes, tried = job.layout.homes, [node.action for node in job.nodes if node.refusable or node.continues]
    asks_again = any(isinstance(node.action, code.May) or node.is_planned for node in job.nodes if node.refusable)
    has_queues = any(home.in_arrays for home in homes[job.program.components.size :])
    return asks_again or has_queues or any(map(reads_arrays, within(tried, is_from_the_rules)))
