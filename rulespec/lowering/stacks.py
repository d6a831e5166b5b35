"""Finds, covers and uncovers the pieces of stacks. `Stacks` says how a state keeps them.

With three pieces on b1 and two on d1, the tops lie on those cells, and the rest in the first three slots:

    slot      1    2    3
    piece     b1's b1's d1's
    bottoms        x    x          tall: b1, d1

To cover b1's top, every slot from 1 moves up by one, and the top goes to slot 1. So equal stacks are equal states.
"""

from collections.abc import Callable
from functools import cached_property

from rulespec.diagnostics import Span
from rulespec.lowering import expressions as build
from rulespec.lowering.expressions import load
from rulespec.lowering.statements import ensure, exclude, for_each, handling, held, include, procedure, store, when
from rulespec.program import code
from rulespec.program.code import Expr, Statement, Var
from rulespec.program.components import Components, Stacks
from rulespec.program.operations import Op
from rulespec.program.slots import FILLED


def loop_guard(stacks: Stacks, piece: Expr, span: Span) -> tuple[list[Statement], code.Block]:
    """Gives what goes before a loop over cells, and what stops a round whose covered piece may have changed slots."""
    before = list[Statement]()
    tall, bottoms = (build.equal(held(load(slot), before), load(slot)) for slot in (stacks.tall, stacks.bottoms))
    is_sound = build.either(build.negate(build.has(stacks.slots, piece)), build.both(tall, bottoms))
    message = "this loop changes the stacks while it walks through them: move or remove all the pieces in one statement"
    return before, ensure(is_sound, build.fail(span, message))


def _tops(stacks: Stacks) -> Expr:
    """Gives the first slot of each stack's covered pieces, and the one after the last."""
    return build.union(build.shift(load(stacks.bottoms), 1), 1 << stacks.first)


def _before(mask: Expr, cell: Expr) -> Expr:
    return build.count(build.intersection(mask, build.below(cell)))


def _slot_under(stacks: Stacks, cell: Expr) -> Expr:
    """Finds where the piece beneath a cell's top lies, or would."""
    return build.item(build.members(_tops(stacks)), _before(load(stacks.tall), cell))


def _down_from(stacks: Stacks, slot: Expr) -> Expr:
    bottom = build.apply(Op.LOWEST, build.difference(load(stacks.bottoms), build.below(slot)))
    return build.apply(Op.SPAN, slot, bottom)


def _cell_over(stacks: Stacks, slot: Expr) -> Expr:
    return build.item(build.members(load(stacks.tall)), _before(load(stacks.bottoms), slot))


def base_of(stacks: Stacks, piece: Expr) -> Expr:
    """Finds the cell in whose stack a piece lies. One that is not covered lies on its own cell."""
    is_covered = build.has(build.intersection(load(FILLED), stacks.slots), piece)
    return build.select(is_covered, _cell_over(stacks, piece), piece)


def pile_of(stacks: Stacks, piece: Expr) -> Expr:
    """Gives the piece on a cell, if there is one, and all that lie beneath it."""
    own = build.intersection(build.bit(piece), load(FILLED))
    under = build.share(_slot_under(stacks, piece), lambda slot: _down_from(stacks, slot))
    is_covered = build.some(build.intersection(own, stacks.slots))
    alone = build.select(is_covered, _down_from(stacks, piece), own)
    return build.select(build.has(load(stacks.tall), piece), build.union(own, under), alone)


class Stacking:
    """Builds the procedures that change stacks. `masks` and `arrays` are all that travels with a piece."""

    def __init__(
        self, components: Components, masks: list[int], arrays: list[int], swap: Callable[[Expr, Expr], Statement]
    ) -> None:
        self._components, stacks = components, components.stacks
        assert stacks
        self.stacks, self._masks, self._arrays, self._swap = stacks, [*masks, stacks.bottoms], arrays, swap

    def cover(self, cell: Expr) -> code.Block:
        """Makes room for a piece on a cell of the board, by putting the one there, if any, beneath it."""
        return when(build.has(load(FILLED), cell), [code.Do(self._cover, (cell,))])

    def stay_in_bounds(self, span: Span) -> code.Block:
        """Checks that the spare slot is empty again."""
        stacks = self.stacks
        advice = "say how many there can be, as in `stacking 100 pieces`"
        too_many = build.fail(span, f"more than {stacks.most:,} pieces would be covered at once; {advice}")
        return ensure(build.negate(build.has(load(FILLED), stacks.first + stacks.most)), too_many)

    def settle(self) -> Statement:
        """Closes the gaps that pieces have left."""
        return code.Do(self._settle, ())

    def _moved(self, slot: Expr, distance: int) -> list[Statement]:
        """Moves all the pieces from that slot on, up or down by one."""
        block = [*handling(self._components, code.Handled.SHIFTED, slot, distance)]
        kept = held(build.below(slot), block)
        last = held(build.apply(Op.HIGHEST, load(self.stacks.bottoms)), block) if self._arrays else build.ZERO
        for array in self._arrays:
            step, at = Var("step"), Var("at")
            place = build.apply(Op.SUBTRACT, build.add(last, slot), step) if distance > 0 else step
            carry = code.Assign(at, place), store(array, load(array, at), build.add(at, distance))
            first = slot if distance > 0 else build.add(slot, 1)
            block.append(code.Loop(step, build.apply(Op.COUNTING, first, last), carry))
            block.append(store(array, 0, slot if distance > 0 else last))
        left_behind = kept if distance > 0 else held(build.apply(Op.SPAN, 0, slot), block)
        for mask in self._masks:
            moving = build.shift(build.difference(load(mask), left_behind), distance)
            block.append(store(mask, build.union(build.intersection(load(mask), kept), moving)))
        return block

    @cached_property
    def _cover(self) -> code.Procedure:
        cell, stacks, block = Var("cell"), self.stacks, list[Statement]()
        slot = held(_slot_under(stacks, cell), block)
        block += self._moved(slot, 1)
        block += when(build.has(load(stacks.tall), cell), (), [include(stacks.bottoms, build.bit(slot))])
        return procedure("cover", [cell], [*block, include(stacks.tall, build.bit(cell)), self._swap(cell, slot)])

    @cached_property
    def _close(self) -> code.Procedure:
        slot, stacks = Var("slot"), self.stacks
        was_alone = [exclude(stacks.tall, build.bit(_cell_over(stacks, slot)))]
        leaves_one_above = [include(stacks.bottoms, build.shift(build.bit(slot), -1))]
        block: list[Statement] = []
        is_bottom = held(build.has(load(stacks.bottoms), slot), block)
        block += when(is_bottom, when(build.has(_tops(stacks), slot), was_alone, leaves_one_above))
        return procedure("close", [slot], [*block, *self._moved(slot, -1)])

    @cached_property
    def _settle(self) -> code.Procedure:
        stacks = self.stacks
        in_use = build.apply(Op.SPAN, stacks.first, build.apply(Op.HIGHEST, load(stacks.bottoms)))
        gaps = build.difference(in_use, load(FILLED))

        def uncover(cell: Var) -> list[Statement]:
            block: list[Statement] = []
            slot = held(_slot_under(stacks, cell), block)
            return [*block, self._swap(cell, slot), code.Do(self._close, (slot,))]

        closing = for_each(gaps, lambda _: [code.Do(self._close, (build.apply(Op.HIGHEST, gaps),))])
        return procedure(
            "settle", [], [*closing, *for_each(build.difference(load(stacks.tall), load(FILLED)), uncover)]
        )
