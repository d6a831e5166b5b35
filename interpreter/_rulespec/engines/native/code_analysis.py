"""Answers the questions about a program's code that decide how it is best written."""

from _rulespec.engines.native.bit_widths import Shapes, mask_length
from rulespec.program import code
from rulespec.program.offsets import COMPASS
from rulespec.program.operations import Op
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


@deep
def is_empty_with(mask: code.Expr, var: code.Expr) -> bool:
    """Tells whether a mask must be empty whenever that local is."""
    match mask:
        case code.Apply(op=Op.INTERSECTION | Op.UNION as op, arguments=sides):
            return (any if op is Op.INTERSECTION else all)(is_empty_with(side, var) for side in sides)
        case code.Apply(op=Op.SPREAD | Op.FLOOD, arguments=[_, *masks]):
            return any(is_empty_with(each, var) for each in masks)
        case code.Apply(op=Op.DIFFERENCE | Op.SHIFT, arguments=[inner, _]):
            return is_empty_with(inner, var)
        case code.Select(then=then, otherwise=otherwise):
            return is_empty_with(then, var) and is_empty_with(otherwise, var)
    return mask is var or (isinstance(mask, code.Const) and mask.value == 0)


def steers(shapes: Shapes, piece: object) -> bool:
    """Tells whether it follows a long pattern that is made from a local, which is very slow unless that is known.

    `me` is left out, since a turn is written for each player already.
    """
    for part in within([piece], lambda _: True):
        match part:
            case code.Apply(op=Op.SPREAD | Op.FLOOD, arguments=[steps, *_]) if mask_length(shapes[steps]) > len(
                COMPASS
            ):
                if any(var.name != "me" for var in steps.free - {code.STATE}):
                    return True
    return False


def calls_several(piece: object) -> bool:
    """Tells whether it makes more than one call. Definitions that each use the one before twice are like a loop."""
    own = within([piece], lambda part: not isinstance(part, code.Function | code.Procedure))
    return sum(isinstance(part, code.Call | code.Do) for part in own) > 1
