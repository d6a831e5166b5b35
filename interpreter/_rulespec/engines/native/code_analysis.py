"""Answers the questions about a program's code that decide how it is best written."""

from rulespec.program import code
from rulespec.program.walking import parts_of, within
from rulespec.stack import deep

# A loop is taken to be written out this many times.
USUAL_ROUNDS = 4


@deep
def size_of(sizes: dict[object, int], piece: object) -> int:
    """Measures an expression or a statement, with everything that it calls written out. `sizes` is a cache."""
    if isinstance(piece, code.Const | code.Var | code.Handling):
        return not isinstance(piece, code.Handling)
    if piece not in sizes:
        inner = sum(size_of(sizes, part) for part in parts_of(piece))
        sizes[piece] = 1 + inner * (USUAL_ROUNDS if isinstance(piece, code.Fold | code.Loop) else 1)
    return sizes[piece]


def calls_several(piece: object) -> bool:
    """Tells whether it makes more than one call. Definitions that each use the one before twice are like a loop."""
    own = within([piece], lambda part: not isinstance(part, code.Function | code.Procedure))
    return sum(isinstance(part, code.Call | code.Do) for part in own) > 1
