"""Finds the step patterns that a game's rules take across the board, where they are known before play."""

from rulespec.program import code, offsets
from rulespec.program.game import Program
from rulespec.program.operations import Op
from rulespec.program.walking import within


def _patterns(program: Program, *operations: Op) -> set[offsets.Vector]:
    pattern = 0
    for piece in within((node.action for node in program.graph.nodes), lambda _: True):
        match piece:
            case code.Apply(op=op, arguments=[code.Const(steps), *_]) if op in operations:
                pattern |= steps
    return {*offsets.vectors(pattern)} - {(0, 0)}


def reaches(program: Program) -> list[offsets.Vector]:
    return sorted(_patterns(program, Op.SPREAD, Op.FLOOD))


def floods(program: Program) -> int:
    """Gives the pattern of the steps to a neighbour that the rules flood along, both there and back."""
    steps = _patterns(program, Op.FLOOD)
    return offsets.pattern_of((x, y) for x, y in steps if (-x, -y) in steps) & offsets.ALL_DIRECTIONS
