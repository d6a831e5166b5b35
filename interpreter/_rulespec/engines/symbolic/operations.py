"""The primitive operations, on values that depend on the inputs of a circuit."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

from _rulespec.engines.symbolic.circuit import FALSE, Circuit, Sum
from _rulespec.engines.symbolic.geometry import Geometry
from _rulespec.engines.symbolic.values import (
    Counting,
    Members,
    Unsupported,
    Value,
    Values,
    from_bits,
    from_sum,
    from_truth,
)
from rulespec import limits
from rulespec.program import offsets
from rulespec.program.grid import Grid
from rulespec.program.masks import members
from rulespec.program.operations import MEANINGS, Op
from rulespec.program.types import NOWHERE

ARITHMETIC = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER)
# Arithmetic on numbers with few cases goes through each pair of them, up to this many.
MOST_PAIRS = 128


class Operations(Values):
    """`width` is more than any cell, pool, player or member of a set of numbers."""

    def __init__(self, circuit: Circuit, cell_count: int) -> None:
        super().__init__(circuit)
        self.width, self.geometry = max(cell_count + 1, limits.NUMBERS_IN_A_SET), Geometry(self)

    def apply(self, op: Op, grid: Grid | None, arguments: Sequence[Value]) -> Value:
        """Gives the result. Where the operation would fail, it gives anything."""
        if grid:
            return from_bits(self._on_the_grid(op, grid, arguments))
        if op is Op.PACK:
            return tuple(arguments)
        if len(arguments) == 1:
            return self._unary(op, *arguments)
        if op is Op.SUBSET:
            return from_bits(
                {index: self.circuit.both(it, self.circuit.free()) for index, it in self.bits(arguments[0]).items()}
            )
        one, other = arguments
        match op:
            case Op.EQUAL | Op.LESS:
                return from_truth((self.equal if op is Op.EQUAL else self.less)(one, other))
            case Op.UNION | Op.INTERSECTION | Op.DIFFERENCE:
                return from_bits(self.combined(op, self.bits(one), self.bits(other)))
            case Op.SHIFT if isinstance(other, int):
                return from_bits({index + other: it for index, it in self.bits(one).items() if index + other >= 0})
            case Op.SPAN:
                return from_bits({index: self.within(index, one, other) for index in range(self.width)})
            case Op.COUNTING:
                return Counting(one, other)
            case Op.ITEM:
                return self._item(one, other)
            case Op.TURN | Op.SCALE:
                factors = self.few(self._arithmetic(Op.REMAINDER, other, 4) if op is Op.TURN else other)
                pairs = (
                    (moved, self.circuit.both(has, applies))
                    for offset, has in self.bits(one).items()
                    for factor, applies in factors.items()
                    for moved in members(MEANINGS[op](1 << offset, factor))
                )
                return from_bits(self.gathered(pairs))
        if op in ARITHMETIC:
            return self._arithmetic(op, one, other)
        raise Unsupported

    def combined(self, op: Op, left: Mapping[int, int], right: Mapping[int, int]) -> Mapping[int, int]:
        circuit = self.circuit
        if op is Op.DIFFERENCE:
            return {index: circuit.both(it, -right.get(index, FALSE)) for index, it in left.items()}
        few, many = sorted((left, right), key=len)
        if op is Op.UNION:
            return {**many, **{index: circuit.either(it, many.get(index, FALSE)) for index, it in few.items()}}
        return {index: circuit.both(it, many[index]) for index, it in few.items() if index in many}

    def _on_the_grid(self, op: Op, grid: Grid, arguments: Sequence[Value]) -> Mapping[int, int]:
        if op is Op.BETWEEN:
            return self.geometry.between(grid, *(self.cases(cell, range(grid.size)) for cell in arguments))
        masks = list(map(self.bits, arguments))
        return self.geometry.spread(grid, *masks) if op is Op.SPREAD else self.geometry.flood(grid, *masks)

    def _unary(self, op: Op, value: Value) -> Value:
        match op:
            case Op.ANY | Op.NOT:
                return from_truth(self.truth(value) if op is Op.ANY else -self.truth(value))
            case Op.BIT:
                among = range(self.width if isinstance(value, Sum) else limits.CELLS_AND_SLOTS + 1)
                return from_bits(self.cases(value, among))
            case Op.COUNT:
                return from_sum(self.circuit.count(self.bits(value).values()))
            case Op.LOWEST | Op.HIGHEST:
                order = sorted(bits := self.bits(value), reverse=op is Op.HIGHEST)
                return self.from_cases(zip([*order, NOWHERE], self.first_of(map(bits.__getitem__, order)), strict=True))
            case Op.MEMBERS | Op.OFFSETS:
                bits = self.bits(value)
                order = sorted(bits, key=offsets.order) if op is Op.OFFSETS else sorted(bits)
                return Members([(bits[index], index) for index in order])
            case Op.LENGTH if isinstance(value, Counting):
                return self._arithmetic(Op.ADD, self._arithmetic(Op.SUBTRACT, value.high, value.low), 1)
            case Op.LENGTH:
                return from_sum(self.circuit.count(literal for literal, _ in self.sequence(value)))
        raise Unsupported

    def _item(self, sequence: Value, index: Value) -> Value:
        if isinstance(sequence, range | Counting):
            return self._arithmetic(Op.ADD, sequence.start if isinstance(sequence, range) else sequence.low, index)
        if isinstance(sequence, tuple):
            places = self.cases(index, range(-len(sequence), len(sequence)))
            return self.one_of([(literal, sequence[place]) for place, literal in places.items()])
        items = self.sequence(sequence)
        # The first is exact. At any other place, it is taken to be any of them.
        first = self._first([literal for literal, _ in items], items)
        if index == 0:
            return first
        picks = [self.circuit.both(literal, self.circuit.free()) for literal, _ in items]
        return self.select(self.circuit.any(picks), self._first(picks, items), first)

    def _first(self, literals: list[int], items: Sequence[tuple[int, Value]]) -> Value:
        return self.one_of([(first, item) for first, (_, item) in zip(self.first_of(literals), items, strict=False)])

    def _arithmetic(self, op: Op, one: Value, other: Value) -> Value:
        circuit = self.circuit
        if not isinstance(one, Sum) and not isinstance(other, Sum):
            left, right = self.few(one), self.few(other)
            if len(left) * len(right) <= MOST_PAIRS:
                results: list[tuple[Any, int]] = []
                for a, b in ((a, b) for a in left for b in right):
                    with contextlib.suppress(ZeroDivisionError):
                        results.append((MEANINGS[op](a, b), circuit.both(left[a], right[b])))
                return self.from_cases(results)
        if op in (Op.ADD, Op.SUBTRACT):
            return from_sum(self.number(one) + self.number(other) * (1 if op is Op.ADD else -1))
        if op is Op.MULTIPLY and not isinstance(one, Sum):
            one, other = other, one
        number = self.number(one)

        def by(constant: int) -> Sum:
            if op is Op.MULTIPLY or not constant:
                return number * constant
            quotient = circuit.quotient(number, constant)
            return quotient if op is Op.DIVIDE else number - quotient * constant

        return self.one_of([(literal, from_sum(by(each))) for each, literal in self.few(other).items()])
