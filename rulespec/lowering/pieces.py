"""What effects do to the masks and arrays that describe pieces."""

from collections.abc import Iterator
from functools import cached_property

from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.statements import exclude, for_each, held, include, procedure, store, when
from rulespec.program import code
from rulespec.program.code import Expr, Statement, Var
from rulespec.program.components import FACE_DOWN, FILLED, Components, Kind
from rulespec.program.operations import Op


class Pieces:
    """Arguments are locals or constants: they are read again after the state has begun to change."""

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
        yield from self._give(cells, owner)
        yield from for_each(cells, lambda c: [store(kind.attributes[name].slot, v, c) for name, v in values.items()])

    def carry(self, origin: Expr, target: Expr) -> Iterator[Statement]:
        vacated = Var("vacated")
        yield code.Assign(vacated, build.difference(build.bit(target), build.bit(origin)))
        yield from self.remove(vacated)
        yield self.swap(origin, target)

    def swap(self, one: Expr, other: Expr) -> Statement:
        return code.Do(self._swap, (one, other))

    def convert(self, cells: Expr, owner: Expr) -> Iterator[Statement]:
        neutral = build.union(*(load(kind.slot) for kind in self.components.kinds.values() if kind.neutral))
        taken = Var("taken")
        yield code.Assign(taken, build.difference(build.intersection(cells, load(FILLED)), neutral))
        yield from (exclude(slot, taken) for slot in self.owners)
        yield from self._give(taken, owner)

    def hide(self, cells: Expr) -> Iterator[Statement]:
        yield include(FACE_DOWN, build.intersection(cells, load(FILLED)))

    def reveal(self, cells: Expr) -> Iterator[Statement]:
        pools = self.components.pools
        if pools is not None:
            yield from (exclude(slot, cells) for slot in (FACE_DOWN, *self.unseen))
            yield from for_each(cells, lambda cell: [store(pools, 0, cell)])

    def show(self, cells: Expr, player: Expr) -> Iterator[Statement]:
        if self.unseen:
            yield exclude(self.unseen[0], cells, player)

    def shuffle(self, cells: Expr, span: Span) -> list[Statement]:
        block: list[Statement] = []
        filled = held(build.intersection(cells, load(FILLED)), block)
        order, size = held(build.members(filled), block), held(build.count(filled), block)
        done, index, other = Var("done"), Var("index"), Var("other")
        one_round = (
            code.Assign(index, build.apply(Op.SUBTRACT, size, done)),
            code.Draw(other, build.add(index, 1)),
            self.swap(build.item(order, index), build.item(order, other)),
        )
        block.append(code.Loop(done, build.apply(Op.COUNTING, 1, build.add(size, -1)), one_round))
        if self.components.pools is not None:
            hidden = held(build.intersection(filled, load(FACE_DOWN)), block)
            block += [include(slot, hidden) for slot in self.unseen]
            block += self._pool(hidden, self.components.pools, span)
        return block

    def _pool(self, hidden: Expr, pools: int, span: Span) -> list[Statement]:
        def pools_of(cells: Expr) -> Expr:
            return build.union_over(build.members(cells), lambda cell: build.bit(load(pools, cell)), span)

        block: list[Statement] = []
        merged = held(build.difference(pools_of(hidden), 1), block)
        others = build.difference(pools_of(build.difference(load(FACE_DOWN), hidden)), merged)
        unused = build.difference(build.apply(Op.SPAN, 1, self.components.cell_count), others)
        pool = held(build.apply(Op.LOWEST, unused), block)

        def join(cell: Expr) -> code.Block:
            joins = build.either(build.has(hidden, cell), build.has(merged, load(pools, cell)))
            return when(joins, [store(pools, pool, cell)])

        return [*block, *for_each(load(FACE_DOWN), join)]

    def _give(self, cells: Expr, owner: Expr) -> code.Block:
        return when(build.is_nothing(owner), (), [include(self.components.owners, cells, owner)])

    @cached_property
    def _clear(self) -> code.Procedure:
        cells = Var("cells")
        arrays = self.components.piece_arrays
        zeroed = for_each(build.intersection(cells, load(FILLED)), lambda cell: [store(a, 0, cell) for a in arrays])
        return procedure("clear", [cells], [*zeroed, *(exclude(slot, cells) for slot in self.components.piece_masks)])

    @cached_property
    def _swap(self) -> code.Procedure:
        one, other = Var("one"), Var("other")
        block: list[Statement] = []
        pair = held(build.union(build.bit(one), build.bit(other)), block)
        for slot in self.components.piece_masks:
            present = held(build.intersection(load(slot), pair), block)
            differ = build.both(build.some(present), build.negate(build.equal(present, pair)))
            block += when(differ, [store(slot, build.difference(build.union(load(slot), pair), present))])
        for array in self.components.piece_arrays:
            entry = held(load(array, one), block)
            block += [store(array, load(array, other), one), store(array, entry, other)]
        return procedure("swap", [one, other], block)
