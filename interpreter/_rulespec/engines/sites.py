"""Defines what a learner reads off a state: one whole number for each *site*. Either engine works it out, on a state
from which the viewer's secrets have been blanked.

The first sites are the cells. With two players and the kinds `man` and `king`, a cell reads:

    empty 0    the viewer's man 1    the other's man 2    the viewer's king 3    the other's king 4

All else that can be said of a cell, such as an attribute or that its piece has no owner, adds a large number of its
own; what is left below OUTLINES is its *outline*. The other sites are the count of pieces face up on the board, the
viewer's seat, who is asked, the move under way, each player's count of pieces, and the vars. Players are counted on
from the viewer. Stored weights depend on all of this, so it must not change.
"""

import zlib
from collections.abc import Iterator
from itertools import islice

from _rulespec.engines.planes import CELL, VIEWER
from _rulespec.engines.reaches import floods
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.stacks import pile_of
from rulespec.program import types
from rulespec.program.code import Expr
from rulespec.program.game import Program
from rulespec.program.operations import Op
from rulespec.program.slots import ASKED, CURRENT_MOVE, FACE_DOWN, FILLED

MOST_VALUES = 64
NO_OWNER, IS_FACE_DOWN, OUTLINES = 1024, 2048, 4096
LARGEST_VALUE = (1 << 20) - 1


def _large(name: str) -> int:
    return (zlib.crc32(name.encode()) >> 16 | 1) * OUTLINES


def _cut(value: Expr) -> Expr:
    return build.apply(Op.INTERSECTION, value, LARGEST_VALUE)


class Sites:
    """One game's sites. `content` is the reading of CELL, and `values` are those of the sites after the `cells`.

    Where it `is_plain`, a cell's reading changes only with its bit in one of the `masks`. `room` counts the empty cells
    that touch the group on CELL, joined as the rules' `floods` are.
    """

    def __init__(self, program: Program) -> None:
        self._parts = parts = program.components
        self._variables, count = program.schema().variables, len(parts.players)
        self._seats = [build.lookup(((seat + on) % count for seat in range(count)), VIEWER) for on in range(count)]
        self.cells = parts.stacks.first if parts.stacks else parts.cell_count
        marks, numbers = [*self._marks()], [*self._numbers()]
        self.masks, self.is_plain = [mask for mask, _ in marks], not numbers
        self.content: Expr = build.ZERO
        for term in (*(build.select(build.has(mask, CELL), amount, 0) for mask, amount in marks), *numbers):
            self.content = build.add(self.content, term)
        self.floods = floods(program)
        self.room = self._room(self.floods)
        named = dict(islice(self._values(), MOST_VALUES))
        self.names, self.values, self.count = [*named], [*named.values()], self.cells + len(named)

    def _room(self, pattern: int) -> Expr:
        parts, owners = self._parts, [load(slot) for slot in self._parts.per_player(self._parts.owners)]
        if not pattern:
            return build.ZERO
        like = build.union(*(build.select(build.has(mask, CELL), mask, 0) for mask in owners))
        group = build.apply(Op.FLOOD, pattern, build.bit(CELL), like, grid=parts.grid)
        return build.count(build.difference(build.apply(Op.SPREAD, pattern, group, grid=parts.grid), load(FILLED)))

    def _marks(self) -> Iterator[tuple[Expr, int]]:
        parts = self._parts
        owners = [load(parts.owners, seat) for seat in self._seats]
        yield from ((mask, 1 + on) for on, mask in enumerate(owners))
        yield build.difference(load(FILLED), build.union(*owners)), NO_OWNER
        yield from ((load(kind.slot), at * len(owners)) for at, kind in enumerate(parts.kinds_in_order) if at)
        if parts.pools is not None:
            yield load(FACE_DOWN), IS_FACE_DOWN
        for field in (field for field in self._variables if field.type == types.CELLS and not field.keys):
            for on, seat in enumerate(self._seats if field.per_player else [build.ZERO]):
                yield load(field.slots.start, seat), _large(f"{field.name} {on}")

    def _numbers(self) -> Iterator[Expr]:
        for name, field in self._parts.attributes.items():
            yield build.apply(Op.MULTIPLY, _cut(load(field.slot, CELL)), _large(name))
        if stacks := self._parts.stacks:
            covered = build.count(build.intersection(pile_of(stacks, CELL), stacks.slots))
            yield build.select(build.has(load(stacks.tall), CELL), build.apply(Op.MULTIPLY, covered, _large("tall")), 0)

    def _values(self) -> Iterator[tuple[str, Expr]]:
        parts, count = self._parts, len(self._seats)

        def counted_on(player: Expr) -> Expr:
            after = build.apply(Op.REMAINDER, build.apply(Op.SUBTRACT, build.add(player, count), VIEWER), count)
            return build.select(build.less(player, 0), count, after)

        yield "stage", build.count(build.intersection(build.difference(load(FILLED), load(FACE_DOWN)), parts.places))
        yield from {"seat": VIEWER, "asked": counted_on(load(ASKED)), "move": build.add(load(CURRENT_MOVE), 1)}.items()
        for on, seat in enumerate(self._seats if parts.kinds else ()):
            yield f"pieces {on}", build.count(load(parts.owners, seat))
        for field in sorted(self._variables, key=lambda field: len(field.slots)):
            each = len(field.slots_of(0))
            for on, seat in enumerate(self._seats if field.per_player else [build.ZERO]):
                for key in range(each if field.type != types.CELLS else 0):
                    value = load(field.slots.start, build.add(build.apply(Op.MULTIPLY, seat, each), key))
                    yield f"{field.name} {on} {key}", counted_on(value) if field.type == types.PLAYER else _cut(value)
