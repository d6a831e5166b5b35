"""Values that depend on the inputs of a circuit.

The program's code has no types, so a value takes whichever form its last operation gave it, and is converted when the
next needs another. One that depends on nothing is a plain integer, tuple or range, just as in an engine.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from _rulespec.engines.symbolic.circuit import FALSE, TRUE, Circuit, Sum, Valuation
from rulespec.program.masks import mask_of, members
from rulespec.stack import deep

# The most members that a range may have, to be gone through one by one.
LONGEST_RANGE = 256


class Unsupported(Exception):
    """A value has no encoding. Whoever catches this must go on with any value at all."""


@attrs.frozen
class Cases:
    """One of a few integers, each with the literal that says when. Just one of those holds."""

    when: Mapping[int, int]


@attrs.frozen
class Bits:
    """A mask, with a literal for each bit that may be set."""

    when: Mapping[int, int]


@attrs.frozen
class Members:
    """A sequence: each item that may be in it, in order, after the literal that says when."""

    items: Sequence[tuple[int, Value]]


@attrs.frozen
class Counting:
    low: Value
    high: Value


Value = int | range | tuple[Any, ...] | Sum | Cases | Bits | Members | Counting


def is_known(value: Value) -> bool:
    return all(map(is_known, value)) if isinstance(value, tuple) else isinstance(value, int | range)


def from_truth(literal: int) -> Value:
    return int(literal == TRUE) if abs(literal) == TRUE else Cases({0: -literal, 1: literal})


def from_bits(bits: Mapping[int, int]) -> Value:
    when = {index: literal for index, literal in bits.items() if literal != FALSE}
    return mask_of(when) if all(literal == TRUE for literal in when.values()) else Bits(when)


def from_sum(number: Sum) -> Value:
    return number if number.terms else number.constant


def settled(value: Value, valuation: Valuation) -> int:
    """Gives what the value of a slot comes to."""
    if isinstance(value, Cases | Bits):
        holding = [key for key, literal in value.when.items() if valuation.holds(literal)]
        return mask_of(holding) if isinstance(value, Bits) else next(iter(holding), 0)
    return valuation.of_sum(value) if isinstance(value, Sum) else value if isinstance(value, int) else 0


class Values:
    """Converts, compares and merges values."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit

    def gathered(self, pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
        """Gives for each key the literal that says that one of its literals holds."""
        literals: dict[int, list[int]] = {}
        for key, literal in pairs:
            if literal != FALSE:
                literals.setdefault(int(key), []).append(literal)
        return {key: some[0] if len(some) == 1 else self.circuit.any(some) for key, some in literals.items()}

    def from_cases(self, pairs: Iterable[tuple[int, int]]) -> Value:
        when = self.gathered(pairs)
        return Cases(when) if len(when) > 1 else next(iter(when), 0)

    def cases(self, value: Value, among: range) -> Mapping[int, int]:
        """Says when the value is each of those integers."""
        if isinstance(value, Sum):
            low, high = self.circuit.bounds(value)
            among = range(max(low, among.start), min(high + 1, among.stop))
            return {each: self.circuit.equal(value, Sum(each)) for each in among}
        return {each: literal for each, literal in self.few(value).items() if each in among}

    def few(self, value: Value) -> Mapping[int, int]:
        """Says when the value is each integer that it can be."""
        if isinstance(value, int):
            return {int(value): TRUE}
        if isinstance(value, Cases):
            return value.when
        if isinstance(value, Sum):
            low, high = self.circuit.bounds(value)
            if high - low < LONGEST_RANGE:
                return self.cases(value, range(low, high + 1))
        if isinstance(value, Bits) and 1 << len(value.when) <= LONGEST_RANGE:
            cases = {0: TRUE}
            for index, has in value.when.items():
                sides = ((0, -has), (1 << index, has))
                cases = self.gathered(
                    (k | bit, self.circuit.both(it, s)) for k, it in cases.items() for bit, s in sides
                )
            return cases
        raise Unsupported

    def bits(self, value: Value) -> Mapping[int, int]:
        if isinstance(value, Bits):
            return value.when
        if isinstance(value, Sum) or min(cases := self.few(value)) < 0:
            raise Unsupported
        return self.gathered((index, literal) for mask, literal in cases.items() for index in members(mask))

    def number(self, value: Value) -> Sum:
        if isinstance(value, Sum):
            return value
        (first, _), *others = self.few(value).items()
        if len(others) <= 1:
            return Sum.weighing([(literal, each - first) for each, literal in others], first)
        return self._halved(sorted(self.few(value).items()))

    def _halved(self, cases: list[tuple[int, int]]) -> Sum:
        """Selects among the cases by halves, which keeps the bounds of the number tight."""
        if len(cases) == 1:
            return Sum(cases[0][0])
        lower, upper = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        is_lower = self.circuit.any(literal for _, literal in lower)
        return self.circuit.select_number(is_lower, self._halved(lower), self._halved(upper))

    def truth(self, value: Value) -> int:
        """Says when the value is not 0, or not empty."""
        match value:
            case Cases():
                return -value.when.get(0, FALSE)
            case Bits():
                return self.circuit.any(value.when.values())
            case Members():
                return self.circuit.any(literal for literal, _ in value.items)
            case Counting():
                return -self.less(value.high, value.low)
            case Sum():
                return -self.circuit.equal(value, Sum(0))
        return TRUE if value else FALSE

    def sequence(self, value: Value) -> Sequence[tuple[int, Value]]:
        if isinstance(value, Members):
            return value.items
        if isinstance(value, Counting):
            low, high = self.circuit.bounds(self.number(value.low))[0], self.circuit.bounds(self.number(value.high))[1]
            if high - low < LONGEST_RANGE:
                return [(self.within(each, value.low, value.high), each) for each in range(low, high + 1)]
        if isinstance(value, tuple) or (isinstance(value, range) and not value[16 * LONGEST_RANGE :]):
            return [(TRUE, item) for item in value]
        raise Unsupported

    def within(self, value: Value, low: Value, high: Value) -> int:
        return self.circuit.both(-self.less(value, low), -self.less(high, value))

    def less(self, one: Value, other: Value) -> int:
        if isinstance(one, Sum) or isinstance(other, Sum):
            return self.circuit.less(self.number(one), self.number(other))
        circuit, larger = self.circuit, self.few(other)
        found = [
            circuit.both(literal, self._among(larger, [key for key in larger if each < key]))
            for each, literal in self.few(one).items()
        ]
        return TRUE if max(self.few(one)) < min(larger) else circuit.any(found)

    def _among(self, cases: Mapping[int, int], keys: list[int]) -> int:
        return TRUE if len(keys) == len(cases) else self.circuit.any(cases[key] for key in keys)

    @deep
    def equal(self, one: Value, other: Value) -> int:
        circuit = self.circuit
        if one == other:
            return TRUE
        if isinstance(one, tuple) and isinstance(other, tuple):
            return circuit.all(map(self.equal, one, other)) if len(one) == len(other) else FALSE
        if isinstance(one, Bits) or isinstance(other, Bits):
            left, right = self.bits(one), self.bits(other)
            return circuit.all(circuit.same(left.get(i, FALSE), right.get(i, FALSE)) for i in left.keys() | right)
        if isinstance(one, Sum) or isinstance(other, Sum):
            return circuit.equal(self.number(one), self.number(other))
        right = self.few(other)
        return circuit.any(circuit.both(literal, right.get(each, FALSE)) for each, literal in self.few(one).items())

    @deep
    def select(self, condition: int, then: Value, otherwise: Value) -> Value:
        circuit = self.circuit
        if condition == TRUE or then is otherwise or then == otherwise:
            return then
        if condition == FALSE:
            return otherwise
        if isinstance(then, tuple) and isinstance(otherwise, tuple) and len(then) == len(otherwise):
            return tuple(self.select(condition, *pair) for pair in zip(then, otherwise, strict=True))
        if isinstance(then, Sum) or isinstance(otherwise, Sum):
            return from_sum(circuit.select_number(condition, self.number(then), self.number(otherwise)))
        is_mask = isinstance(then, Bits) or isinstance(otherwise, Bits)
        left, right = map(self.bits if is_mask else self.few, (then, otherwise))
        if not is_mask and left.keys() | right == {0, 1}:
            return from_truth(circuit.select(condition, left.get(1, FALSE), right.get(1, FALSE)))
        when = {k: circuit.select(condition, left.get(k, FALSE), right.get(k, FALSE)) for k in left.keys() | right}
        return from_bits(when) if is_mask else self.from_cases(when.items())

    def one_of(self, options: Sequence[tuple[int, Value]]) -> Value:
        """Gives the value whose literal holds, where just one does."""
        if not options:
            return 0
        if all(isinstance(value, int | Cases) for _, value in options):
            both = self.circuit.both
            return self.from_cases((k, both(when, also)) for when, v in options for k, also in self.few(v).items())
        found = options[-1][1]
        for literal, value in options[:-1]:
            found = self.select(literal, value, found)
        return found

    def first_of(self, literals: Iterable[int]) -> list[int]:
        """Says of each literal when it is the first that holds, and then when none does."""
        firsts, none_yet = [], TRUE
        for literal in literals:
            firsts.append(self.circuit.both(none_yet, literal))
            none_yet = self.circuit.both(none_yet, -literal)
        return [*firsts, none_yet]

    def any_member(self, sequence: Value) -> tuple[Value, int]:
        """Picks any member, and gives it with the literal that says that it is one."""
        circuit = self.circuit
        if isinstance(sequence, range) and sequence[LONGEST_RANGE:]:
            sequence = Counting(sequence.start, sequence.stop - 1)
        try:
            items = [item for item in self.sequence(sequence) if item[0] != FALSE]
        except Unsupported:
            if not isinstance(sequence, Counting):
                raise
            low, high = (circuit.bounds(self.number(end)) for end in (sequence.low, sequence.high))
            number = from_sum(circuit.any_number(low[0], high[1]))
            return number, self.within(number, sequence.low, sequence.high)
        picked = list(zip(self.first_of(circuit.free() for _ in items[1:]), items, strict=False))
        is_member = circuit.all(circuit.either(-pick, present) for pick, (present, _) in picked) if items else FALSE
        return self.one_of([(pick, item) for pick, (_, item) in picked]), is_member
