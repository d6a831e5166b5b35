"""Guesses at what holds at the head of a loop. A guess is never assumed unless it is proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import attrs

from _rulespec.engines.symbolic.circuit import Circuit
from _rulespec.engines.symbolic.claims import Claims
from _rulespec.engines.symbolic.operations import Operations
from _rulespec.engines.symbolic.reading import looks_back
from _rulespec.engines.symbolic.running import Cut
from _rulespec.engines.symbolic.states import Path, State
from _rulespec.engines.symbolic.values import Unsupported, Value
from rulespec.lowering import expressions as build
from rulespec.lowering.outcomes import next_in_play
from rulespec.program import code, slots
from rulespec.program.code import Block, Expr, Var
from rulespec.program.operations import Op
from rulespec.program.types import NUMBER

TIERS = 4
Says = Callable[[Path], int]


@attrs.frozen(eq=False)
class Lemma:
    """`says` gives the literal that says when it holds on a path."""

    circuit: Circuit
    cut: Cut
    says: Says
    _said: dict[int, int] = attrs.field(factory=dict, init=False)

    def at(self, path: Path) -> int:
        if id(path) not in self._said:
            try:
                self._said[id(path)] = self.says(path)
            except Unsupported:
                self._said[id(path)] = self.circuit.free()
        return self._said[id(path)]


def are_pieces_whole(claims: Claims, state: State) -> int:
    """Says that each piece has one kind and one owner at most, and that only pieces lie face down.

    This needs no proof: every effect keeps it so, and the engines rely on that.
    """
    parts, values = claims.program.components, claims.values
    kinds, owners = [kind.slot for kind in parts.kinds.values()], parts.per_player(parts.owners)
    shares = ((kinds, True), (owners, False), ([slots.FACE_DOWN], False))
    return claims.circuit.all(_share_out(values, state, *share) for share in shares)


def _share_out(values: Operations, state: State, masks: Iterable[int], is_whole: bool) -> int:
    """Says that no two of those masks overlap, and that they lie within the filled cells, or cover just those."""
    clashes = []
    covered: Value = 0
    for slot in masks:
        clashes.append(values.apply(Op.INTERSECTION, None, [covered, state[slot]]))
        covered = values.apply(Op.UNION, None, [covered, state[slot]])
    sides = (covered, state[slots.FILLED])
    clashes += (values.apply(Op.DIFFERENCE, None, pair) for pair in (sides, sides[::-1])[: 1 + is_whole])
    return -values.circuit.any(map(values.truth, clashes))


class Guesses:
    """The lemmas worth trying at one cut, in tiers, from the cheapest."""

    def __init__(self, claims: Claims, cut: Cut, judged: code.Do) -> None:
        self.claims, self.cut, self.judged = claims, cut, judged
        self.program, self.circuit, self.values = claims.program, claims.circuit, claims.values
        self.components, self.schema = self.program.components, claims.layout.schema
        self.is_in_turn = cut.entry.began is not None

    def tier(self, number: int) -> list[Lemma]:
        guesses = ((), self.of_states(), self.from_invariants(), self.from_ends())[number]
        return [Lemma(self.circuit, self.cut, says) for says in guesses]

    def of_states(self) -> Iterator[Says]:
        """Guesses that each piece is neutral or owned, that the mover plays, and that a value is not negative."""
        values, parts = self.values, self.components
        holders = [*parts.per_player(parts.owners), *(kind.slot for kind in parts.kinds.values() if kind.neutral)]
        yield lambda path: _share_out(values, path.state, holders, True)
        if parts.can_retire:
            yield self.mover_plays

        def is_not_negative(run: range, path: Path) -> int:
            return self.circuit.all(-values.less(path.state[slot], 0) for slot in run)

        for field in (*self.schema.pieces, *self.schema.variables):
            if field.slots[0] in self.cut.slots and field.declared and field.type == NUMBER:
                yield partial(is_not_negative, field.slots)

    def mover_plays(self, path: Path) -> int:
        return self.is_true(build.negate(build.has(build.load(slots.RETIRED), build.load(slots.MOVER))), path)

    def is_true(self, condition: Expr, path: Path) -> int:
        return self.claims.holds((code.Require(condition, self.program.header),), {}, path)

    def for_each_mover(self, block: Block, path: Path) -> int:
        """Says that a block holds, taking each player to move apart, so that `mine` is one mask."""
        found = []
        for seat, is_mover in self.values.cases(path.state[slots.MOVER], self.claims.layout.seats).items():
            split = path.fork()
            split.state[slots.MOVER] = seat
            if split.anchor:
                split.anchor = [*split.anchor[: slots.MOVER], seat, *split.anchor[slots.MOVER + 1 :]]
            found.append(self.circuit.either(-is_mover, self.claims.holds(block, {}, split)))
        return self.circuit.all(found)

    def about_players(self, me: Var, condition: Expr) -> Iterator[Says]:
        """Guesses that a condition holds of each player, or of the one who moves or has just moved."""

        def of(player: Expr) -> Says:
            block = (code.Assign(me, player), code.Require(condition, self.program.header))
            return partial(self.for_each_mover if player.free else lambda b, p: self.claims.holds(b, {}, p), block)

        for seat in self.claims.layout.seats if me in condition.free else [0]:
            yield of(code.Const(seat))
        if me in condition.free:
            mover = build.load(slots.MOVER)
            yield of(mover if self.is_in_turn else next_in_play(self.components, mover, -1))

    def from_invariants(self) -> Iterator[Says]:
        """Guesses each part of each invariant, whichever moves it is for."""
        for invariant in self.program.invariants:
            if self.is_in_turn or not looks_back(invariant):
                for test in (each for each in invariant.check.body if isinstance(each, code.If)):
                    for part in _conjuncts(test.condition):
                        yield from self.about_players(invariant.check.parameters[0], part)

    def from_ends(self) -> Iterator[Says]:
        """Guesses that no `end` holds."""
        if self.is_in_turn:
            return
        judge = self.judged.procedure
        for test in (each for each in judge.body if isinstance(each, code.If)):
            yield from self.about_players(judge.parameters[0], build.negate(test.condition))


def _conjuncts(condition: Expr) -> Iterator[Expr]:
    pending = [condition]
    while pending:
        part = pending.pop()
        if isinstance(part, code.Select) and build.is_const(part.otherwise, 0):
            pending += [part.then, part.condition]
        else:
            yield part
