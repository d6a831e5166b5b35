"""Finds where the rules cannot go wrong, so that machine code need not look at steps which it does not play.

    choose to in empty
    place my stone at to
    require count(mine) < 5          # cannot fail, so only the step that is picked is tried
    require 12 / count(mine) < 5     # might divide by zero, so every step is tried, as on the plain engine

A loop fails if it runs for too long, so what it finds is a *cost*: the most rounds that some code can take, which is
FAILS if it might fail in any other way.
"""

from _rulespec.engines.native.bit_widths import Counting, Shape, Shapes, as_queue, whole
from rulespec import limits
from rulespec.lowering.flow import LOOP_MARKS, successors
from rulespec.program import code
from rulespec.program.game import Graph
from rulespec.program.operations import Op
from rulespec.program.walking import parts_of
from rulespec.stack import deep

FAILS = limits.ROUNDS + 1
SMALL = 1 << 31
# Code of no more cost may be skipped where its result is known, without hiding an error.
HARMLESS = 200


def longest(sequence: Shape) -> int:
    if isinstance(sequence, Counting):
        return max(0, whole(sequence.high).top - whole(sequence.low).least + 1)
    return as_queue(sequence).capacity


class Hazards:
    def __init__(self, graph: Graph, shapes: Shapes) -> None:
        self._nodes, self._entries, self._shapes = graph.nodes, graph.move_entries, shapes
        self._costs: dict[object, int] = {}

    def cost_of_trial(self, start: int) -> int:
        """Gives the cost of going on from a node for as long as a `require` may refuse the step."""
        tried, pending = set[int](), [start]
        while pending:
            if (index := pending.pop()) not in tried and self._nodes[index].refusable:
                tried.add(index)
                pending += successors(self._nodes[index])
        return sum(self.cost(self._nodes[index].action) for index in tried)

    def cost_of_moves(self, moves: tuple[int, ...]) -> int:
        """Gives the cost of making each choice of those moves once, and trying the step."""
        tried, pending, total = set[int](), [self._entries[move] for move in moves], 0
        while pending:
            node = self._nodes[index := pending.pop()]
            if index not in tried and (node.continues or node.refusable):
                tried.add(index)
                pending += successors(node)
                total += self.cost(node.action.sequence if isinstance(node.action, code.Choose) else node.action)
        return total

    @deep
    def cost(self, piece: object) -> int:
        if piece not in self._costs:
            self._costs[piece] = min(self._cost(piece), FAILS)
        return self._costs[piece]

    def _is_small(self, operation: code.Apply) -> bool:
        """Tells whether it is a sum, a difference or a product of numbers too small to overflow."""
        shapes = [whole(self._shapes[argument]) for argument in operation.arguments]
        are_small = all(max(shape.top, -shape.least) < SMALL for shape in shapes)
        return are_small and operation.op in (Op.ADD, Op.SUBTRACT, Op.MULTIPLY)

    def _cost(self, piece: object) -> int:
        match piece:
            case code.Fail() | code.CanMove() | code.May() | code.Choose() | code.Loop(var=None):
                return FAILS
            case code.Apply() if (piece.span and not self._is_small(piece)) or piece.op is Op.LENGTH:
                return FAILS
            case code.Emit() | code.Handling():
                return 0
            case code.Loop(subject=sequence) | code.Fold(sequence=sequence) | code.Ranked(sequence=sequence):
                each_round = bool(piece.span) + sum(self.cost(part) for part in parts_of(piece) if part is not sequence)
                return self.cost(sequence) + longest(self._shapes[sequence]) * each_round
        is_call = isinstance(piece, code.Function | code.Procedure)
        return FAILS if piece in LOOP_MARKS else is_call + sum(map(self.cost, parts_of(piece)))
