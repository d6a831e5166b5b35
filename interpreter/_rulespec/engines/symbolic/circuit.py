"""A circuit of truth values and whole numbers, in which equal gates are one gate.

A *literal* is a gate's number, or minus that number for its negation. A number is a `Sum` of gates, where a truth value
counts as 0 or 1. Sums cancel as they are built, so `(x + 3) - x` never reaches the solver:

    x = circuit.any_number(0, 9)
    circuit.less(x, x + Sum(3))  # TRUE
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

TRUE, FALSE = 1, -1
MOST_GATES = 3_000_000
OUT_OF_TIME = "the time is up"
# A gate is its kind, and then its inputs. The first three give truth values, and the rest give numbers.
FREE, ALL, NOT_POSITIVE, NUMBER, EITHER, COUNT, QUOTIENT = range(7)
Gate = tuple[Any, ...]


class TooHard(Exception):
    """The proof has to be given up. The argument says why."""


@attrs.frozen(cache_hash=True)
class Sum:
    """A constant, plus each gate times its factor."""

    constant: int
    terms: tuple[tuple[int, int], ...] = ()

    @staticmethod
    def weighing(literals: Iterable[tuple[int, int]], constant: int = 0) -> Sum:
        factors: dict[int, int] = {}
        for literal, weight in literals:
            if literal < 0:
                literal, constant, weight = -literal, constant + weight, -weight
            factors[literal] = factors.get(literal, 0) + weight
        constant += factors.pop(TRUE, 0)
        return Sum(constant, tuple(sorted(term for term in factors.items() if term[1])))

    def __add__(self, other: Sum) -> Sum:
        return Sum.weighing(self.terms + other.terms, self.constant + other.constant)

    def __sub__(self, other: Sum) -> Sum:
        return self + other * -1

    def __mul__(self, factor: int) -> Sum:
        return Sum.weighing(((gate, weight * factor) for gate, weight in self.terms), self.constant * factor)


class Circuit:
    """`facts` are literals that are true of a gate whatever the inputs, or for some value of a gate that is free."""

    def __init__(self, deadline: float = math.inf) -> None:
        self.deadline = deadline
        self.gates: list[Gate] = [(), (ALL,)]
        self.facts: dict[int, list[int]] = {}
        self.ranges: dict[int, tuple[int, int]] = {}
        self._known: dict[Gate, int] = {}

    def keep_time(self) -> None:
        if len(self.gates) > MOST_GATES:
            raise TooHard("the rules make too large a formula")
        if time.monotonic() > self.deadline:
            raise TooHard(OUT_OF_TIME)

    def _add(self, gate: Gate) -> int:
        self.gates.append(gate)
        if not len(self.gates) % 4096:
            self.keep_time()
        return len(self.gates) - 1

    def _shared(self, gate: Gate) -> int:
        return self._known.get(gate) or self._known.setdefault(gate, self._add(gate))

    def free(self) -> int:
        return self._add((FREE,))

    def blank(self) -> int:
        """Makes a gate that is true until `define` says otherwise."""
        return self._add((ALL,))

    def define(self, blank: int, literals: Iterable[int]) -> None:
        self.gates[blank] = (ALL, *literals)

    def both(self, one: int, other: int) -> int:
        if one in (TRUE, other) or other == FALSE:
            return other
        if other == TRUE or one == FALSE:
            return one
        return FALSE if one == -other else self._shared((ALL, one, other) if one < other else (ALL, other, one))

    def either(self, one: int, other: int) -> int:
        return -self.both(-one, -other)

    def all(self, literals: Iterable[int]) -> int:
        inputs = set(literals) - {TRUE}
        if FALSE in inputs or any(-literal in inputs for literal in inputs):
            return FALSE
        return self._shared((ALL, *sorted(inputs))) if len(inputs) > 1 else next(iter(inputs), TRUE)

    def any(self, literals: Iterable[int]) -> int:
        return -self.all(-literal for literal in literals)

    def select(self, condition: int, then: int, otherwise: int) -> int:
        if then == otherwise:
            return then
        if TRUE in (then, otherwise):
            return self.either(condition, otherwise) if then == TRUE else self.either(-condition, then)
        return self.either(self.both(condition, then), self.both(-condition, otherwise))

    def same(self, one: int, other: int) -> int:
        return TRUE if one == other else self.select(one, other, -other)

    def bounds(self, number: Sum) -> tuple[int, int]:
        low = high = number.constant
        for gate, factor in number.terms:
            ends = [end * factor for end in self.ranges.get(gate, (0, 1))]
            low, high = low + min(ends), high + max(ends)
        return low, high

    def _number(self, gate: int, low: int, high: int) -> Sum:
        self.ranges[gate] = low, high
        return Sum(0, ((gate, 1),))

    def any_number(self, low: int, high: int) -> Sum:
        return self._number(self._add((NUMBER,)), low, high) if low < high else Sum(low)

    def less(self, one: Sum, other: Sum) -> int:
        gap = one - other + Sum(1)
        low, high = self.bounds(gap)
        if high <= 0 or low > 0:
            return TRUE if high <= 0 else FALSE
        # A comparison and its opposite are one gate.
        if gap.terms[0][1] < 0:
            return -self._shared((NOT_POSITIVE, Sum(1) - gap))
        return self._shared((NOT_POSITIVE, gap))

    def equal(self, one: Sum, other: Sum) -> int:
        return self.both(-self.less(one, other), -self.less(other, one))

    def select_number(self, condition: int, then: Sum, otherwise: Sum) -> Sum:
        """Leaves what the two have in common outside the gate, where it can cancel."""
        common = Sum(0, tuple(sorted(set(then.terms) & set(otherwise.terms))))
        then, otherwise = then - common, otherwise - common
        if not then.terms and not otherwise.terms:
            return common + Sum.weighing([(condition, then.constant), (-condition, otherwise.constant)])
        ends = (*self.bounds(then), *self.bounds(otherwise))
        return common + self._number(self._shared((EITHER, condition, then, otherwise)), min(ends), max(ends))

    def count(self, literals: Iterable[int]) -> Sum:
        inputs = sorted(literal for literal in literals if literal != FALSE)
        unsure = [literal for literal in inputs if literal != TRUE]
        sure = Sum(len(inputs) - len(unsure))
        if len(unsure) <= 1:
            return sure + Sum.weighing((literal, 1) for literal in unsure)
        return sure + self._number(self._shared((COUNT, *unsure)), 0, len(unsure))

    def quotient(self, number: Sum, divisor: int) -> Sum:
        """Divides by a constant other than 0, rounding down."""
        number, divisor = (number, divisor) if divisor > 0 else (number * -1, -divisor)
        low, high = self.bounds(number)
        return self._number(self._shared((QUOTIENT, number, divisor)), low // divisor, high // divisor)

    def state_fact(self, about: Iterable[int], fact: int) -> None:
        for gate in about:
            if fact not in self.facts.setdefault(gate, []):
                self.facts[gate].append(fact)

    def inputs_of(self, index: int) -> Iterable[int]:
        kind, *inputs = self.gates[index]
        if kind in (ALL, COUNT):
            return map(abs, inputs)
        gates = [gate for part in inputs if isinstance(part, Sum) for gate, _ in part.terms]
        return [*gates, abs(inputs[0])] if kind == EITHER else gates

    def conjuncts(self, literal: int) -> list[int]:
        """Splits a literal into those that hold together just when it does."""
        pending, parts = [literal], dict[int, bool]()
        while pending:
            if (part := pending.pop()) not in parts:
                parts[part] = part > 0 and self.gates[part][0] == ALL
                pending += self.gates[part][1:] if parts[part] else ()
        return [part for part, is_split in parts.items() if not is_split]

    def behind(self, literals: Iterable[int], seen: set[int]) -> Iterator[int]:
        """Yields the gates that those depend on and that are not yet `seen`, each after its inputs."""
        pending = [abs(literal) for literal in literals]
        while pending:
            index = pending.pop()
            if index < 0:
                yield -index
            elif index not in seen:
                seen.add(index)
                pending.append(-index)
                pending += self.inputs_of(index)


class Valuation:
    """What each gate comes to, given the free ones. One that is not given is false, or as near to 0 as it may be."""

    def __init__(self, circuit: Circuit, given: Mapping[int, int]) -> None:
        self.circuit, self.given = circuit, given
        self._values: dict[int, int] = {}
        self._seen: set[int] = set()

    def holds(self, literal: int) -> bool:
        return bool(self.of_gate(abs(literal))) == (literal > 0)

    def of_sum(self, number: Sum) -> int:
        return number.constant + sum(self.of_gate(gate) * factor for gate, factor in number.terms)

    def of_gate(self, index: int) -> int:
        if index not in self._values:
            for gate in self.circuit.behind([index], self._seen):
                self._values[gate] = int(self._work_out(gate))
        return self._values[index]

    def _work_out(self, index: int) -> Any:
        kind, *inputs = self.circuit.gates[index]
        if kind in (ALL, COUNT):
            truths = [self._values[abs(literal)] == (literal > 0) for literal in inputs]
            return all(truths) if kind == ALL else sum(truths)
        if kind == NOT_POSITIVE:
            return self.of_sum(inputs[0]) <= 0
        if kind == EITHER:
            return self.of_sum(inputs[1] if self.holds(inputs[0]) else inputs[2])
        if kind == QUOTIENT:
            return self.of_sum(inputs[0]) // inputs[1]
        low, high = self.circuit.ranges.get(index, (0, 1))
        return self.given.get(index, max(low, min(0, high)))
