"""What effects do to the masks and arrays that describe pieces."""

from collections.abc import Iterator
from functools import cached_property

from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.stacks import Stacking
from rulespec.lowering.statements import ensure, exclude, for_each, handling, held, include, procedure, store, when
from rulespec.lowering.values import Value, convert
from rulespec.program import code
from rulespec.program.code import Expr, Handled, Statement, Var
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
        self.glimpses = [slot for first in components.glimpses.values() for slot in components.per_player(first)]

    def remove(self, cells: Expr) -> Iterator[Statement]:
        clear = [code.Do(self._clear, (cells,)), *self.settle()]
        yield from when(build.some(build.intersection(load(FILLED), cells)), clear)

    def settle(self) -> code.Block:
        return (self._stacking.settle(),) if self._stacking else ()

    def _make_room(self, cells: Expr, span: Span, is_checked: bool) -> Iterator[Statement]:
        """Empties the cells for new pieces. What was there is covered where it can be, and else leaves the game."""
        if not (stacking := self._stacking):
            yield from self.remove(cells)
            return
        beneath = build.fail(span, "a piece goes on top of a stack, and cannot take the place of a covered one")
        yield from ensure(build.equal(build.intersection(cells, stacking.stacks.slots), 0), beneath)
        places = self.components.places
        if self.components.zones:
            off_the_board = Var("off the board")
            yield code.Assign(off_the_board, build.difference(cells, build.union(places, load(stacking.stacks.lifted))))
            yield from self.remove(off_the_board)
        check = stacking.stay_in_bounds(span) if is_checked else ()
        yield from for_each(build.intersection(cells, places), lambda cell: (*stacking.cover(cell), *check))

    def carry(self, cells: Expr, target: Expr, span: Span, from_the_bottom: bool = True) -> Iterator[Statement]:
        """Moves the pieces on those cells one by one, each to the cell that `target` then gives."""
        stacks = self.components.stacks

        def one(cell: Expr) -> Iterator[Statement]:
            block: list[Statement] = []
            to = held(target, block)
            if stacks:
                block += self._make_room(held(build.bit(to), block), span, is_checked=False)
                # Covering a piece moves others from slot to slot, and the mark goes with them.
                cell = held(build.apply(Op.HIGHEST if from_the_bottom else Op.LOWEST, load(stacks.lifted)), block)
                block.append(exclude(stacks.lifted, build.bit(cell)))
            yield from (*block, self.swap(cell, to), *self.settle())
            yield from self._stacking.stay_in_bounds(span) if self._stacking else ()

        filled = build.intersection(cells, load(FILLED))
        yield from [store(stacks.lifted, filled)] if stacks else ()
        yield from for_each(filled, one)

    def step(self, cells: Expr, way: Expr) -> Iterator[Statement]:
        """Moves the pieces on those cells one step, all at once. Those that it takes off the board leave the game."""
        grid, block = self.components.grid, list[Statement]()

        def onward(step: Expr, origins: Expr) -> Expr:
            return build.apply(Op.SPREAD, step, origins, grid=grid)

        back = held(build.apply(Op.TURN, way, 2), block)
        group = held(build.intersection(build.intersection(cells, load(FILLED)), grid.cells), block)
        targets, waiting, gap, behind = held(onward(way, group), block), Var("waiting"), Var("gap"), Var("behind")
        block.append(code.Assign(waiting, onward(back, targets)))
        block += self.remove(held(build.difference(build.union(group, targets), waiting), block))
        # Each file of pieces follows the gap at its head. One that goes right round the board has none.
        heads = build.difference(onward(way, waiting), waiting)
        begin = code.Assign(gap, build.apply(Op.LOWEST, build.select(build.some(heads), heads, waiting)))
        look_back = code.Assign(behind, build.intersection(onward(back, build.bit(gap)), waiting))
        leave, follower = (
            code.Assign(waiting, build.difference(waiting, build.bit(gap))),
            build.apply(Op.LOWEST, behind),
        )
        follow = when(build.some(behind), [self.swap(gap, follower), code.Assign(gap, follower)], [begin])
        block += [begin, leave]
        block.append(code.Loop(None, build.some(waiting), (look_back, *follow, leave)))
        yield from block

    def place(self, kind: Kind, owner: Expr, values: dict[str, Expr], cells: Expr, span: Span) -> Iterator[Statement]:
        yield from self._make_room(cells, span, is_checked=True)
        yield include(FILLED, cells)
        yield include(kind.slot, cells)
        yield from self.give(cells, owner)
        yield from for_each(cells, lambda c: [store(kind.attributes[name].slot, v, c) for name, v in values.items()])
        yield from handling(self.components, Handled.PLACED, cells)

    def unknown(self, cells: Expr) -> Iterator[Statement]:
        """Leaves nobody knowing anything of the pieces there."""
        yield from (include(slot, cells) for slot in self.unseen)
        yield from (exclude(slot, cells) for slot in self.glimpses)

    def show(self, cells: Expr, player: Expr) -> Iterator[Statement]:
        if self.unseen:
            yield from (exclude(first, cells, player) for first in (self.unseen[0], *self.components.glimpses.values()))
            yield from handling(self.components, Handled.SHOWN, cells, player)

    def swap(self, one: Expr, other: Expr) -> Statement:
        return code.Do(self._swap, (one, other))

    def give(self, cells: Expr, owner: Expr) -> code.Block:
        return when(build.is_nothing(owner), (), [include(self.components.owners, cells, owner)])

    @cached_property
    def _schema(self) -> Schema:
        return Schema(self.components)

    @cached_property
    def _masks(self) -> list[int]:
        stacks = self.components.stacks
        return [*self._schema.piece_masks, *([stacks.lifted] if stacks else [])]

    @cached_property
    def _stacking(self) -> Stacking | None:
        components = self.components
        return Stacking(components, self._masks, self._schema.piece_arrays, self.swap) if components.stacks else None

    @cached_property
    def _clear(self) -> code.Procedure:
        cells = Var("cells")
        arrays = self._schema.piece_arrays
        zeroed = for_each(build.intersection(cells, load(FILLED)), lambda cell: [store(a, 0, cell) for a in arrays])
        told = handling(self.components, Handled.REMOVED, cells)
        return procedure("clear", [cells], [*told, *zeroed, *(exclude(slot, cells) for slot in self._masks)])

    @cached_property
    def _swap(self) -> code.Procedure:
        one, other = Var("one"), Var("other")
        block = [*handling(self.components, Handled.SWAPPED, one, other)]
        pair = held(build.union(build.bit(one), build.bit(other)), block)
        for slot in self._masks:
            present = held(build.intersection(load(slot), pair), block)
            differ = build.both(build.some(present), build.negate(build.equal(present, pair)))
            block += when(differ, [store(slot, build.difference(build.union(load(slot), pair), present))])
        for array in self._schema.piece_arrays:
            entry = held(load(array, one), block)
            block += [store(array, load(array, other), one), store(array, entry, other)]
        return procedure("swap", [one, other], block)
