"""What each slot of a state can hold, and the paths that run through the rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

from _rulespec.engines.symbolic.circuit import TRUE, Sum
from _rulespec.engines.symbolic.values import Bits, Unsupported, Value, Values, from_bits, from_sum
from rulespec import limits
from rulespec.program import code, offsets, slots
from rulespec.program.components import Components
from rulespec.program.game import Program
from rulespec.program.masks import members
from rulespec.program.schema import Shape
from rulespec.program.types import NOWHERE, NUMBER, SINGLES, STEPS, TRUTH, Type

State = Sequence[Value]
ANY_NUMBER = range(limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER + 1)
# No game is played for this many turns.
COUNTER = range(1 << 61)
MOST_CASES = 64


@attrs.define
class Path:
    """Many ways through the rules at once: those of the inputs for which the literal `taken` holds.

    `began` is the state in which the turn began, and `anchor` the last state that was made up at the head of a loop.
    Just after a turn, `ways` has the same path split by player and move, each of which is easier to reason about.
    """

    taken: int
    state: list[Value]
    bound: dict[code.Var, Value] = attrs.Factory(dict)
    began: State | None = None
    anchor: State | None = None
    ways: Sequence[Path] = ()

    def fork(self, taken: int | None = None) -> Path:
        return attrs.evolve(self, taken=taken or self.taken, state=list(self.state), bound=dict(self.bound))


class Domain(NamedTuple):
    """The integers that a value may be, or for a mask, the bits that it may have."""

    among: Sequence[int]
    is_mask: bool = False

    def any_value(self, values: Values) -> Value:
        circuit = values.circuit
        if self.is_mask:
            return from_bits({index: circuit.free() for index in self.among})
        if isinstance(self.among, range) and self.among[MOST_CASES:]:
            return from_sum(circuit.any_number(self.among[0], self.among[-1]))
        return values.any_member(tuple(self.among))[0]

    def holds(self, values: Values, value: Value) -> int:
        if self.is_mask:
            return values.circuit.all(-it for index, it in values.bits(value).items() if index not in self.among)
        if isinstance(value, Bits):
            raise Unsupported
        if isinstance(value, Sum) and isinstance(self.among, range):
            # An engine checks each number that could overflow.
            return TRUE if self.among in (ANY_NUMBER, COUNTER) else values.within(value, self.among[0], self.among[-1])
        return values.circuit.all(-it for each, it in values.few(value).items() if each not in self.among)


class Layout:
    """The fields of a program's states: which slots go together, and the domain of each."""

    def __init__(self, program: Program, values: Values) -> None:
        parts, self.schema = program.components, program.schema()
        self.seats = range(len(parts.players))
        self.domains = {
            slots.MOVER: Domain(self.seats),
            slots.NEXT_MOVER: Domain(range(NOWHERE, len(self.seats))),
            slots.TURNS: Domain(COUNTER),
            **dict.fromkeys((slots.RETIRED, slots.WINNERS, slots.DRAWN), Domain(self.seats, is_mask=True)),
            slots.PREFERENCE: Domain(ANY_NUMBER),
            slots.POSITIONS: Domain(COUNTER),
            slots.REPETITIONS: Domain(COUNTER),
        }
        if parts.playout is not None:
            self.domains[parts.playout] = Domain(range(slots.FROWNED_ON + 1))
        self._ends = dict.fromkeys(kinds := range(slots.KINDS, slots.KINDS + len(parts.kinds)), kinds.stop)
        for field in (*self.schema.pieces, *self.schema.stacks, *self.schema.variables):
            # Kinds may give one attribute different domains, and an empty cell holds 0 whatever they are.
            declared = field.declared.domain if field.declared and field.shape == Shape.VALUE else None
            domain = _domain(parts, field.type, declared)
            if field.shape == Shape.ARRAY and not domain.is_mask and 0 not in domain.among:
                domain = Domain([0, *domain.among])
            self.domains |= dict.fromkeys(field.slots, domain)
            self._ends = dict.fromkeys(field.slots, field.slots.stop) | self._ends

    def reach(self, load: code.Load) -> range:
        """Gives the slots that a load may mean."""
        return range(load.base, self._ends[load.base] if load.index else load.base + 1)


def _domain(parts: Components, type: Type, declared: int | range | None) -> Domain:
    if type == NUMBER:
        return Domain(ANY_NUMBER if declared is None else members(declared) if isinstance(declared, int) else declared)
    if type == TRUTH:
        return Domain(range(2))
    among = list(_every(parts, type.member or type))
    if declared is not None:
        among = [each for each in among if each in (members(declared) if isinstance(declared, int) else declared)]
    return Domain([NOWHERE, *among]) if type.kind in SINGLES else Domain(among, is_mask=True)


def _every(parts: Components, type: Type) -> Iterable[int]:
    if type.kind == "cell":
        return (cell for cell in range(parts.cell_count) if not parts.grid.holes >> cell & 1)
    if type == STEPS:
        return members(offsets.ALL_DIRECTIONS)
    counts = {"player": len(parts.players), "kind": len(parts.kinds), "enum": len(parts.enums.get(type.name, ()))}
    return range(counts.get(type.kind, limits.NUMBERS_IN_A_SET))
