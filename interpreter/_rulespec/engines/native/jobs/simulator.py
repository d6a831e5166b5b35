"""Exports what a `Simulator` offers to kernels, under the same names, and `describe(slot, step)`.

With the start of tic-tac-toe in slot 0:

    list_steps(0, 0)        gives 9, and puts nine numbers in `steps`
    play(1, 0, steps[4])    leaves the next state in slot 1, and gives 1: the second seat is asked
    play_out(1, 400)        plays slot 1 to its end, for `outcome(1)` to judge

Each public method of `_Primitives` writes the entry point of its name.
"""

import inspect
from collections.abc import Callable

import attrs

from _rulespec.engines.native import workspace
from _rulespec.engines.native.emit import arithmetic, censoring, masks
from _rulespec.engines.native.emit.expressions import integer
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.sites import covered_sites, read_sites
from _rulespec.engines.native.jobs.gists import GistPlan
from _rulespec.engines.native.jobs.numbered_steps import NumberedPlan
from _rulespec.engines.native.jobs.trailed_play import TrailedPlay
from _rulespec.engines.native.llvm.builder import POINTER, Pointer
from _rulespec.engines.native.llvm.integers import (
    WORD_BITS,
    Int,
    Register,
    bits_for,
    equal,
    is_index,
    less,
    negation,
    resized,
    select,
    truth,
    union,
    without,
)
from _rulespec.engines.native.workspace import CHANCE, SLOTS
from _rulespec.engines.planes import CELL
from _rulespec.engines.simulator import DREW, LARGEST_WORTH, OVER, SLOT_COUNT, WON
from rulespec import limits
from rulespec.program import chance, code
from rulespec.program.slots import ASKED, DRAWN, GENERATOR, POSITIONS, TURNS, WINNERS


def write(job: Job) -> None:
    export(job, lambda: _Primitives(job))


def export(job: Job, make_primitives: Callable[[], object]) -> None:
    job.is_exact = True
    job.buffer(SLOTS - workspace.BUFFERS + SLOT_COUNT * job.layout.words)
    primitives = make_primitives()
    for name, method in inspect.getmembers(primitives, inspect.ismethod):
        if not name.startswith("_"):
            job.export(name, len(inspect.signature(method).parameters) - 1, method)


def in_slot(frame: Frame, slot: Int) -> Frame:
    frame.function.stop_unless(is_index(slot, SLOT_COUNT))
    return frame.at(frame.space + (slot * frame.job.layout.words + SLOTS))


def asked_in(frame: Frame) -> Int:
    return select(less(frame[ASKED], 0), OVER, frame[ASKED])


def _scrambled(word: Int, salt: Int) -> Int:
    product = resized(word ^ salt, 2 * WORD_BITS) * chance.INCREMENT
    return resized(product, WORD_BITS) ^ resized(product >> WORD_BITS, WORD_BITS)


def digest(state: Frame) -> Int:
    layout, function = state.job.layout, state.function
    words = range(layout.scalar_words)
    total = function.mutable(sum(_scrambled(state.scalars[word], chance.mixed(word + 1)) for word in words))
    with function.counting(0, layout.array_words) as word, function.when(state.arrays[word]):
        total.add(arithmetic.mixed(state.arrays[word] + word * chance.INCREMENT))
    return total.value


def history(state: Frame) -> Int:
    total = state.function.mutable()
    with state.function.counting(0, state[POSITIONS]) as index:
        total.add(state.space[index + workspace.POSITIONS])
    return total.value & limits.LARGEST_NUMBER


class Basics:
    """The primitives that a probe has too."""

    def __init__(self, job: Job, plan: NumberedPlan) -> None:
        self._job, self._plan, self._parts = job, plan, job.program.components
        self._schema = job.program.schema()

    def copy(self, frame: Frame, to: Register, source: Register) -> None:
        with frame.function.when(negation(equal(to, source))):
            in_slot(frame, to).become(in_slot(frame, source))

    def list_steps(self, frame: Frame, slot: Register, at: Register) -> Int:
        end = frame.function.mutable(at)
        self._plan.list_steps(in_slot(frame, slot).with_own_scalars(), end)
        return end.value - at

    def play(self, frame: Frame, to: Register, source: Register, step: Register) -> Int:
        before, after = in_slot(frame, source), in_slot(frame, to)
        with frame.function.when(negation(equal(to, source))):
            after.arrays.copy_from(before.arrays, self._job.layout.array_words)
        state = attrs.evolve(before.with_own_scalars(), arrays=after.arrays)
        self._plan.play(state, step)
        after.become(state)
        return asked_in(state)

    def describe(self, frame: Frame, slot: Register, step: Register) -> None:
        self._plan.describe(in_slot(frame, slot), step)

    def below(self, frame: Frame, count: Int) -> Int:
        return arithmetic.below(arithmetic.draw(frame.space + CHANCE), count)

    def is_stopped(self, frame: Frame) -> Int:
        return frame.is_told_to_stop()


