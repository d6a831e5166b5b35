"""Asks z3 whether a literal of a circuit can hold.

Counting is what a solver does worst, so a count goes in as a number that is tied to its bits only up to a *precision*:
"at least 1", "at least 2" and so on. That can only allow too much. If z3 finds inputs, the circuit is worked out for
them; where they hold only because a count was wrong, that count gets more precision, and z3 is asked again.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Literal

import z3

from _rulespec.engines.symbolic.circuit import (
    ALL,
    COUNT,
    EITHER,
    FALSE,
    FREE,
    NOT_POSITIVE,
    NUMBER,
    QUOTIENT,
    TRUE,
    Circuit,
    Sum,
    Valuation,
)

FIRST_PRECISION = 2
# z3 reads about this many gates in a second, and cannot be stopped while it does.
GATES_A_SECOND = 100_000
Answer = Valuation | Literal["never", "unsure"]


class Solver:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self._precision: dict[int, int] = {}
        self._context = z3.Context()

    def find(self, literal: int, seconds: float) -> Answer:
        """Finds inputs for which the literal holds, or that there are none."""
        circuit, deadline = self.circuit, min(time.monotonic() + seconds, self.circuit.deadline)
        while literal != FALSE:
            circuit.keep_time()
            facts, gates = self._cone(literal)
            if time.monotonic() + len(gates) / GATES_A_SECOND > circuit.deadline:
                return "unsure"
            solver = z3.SimpleSolver(ctx=self._context)
            solver.from_string("\n".join([*self._declarations(gates), *(f"(assert {_truth(f)})" for f in facts)]))
            solver.set("timeout", max(1, int(1000 * (deadline - time.monotonic()))))
            solver.set("relevancy", 0)
            answer = solver.check()
            if answer == z3.unsat:
                break
            if answer != z3.sat:
                if "interrupted" in solver.reason_unknown():
                    raise KeyboardInterrupt
                return "unsure"
            found = self._read(solver.model(), gates)
            valuation = Valuation(circuit, found)
            if all(map(valuation.holds, facts)):
                return valuation
            counts = {g: valuation.of_gate(g) for g in gates if circuit.gates[g][0] == COUNT}
            wrong = {gate: min(found.get(gate, 0), count) + 1 for gate, count in counts.items() if count != found[gate]}
            if not wrong or time.monotonic() > deadline:
                return "unsure"
            for gate, needed in wrong.items():
                self._precision[gate] = max(needed, 2 * self._precision.get(gate, FIRST_PRECISION))
        return "never"

    def _cone(self, literal: int) -> tuple[list[int], list[int]]:
        """Gives the literal with the facts that bear on it, and all the gates of those."""
        facts, gates, seen = {literal: None}, list[int](), set[int]()
        fresh = [literal]
        while fresh:
            found = list(self.circuit.behind(fresh, seen))
            gates += found
            about = (fact for gate in found for fact in self.circuit.facts.get(gate, ()))
            fresh = [*(fact for fact in dict.fromkeys(about) if fact not in facts)]
            ties = [tie for gate in found if self.circuit.gates[gate][0] == COUNT for tie in self._ties(gate)]
            facts |= dict.fromkeys(fresh := fresh + ties)
        return list(facts), gates

    def _ties(self, gate: int) -> Iterator[int]:
        circuit, count = self.circuit, Sum(0, ((gate, 1),))
        at_least = self._at_least(circuit.gates[gate][1:], self._precision.get(gate, FIRST_PRECISION))
        return (circuit.same(literal, circuit.less(Sum(fewer), count)) for fewer, literal in enumerate(at_least))

    def _at_least(self, literals: tuple[int, ...], most: int) -> list[int]:
        """Says when at least 1 of the literals holds, at least 2, and so on: a totalizer."""
        if len(literals) == 1:
            return list(literals)
        circuit, half = self.circuit, len(literals) // 2
        left, right = ([TRUE, *self._at_least(part, most)] for part in (literals[:half], literals[half:]))
        return [
            circuit.any(circuit.both(it, right[total - n]) for n, it in enumerate(left) if 0 <= total - n < len(right))
            for total in range(1, min(most, len(literals)) + 1)
        ]

    def _declarations(self, gates: list[int]) -> Iterator[str]:
        ranges = self.circuit.ranges

        def total(number: Sum) -> str:
            terms = (f"(* {_integer(by)} {f'g{g}' if g in ranges else f'(ite g{g} 1 0)'})" for g, by in number.terms)
            return f"(+ {_integer(number.constant)} 0 {' '.join(terms)})"

        for gate in gates:
            kind, *inputs = self.circuit.gates[gate]
            if gate in ranges:
                low, high = map(_integer, ranges[gate])
                yield f"(declare-const g{gate} Int)(assert (<= {low} g{gate} {high}))"
            else:
                yield f"(declare-const g{gate} Bool)"
            if kind == ALL:
                yield f"(assert (= g{gate} (and true {' '.join(map(_truth, inputs))})))"
            elif kind == NOT_POSITIVE:
                yield f"(assert (= g{gate} (<= {total(inputs[0])} 0)))"
            elif kind == EITHER:
                then, otherwise = map(total, inputs[1:])
                yield f"(assert (ite {_truth(inputs[0])} (= g{gate} {then}) (= g{gate} {otherwise})))"
            elif kind == QUOTIENT:
                yield f"(assert (= g{gate} (div {total(inputs[0])} {inputs[1]})))"

    def _read(self, model: z3.ModelRef, gates: list[int]) -> dict[int, int]:
        found = {}
        for gate in gates:
            kind = self.circuit.gates[gate][0]
            if kind == FREE:
                found[gate] = int(z3.is_true(model.eval(z3.Bool(f"g{gate}", self._context))))
            elif kind in (NUMBER, COUNT):
                found[gate] = model.eval(z3.Int(f"g{gate}", self._context), model_completion=True).as_long()
        return found


def _truth(literal: int) -> str:
    return f"g{literal}" if literal > 0 else f"(not g{-literal})"


def _integer(number: int) -> str:
    return f"{number:d}" if number >= 0 else f"(- {-number})"
