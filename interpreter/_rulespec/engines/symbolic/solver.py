"""Asks z3 whether a literal of a circuit can hold, on a path.

Easier questions are asked first, each of which can only allow too much. So if one has no answer, nor has the real one;
and any inputs that z3 finds are tried on the circuit itself.

- Most of what is known on a path has nothing to do with the literal. At first, the large parts of that are left out.
- Comparisons of numbers are first taken to be free, since z3 is several times faster with truth values alone.
- Counting is what a solver does worst, so a count is tied to its bits only up to a *precision*: "at least 1", "at least
  2" and so on. Where inputs hold only because a count was wrong, that count gets more precision.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from functools import partial
from threading import Thread
from typing import Literal, TypeVar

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
GATES_A_SECOND = 50_000
# What is known on a path is large if it adds more gates than this, and than the literal has.
FEW_GATES = 1000
# On Windows, Ctrl-C is heard only between waits.
PATIENCE = 0.05
T = TypeVar("T")
NoInputs = Literal["never", "unsure"]
Answer = Valuation | NoInputs


class Solver:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self._precision: dict[int, int] = {}
        self._context = z3.Context()

    def find(self, taken: int, literal: int, seconds: float) -> Answer:
        """Finds inputs for which both literals hold, or that there are none."""
        if self.circuit.both(taken, literal) == FALSE:
            return "never"
        deadline = time.monotonic() + seconds
        known = self.circuit.conjuncts(taken)
        near = self._near(known, literal)
        for given in (near, known) if len(near) < len(known) else (known,):
            for has_numbers in (False, True):
                answer = self._ask([literal, *given], has_numbers, deadline)
                if answer == "never" or (isinstance(answer, Valuation) and answer.holds(taken)):
                    return answer
                if isinstance(answer, Valuation):
                    break
        return "unsure"

    def _near(self, known: list[int], literal: int) -> list[int]:
        cone = set(self.circuit.behind([literal], set()))
        most = max(FEW_GATES, len(cone))

        def is_small(part: int) -> bool:
            self.circuit.keep_time()
            added, pending = set[int](), [abs(part)]
            while pending and len(added) <= most:
                if (gate := pending.pop()) not in cone and gate not in added:
                    added.add(gate)
                    pending += self.circuit.inputs_of(gate)
            cone.update(() if pending else added)
            return not pending

        return list(filter(is_small, known))

    def _ask(self, literals: Sequence[int], has_numbers: bool, deadline: float) -> Answer:
        circuit = self.circuit
        while True:
            circuit.keep_time()
            facts, gates = self._cone(literals, has_numbers)
            if time.monotonic() > min(deadline, circuit.deadline - len(gates) / GATES_A_SECOND):
                return "unsure"
            found = self._in_a_thread(partial(self._solve, facts, gates, has_numbers, deadline))
            if isinstance(found, str):
                return found
            valuation = Valuation(circuit, found)
            if all(map(valuation.holds, facts)):
                return valuation
            counts = {gate: valuation.of_gate(gate) for gate in found if circuit.gates[gate][0] == COUNT}
            wrong = {gate: min(found[gate], count) + 1 for gate, count in counts.items() if count != found[gate]}
            if not wrong:
                return "unsure"
            for gate, needed in wrong.items():
                self._precision[gate] = max(needed, 2 * self._precision.get(gate, FIRST_PRECISION))

    def _in_a_thread(self, work: Callable[[], T]) -> T:
        """Keeps this thread free to hear Ctrl-C. z3's own handler would take it for a time-out."""
        working = Future[T]()

        def run() -> None:
            try:
                if working.set_running_or_notify_cancel():
                    working.set_result(work())
            except Exception as error:
                working.set_exception(error)

        try:
            Thread(target=run).start()
            while wait([working], PATIENCE).not_done:
                pass
            return working.result()
        finally:
            while not (working.done() or working.cancel()):
                self._context.interrupt()
                wait([working], PATIENCE)

    def _solve(
        self, facts: list[int], gates: list[int], has_numbers: bool, deadline: float
    ) -> dict[int, int] | NoInputs:
        """Gives what z3 finds for the inputs and the counts."""
        context = self._context
        solver = z3.SimpleSolver(context) if has_numbers else z3.Tactic("sat", context).solver()
        solver.from_string(
            "".join([*self._declarations(gates, has_numbers), *(f"(assert {_truth(f)})" for f in facts)])
        )
        solver.set(ctrl_c=False, timeout=max(1, int(1000 * (deadline - time.monotonic()))))
        if has_numbers:
            solver.set(relevancy=0)
        if (answer := solver.check()) != z3.sat:
            return "never" if answer == z3.unsat else "unsure"
        model, found = solver.model(), {}
        for gate in gates:
            kind = self.circuit.gates[gate][0]
            if kind == FREE:
                found[gate] = int(z3.is_true(model.eval(z3.Bool(f"g{gate}", context))))
            elif kind in (NUMBER, COUNT):
                found[gate] = model.eval(z3.Int(f"g{gate}", context), model_completion=True).as_long()
        return found

    def _cone(self, literals: Sequence[int], has_numbers: bool) -> tuple[list[int], list[int]]:
        """Gives the literals with the facts that bear on them, and all the gates of those."""
        circuit, facts, gates, seen = self.circuit, dict.fromkeys(literals), list[int](), set[int]()
        fresh = list(facts)
        while fresh:
            found = [gate for gate in circuit.behind(fresh, seen) if has_numbers or gate not in circuit.ranges]
            gates += found
            about = (fact for gate in found for fact in circuit.facts.get(gate, ()))
            fresh = [fact for fact in dict.fromkeys(about) if fact not in facts]
            fresh += (tie for gate in found if circuit.gates[gate][0] == COUNT for tie in self._ties(gate))
            facts |= dict.fromkeys(fresh)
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

    def _declarations(self, gates: list[int], has_numbers: bool) -> Iterator[str]:
        ranges = self.circuit.ranges

        def total(number: Sum) -> str:
            terms = (f"(* {_integer(by)} {f'g{g}' if g in ranges else f'(ite g{g} 1 0)'})" for g, by in number.terms)
            return f"(+ {_integer(number.constant)} 0 {' '.join(terms)})"

        for gate in gates:
            kind, *inputs = self.circuit.gates[gate]
            if kind == ALL:
                yield f"(define-fun g{gate} () Bool (and true {' '.join(map(_truth, inputs))}))"
            elif gate in ranges:
                low, high = map(_integer, ranges[gate])
                yield f"(declare-const g{gate} Int)(assert (<= {low} g{gate} {high}))"
            else:
                yield f"(declare-const g{gate} Bool)"
            if kind == NOT_POSITIVE and has_numbers:
                yield f"(assert (= g{gate} (<= {total(inputs[0])} 0)))"
            elif kind == EITHER:
                then, otherwise = map(total, inputs[1:])
                yield f"(assert (ite {_truth(inputs[0])} (= g{gate} {then}) (= g{gate} {otherwise})))"
            elif kind == QUOTIENT:
                yield f"(assert (= g{gate} (div {total(inputs[0])} {inputs[1]})))"


def _truth(literal: int) -> str:
    return f"g{literal}" if literal > 0 else f"(not g{-literal})"


def _integer(number: int) -> str:
    return f"{number:d}" if number >= 0 else f"(- {-number})"