class _Primitives(Basics):
    def __init__(self, job: Job) -> None:
        self._gists, self._sites = GistPlan(job), covered_sites(job)
        super().__init__(job, self._gists)

    def list_steps(self, frame: Frame, slot: Register, at: Register) -> Int:
        return self._listed(frame, slot, at, True)

    def list_offers(self, frame: Frame, slot: Register, at: Register) -> Int:
        # Only a trial looks ahead through a planned move.
        return self._listed(frame, slot, at, any(node.is_planned for node in self._job.nodes))

    def _listed(self, frame: Frame, slot: Register, at: Register, tries: bool) -> Int:
        def write(state: Frame, start: Register, is_trying: Register) -> None:
            end = state.function.mutable(start)
            self._plan.list_steps(state.with_own_scalars(), end, is_trying)
            state.function.give(end.value - start)

        return in_slot(frame, slot).call(self._job.function("list numbers", [64, 64], write, inline=False), at, tries)

    def gist(self, frame: Frame, slot: Register, step: Register) -> Int:
        return self._gists.gist(in_slot(frame, slot), step)

    def read(self, frame: Frame, slot: Register, seat: Register) -> Int:
        return read_sites(in_slot(frame, slot), self._sites, seat)

    def room(self, frame: Frame, slot: Register, cell: Register) -> Int:
        frame.function.stop_unless(is_index(cell, self._sites.cells))
        frame.refuel()
        return integer(in_slot(frame, slot).binding({CELL: cell}), self._sites.room)

    def asked(self, frame: Frame, slot: Register) -> Int:
        return asked_in(in_slot(frame, slot))

    def turns(self, frame: Frame, slot: Register) -> Int:
        return in_slot(frame, slot)[TURNS]

    def play_out(self, frame: Frame, slot: Register, turns: Register) -> Int:
        stored, random_play = in_slot(frame, slot), TrailedPlay(self._plan, frame.function)
        state = stored.with_own_scalars()
        random_play.generator.set(arithmetic.draw(frame.space + CHANCE))
        steps = random_play.play(state, state[TURNS] + turns)
        stored.become(state)
        return steps

    def outcome(self, frame: Frame, slot: Register) -> Int:
        state = in_slot(frame, slot)
        seats = range(len(self._parts.players))
        return union(select(state[DRAWN] >> n & 1, DREW, (state[WINNERS] >> n & 1) * WON) << 2 * n for n in seats)

    def hint(self, frame: Frame, slot: Register, seat: Register) -> Int:
        return self._worth(in_slot(frame, slot), self._job.program.hint, seat)

    def score(self, frame: Frame, slot: Register, seat: Register) -> Int:
        return self._worth(in_slot(frame, slot), next(iter(self._job.program.score), None), seat)

    def pieces(self, frame: Frame, slot: Register, seat: Register) -> Int:
        frame.function.stop_unless(is_index(seat, len(self._parts.players)))
        return masks.count(in_slot(frame, slot).read(self._parts.owners, seat))

    def _worth(self, state: Frame, formula: code.Function | None, seat: Register) -> Int:
        if formula is None:
            return 0

        def work_out(inner: Frame, result: Pointer, player: Register) -> None:
            result[0] = integer(inner.binding({formula.parameters[0]: player}), formula.body)

        worth = state.function.mutable()
        state.refuel()
        state.function.stop_unless(is_index(seat, len(self._parts.players)))
        state.call(self._job.function(("worth", formula), [POINTER, 64], work_out), worth.place, seat, passing_on=False)
        at_most = select(less(LARGEST_WORTH, worth.value), LARGEST_WORTH, worth.value)
        return select(less(at_most, -LARGEST_WORTH), -LARGEST_WORTH, at_most)

    def key(self, frame: Frame, slot: Register) -> Int:
        with in_slot(frame, slot).copied() as seen:
            for counter in dict.fromkeys([GENERATOR, POSITIONS, *self._schema.idle]):
                seen[counter] = 0
            seen.forget(self._job.program.graph.slots if self._job.program.has_private_facts else ())
            censoring.blank(seen, seen[ASKED])
            total = digest(seen)
        return arithmetic.mixed(total) >> 1

    def history(self, frame: Frame, slot: Register) -> Int:
        return history(in_slot(frame, slot))

    def reseed(self, frame: Frame, seed: Register) -> None:
        frame.space[CHANCE] = arithmetic.mixed(seed)

    def imagine(self, frame: Frame, slot: Register, seat: Register) -> None:
        state, function, parts = in_slot(frame, slot), frame.function, self._parts
        state[GENERATOR] = arithmetic.draw(frame.space + CHANCE)
        if parts.unseen is None:
            return
        function.give_if(less(seat, 0), 0)
        bits, pools = bits_for((1 << parts.cell_count) - 1), parts.pools or 0
        undealt, dealt = function.mutable(state.read(parts.unseen, seat), bits), function.mutable()
        with frame.borrowed(parts.cell_count) as in_pool, function.loop() as loop:
            loop.leave_unless(undealt.value)
            pool = state.read(pools, masks.first(undealt.value))
            dealt.set(0)

            def deal(cell: Int) -> None:
                with function.when(equal(state.read(pools, cell), pool)):
                    in_pool[dealt.value] = cell
                    dealt.add(1)
                    self._swap(state, cell, in_pool[self.below(frame, dealt.value)], bits)
                    undealt.set(without(undealt.value, masks.bit(cell, bits)))

            masks.each(state.function, undealt.value, deal)

    def _swap(self, state: Frame, one: Int, other: Int, bits: int) -> None:
        both = masks.bit(one, bits) ^ masks.bit(other, bits)
        for slot in self._schema.secret_masks:
            mask = state.read(slot)
            differ = truth(mask & both) & negation(equal(mask & both, both))
            state.write(slot, 0, mask ^ select(differ, both, 0))
        for array in self._schema.secret_arrays:
            first, second = state.read(array, one), state.read(array, other)
            state.write(array, one, second)
            state.write(array, other, first)
