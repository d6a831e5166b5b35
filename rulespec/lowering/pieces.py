"""What effects do to the masks and arrays that describe pieces."""

from collections.abc import Iterator
from functools import cached_property

from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.statements import exclude, for_each, held, include, procedure, store, when
from rulespec.lowering.values import Value, convert
from rulespec.program import code
from rulespec.program.code import Expr, Statement, Var
from rulespec.program.components import Components, Kind, Zone
from rulespec.program.operations import Op
from rulespec.program.schema import Schema
from rulespec.program.slots import FACE_DOWN, FILLED
from rulespec.program.types import CELLS, ZONE


def parts_of(components: Components, zone: Zone) -> list[int]:
    """Gives the slots of each player's part of a zone, or of the whole if it is shared."""
    seats = range(len(components.players) if zone.per_player else 1)
    return [((1 << zone.size) - 1) << zone.first + seat * zone.size for seat in seats]


def first_empty(target: Value, span: Span) -> Expr:
    """Finds the first empty cell of a set or a zone, and fails at run time if there is none."""
    slots = build.item(target.code, 0) if target.type == ZONE else convert(target, CELLS)
    full = build.fail(span, f"`{target.span.text}` " + ("is full" if target.type == ZONE else "has no empty cell"))
    free = build.difference(slots, load(FILLED))
    return build.share(free, lambda it: build.select(build.some(it), build.apply(Op.LOWEST, it), full))


def pooled(hidden: Expr, pools: int, cell_count: int, span: Span) -> list[Statement]:
    """Makes one pool of those face-down pieces and of the pools that they are in, under the lowest free number."""

    def pools_of(cells: Expr) -> Expr:
        return build.union_over(build.members(cells), lambda cell: build.bit(load(pools, cell)), span)

    block: list[Statement] = []
    merged = held(build.difference(pools_of(hidden), 1), block)
    others = build.difference(pools_of(build.difference(load(FACE_DOWN), hidden)), merged)
    pool = held(build.apply(Op.LOWEST, build.difference(build.apply(Op.SPAN, 1, cell_count), others)), block)

    def join(cell: Expr) -> code.Block:
        joins = build.either(build.has(hidden, cell), build.has(merged, load(pools, cell)))
        return when(joins, [store(pools, pool, cell)])

    return [*block, *for_each(load(FACE_DOWN), join)]


class Pieces:
    """Adds, removes and swaps whole pieces.

    Arguments are locals or constants: they are read again after the state has begun to change.
    """

    def __init__(self, components: Components) -> None:
        self.components = components
        self.owners = components.per_player(components.owners)
        self.unseen = components.per_player(components.unseen)

    def remove(self, cells: Expr) -> Iterator[Statement]:
        yield from when(build.some(build.intersection(load(FILLED), cells)), [code.Do(self._clear, (cells,))])

    def place(self, kind: Kind, owner: Expr, values: dict[str, Expr], cells: Expr) -> Iterator[Statement]:
        yield from self.remove(cells)
        yield include(FILLED, cells)
        yield include(kind.slot, cells)
        yield from self.give(cells, owner)
        yield from for_each(cells, lambda c: [store(kind.attributes[name].slot, v, c) for name, v in values.items()])

    def swap(self, one: Expr, other: Expr) -> Statement:
        return code.Do(self._swap, (one, other))

    def give(self, cells: Expr, owner: Expr) -> code.Block:
        return when(build.is_nothing(owner), (), [include(self.components.owners, cells, owner)])

    @cached_property
    def _schema(self) -> Schema:
        return Schema(self.components)

    @cached_property
    def _clear(self) -> code.Procedure:
        cells = Var("cells")
        arrays = self._schema.piece_arrays
        zeroed = for_each(build.intersection(cells, load(FILLED)), lambda cell: [store(a, 0, cell) for a in arrays])
        return procedure("clear", [cells], [*zeroed, *(exclude(slot, cells) for slot in self._schema.piece_masks)])

    @cached_property
    def _swap(self) -> code.Procedure:
        one, other = Var("one"), Var("other")
        block: list[Statement] = []
        pair = held(build.union(build.bit(one), build.bit(other)), block)
        for slot in self._schema.piece_masks:
            present = held(build.intersection(load(slot), pair), block)
            differ = build.both(build.some(present), build.negate(build.equal(present, pair)))
            block += when(differ, [store(slot, build.difference(build.union(load(slot), pair), present))])
        for array in self._schema.piece_arrays:
            entry = held(load(array, one), block)
            block += [store(array, load(array, other), one), store(array, entry, other)]
        return procedure("swap", [one, other], block)
