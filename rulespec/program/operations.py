"""The primitive operations, and what each means. An engine may compute them any way that agrees with these."""

import enum
import operator
from collections.abc import Callable

from rulespec.program import chance, masks, offsets, subsets
from rulespec.program.grid import Grid
from rulespec.program.types import Datum


class Op(enum.Enum):
    """Each operation, with the function that gives its meaning."""

    # Numbers. With a span they fail on overflow and on division by zero; without, neither can happen.
    ADD = enum.member(operator.add)
    SUBTRACT = enum.member(operator.sub)
    MULTIPLY = enum.member(operator.mul)
    DIVIDE = enum.member(operator.floordiv)
    REMAINDER = enum.member(operator.mod)
    EQUAL = enum.member(operator.eq)
    LESS = enum.member(operator.lt)
    NOT = enum.member(operator.not_)
    # Masks
    UNION = enum.member(operator.or_)
    INTERSECTION = enum.member(operator.and_)
    DIFFERENCE = enum.member(lambda mask, other: mask & ~other)
    ANY = enum.member(bool)
    BIT = enum.member(lambda index: 1 << index if index >= 0 else 0)
    SPAN = enum.member(masks.span)
    # By a constant distance.
    SHIFT = enum.member(masks.shifted)
    COUNT = enum.member(int.bit_count)
    LOWEST = enum.member(masks.lowest)
    HIGHEST = enum.member(lambda mask: mask.bit_length() - 1)
    SUBSETS = enum.member(subsets.count)
    SUBSET = enum.member(subsets.nth)
    # Tuples, and the sequences that loops walk
    PACK = enum.member(lambda *items: items)
    ITEM = enum.member(operator.getitem)
    REST = enum.member(lambda sequence: sequence[1:])
    LENGTH = enum.member(lambda items: items.stop - items.start if isinstance(items, range) else len(items))
    MEMBERS = enum.member(masks.members)
    COUNTING = enum.member(lambda low, high: range(low, high + 1))
    OFFSETS = enum.member(offsets.in_order)
    # How many of the earlier positions' digests are that of these values
    OCCURRENCES = enum.member(chance.occurrences)
    # Step patterns
    TURN = enum.member(offsets.turned)
    SCALE = enum.member(offsets.scaled)
    # Geometry: the grid is their first argument
    SPREAD = enum.member(Grid.spread)
    FLOOD = enum.member(Grid.flood)
    BETWEEN = enum.member(Grid.between)

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        """Pickles by name, since a lambda cannot be pickled."""
        return getattr, (Op, self.name)


MEANINGS: dict[Op, Callable[..., Datum]] = {op: op.value for op in Op}

OVERFLOW = "the result does not fit 64 bits"
DIVISION_BY_ZERO = "division by zero"
