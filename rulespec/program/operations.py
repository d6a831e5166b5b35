"""The primitive operations, and what each means. An engine may compute them any way that agrees with these."""

import enum
import operator
from collections.abc import Callable
from typing import Any

from rulespec.program import masks, offsets
from rulespec.program.grid import Grid


class Op(enum.Enum):
    # Numbers. With a span they fail on overflow and on division by zero; without, neither can happen.
    ADD = enum.auto()
    SUBTRACT = enum.auto()
    MULTIPLY = enum.auto()
    DIVIDE = enum.auto()
    REMAINDER = enum.auto()
    EQUAL = enum.auto()
    LESS = enum.auto()
    NOT = enum.auto()
    # Masks
    UNION = enum.auto()
    INTERSECTION = enum.auto()
    DIFFERENCE = enum.auto()
    ANY = enum.auto()
    BIT = enum.auto()
    SPAN = enum.auto()
    COUNT = enum.auto()
    LOWEST = enum.auto()
    HIGHEST = enum.auto()
    # Tuples, and the sequences that loops walk
    PACK = enum.auto()
    ITEM = enum.auto()
    REST = enum.auto()
    LENGTH = enum.auto()
    MEMBERS = enum.auto()
    COUNTING = enum.auto()
    OFFSETS = enum.auto()
    # Step patterns
    TURN = enum.auto()
    SCALE = enum.auto()
    # Geometry: the grid is their first argument
    SPREAD = enum.auto()
    FLOOD = enum.auto()
    BETWEEN = enum.auto()


MEANINGS: dict[Op, Callable[..., Any]] = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.floordiv,
    Op.REMAINDER: operator.mod,
    Op.EQUAL: operator.eq,
    Op.LESS: operator.lt,
    Op.NOT: operator.not_,
    Op.UNION: operator.or_,
    Op.INTERSECTION: operator.and_,
    Op.DIFFERENCE: lambda mask, other: mask & ~other,
    Op.ANY: bool,
    Op.BIT: lambda index: 1 << index if index >= 0 else 0,
    Op.SPAN: masks.span,
    Op.COUNT: int.bit_count,
    Op.LOWEST: masks.lowest,
    Op.HIGHEST: lambda mask: mask.bit_length() - 1,
    Op.PACK: lambda *items: items,
    Op.ITEM: operator.getitem,
    Op.REST: lambda sequence: sequence[1:],
    Op.LENGTH: lambda sequence: sequence.stop - sequence.start if isinstance(sequence, range) else len(sequence),
    Op.MEMBERS: masks.members,
    Op.COUNTING: lambda low, high: range(low, high + 1),
    Op.OFFSETS: offsets.in_order,
    Op.TURN: offsets.turned,
    Op.SCALE: offsets.scaled,
    Op.SPREAD: Grid.spread,
    Op.FLOOD: Grid.flood,
    Op.BETWEEN: Grid.between,
}

OVERFLOW = "the result does not fit 64 bits"
DIVISION_BY_ZERO = "division by zero"
