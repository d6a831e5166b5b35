"""Exports what a `Probe` offers to kernels: a simulator that checks each step, and takes readings.

    start(0, seed)          sets a game up in slot 0
    play(1, 0, steps[4])    plays a step, as a simulator does

After either, the workspace's readings hold a bit for each invariant that broke, the digests by which two games are
compared, each gauge, and how often each event came about.
"""

from _rulespec.engines.native.emit import advance, arithmetic, geometry, masks, repetitions
from _rulespec.engines.native.emit.expressions import integer
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import Value, as_int
from _rulespec.engines.native.gauges import ME
from _rulespec.engines.native.jobs import simulator
from _rulespec.engines.native.jobs.numbered_steps import NumberedPlan
from _rulespec.engines.native.jobs.simulator import asked_in, in_slot
from _rulespec.engines.native.llvm.builder import POINTER, Pointer
from _rulespec.engines.native.llvm.integers import (
    Int,
    Register,
    bits_for,
    equal,
    less,
    negation,
    resized,
    select,
    truth,
    union,
    without,
)
from _rulespec.engines.native.probe import BROKEN, DIGESTS, GAUGES, LAST_BIT, ROUNDS, SCORES, Compared, Instruments
from _rulespec.engines.native.workspace import READINGS, TURN_STARTS
from rulespec.program import code
from rulespec.program.offsets import ALL_DIRECTIONS
from rulespec.program.slots import ASKED, CURRENT_MOVE, ENDING, POSITIONS

FARTHEST = 6


def write(job: Job, compared: Compared | None) -> None:
    simulator.export(job, lambda: _Primitives(job, compared))


class _Primitives(simulator.Basics):
    def __init__(self, job: Job, compared: Compared | None) -> None:
        self._instruments, self._compared = Instruments(job.layout, compared is None), compared or ()
        super().__init__(job, NumberedPlan(job))
        self._first_event = READINGS + GAUGES + len(self._instruments.gauges)
        job.counters = {event: word for word, event in enumerate(self._instruments.events, self._first_event)}
        job.turn_start, job.hear, job.meter = job.buffer(job.layout.words), self._hear, READINGS + ROUNDS

    def start(self, frame: Frame, slot: Register, seed: Register) -> Int:
        job, state = self._job, in_slot(frame, slot)
        self._reset(state)
        advance.set_up(state, seed)
        frame.at(frame.space + (job.turn_start or 0)).become(state)
        frame.space[slot + TURN_STARTS] = slot
        state.call(job.function("read", [64], self._read, inline=False), 0)
        return asked_in(state)

    def play(self, frame: Frame, to: Register, source: Register, step: Register) -> Int:
        before = in_slot(frame, source)
        began = select(less(before[CURRENT_MOVE], 0), source, frame.space[source + TURN_STARTS])
        frame.space[to + TURN_STARTS] = began
        frame.at(frame.space + (self._job.turn_start or 0)).become(in_slot(frame, began))
        self._reset(frame)
        asked, me = super().play(frame, to, source, step), before[ASKED]
        in_slot(frame, to).call(self._job.function("read", [64], self._read, inline=False), me)
        return asked

    def _reset(self, frame: Frame) -> None:
        frame.space[READINGS + BROKEN] = 0
        (frame.space + self._first_event).clear(len(self._job.counters))

    def _hear(self, frame: Frame, event: code.Emit, values: tuple[Value, ...]) -> None:
        if event.keyword == "turn":
            frame.call(self._job.function("turn", [64, 64], self._end_turn, inline=False), *map(as_int, values))

    def _end_turn(self, frame: Frame, move: Register, seat: Register) -> None:
        for index, each in enumerate(self._job.program.moves):
            frame.count(each.name, equal(move, index))
        for index, invariant in enumerate(self._instruments.invariants):
            if invariant.moves:
                with frame.function.when(union(equal(move, each) for each in invariant.moves)):
                    self._check(frame, index, seat)

    def _check(self, frame: Frame, index: int, seat: Int) -> None:
        invariant = self._instruments.invariants[index]
        [me], word = invariant.condition.parameters, READINGS + BROKEN
        with frame.with_own_fuel():
            is_broken = negation(integer(frame.binding({me: seat}), invariant.condition.body))
            frame.space[word] = frame.space[word] | select(is_broken, 1 << min(index, LAST_BIT), 0)
            sides = invariant.cases if invariant.cases[1:] else ()
            held = [truth(self._guarded(frame, case.body, me, seat)) for case in sides] or [negation(is_broken)]
        for number, holds in enumerate(held):
            frame.count((index, number), select(equal(sum(held), 1), holds, 0))

    def _guarded(self, frame: Frame, expression: code.Expr, me: code.Var, seat: Int) -> Int:
        """Works out what the rules might have kept from being worked out. It is 0 where it fails."""

        def work_out(inner: Frame, result: Pointer, player: Register) -> None:
            result[0] = integer(inner.binding({me: player}), expression)

        found = frame.function.mutable()
        frame.call(self._job.function(expression, [POINTER, 64], work_out), found.place, seat, passing_on=False)
        return found.value

    def _read(self, state: Frame, me: Register) -> None:
        program, function = self._job.program, state.function
        state.space[READINGS + SCORES] = 0
        with function.when(less(state[ASKED], 0)):
            for end in range(len(program.ends)):
                state.count(end, equal(state[ENDING], end))
            with function.counting(0, len(program.components.players)) as seat:
                for term in program.score:
                    state.refuel()
                    worth = integer(state.binding({term.parameters[0]: seat}), term.body)
                    if term is program.score[0]:
                        state.space[READINGS + SCORES] = arithmetic.mixed(state.space[READINGS + SCORES] + worth)
                for index, invariant in enumerate(self._instruments.invariants):
                    if invariant.at_end:
                        self._check(state, index, seat)
        for word, slots in enumerate(self._compared, READINGS + DIGESTS):
            state.space[word] = repetitions.digest_of(map(state.read, slots))
        state.refuel()
        for word, gauge in enumerate(self._instruments.gauges, READINGS + GAUGES):
            state.space[word] = self._guarded(state, gauge.reading, ME, me)

    def key(self, frame: Frame, slot: Register, with_past: Register) -> Int:
        state = in_slot(frame, slot)
        with state.copied() as seen:
            for counter in dict.fromkeys([POSITIONS, *self._schema.idle]):
                seen[counter] = 0
            total = frame.function.mutable(simulator.digest(seen))
        with frame.function.when(with_past):
            total.add(simulator.history(state))
            with frame.function.when(negation(less(state[CURRENT_MOVE], 0))):
                total.add(arithmetic.mixed(simulator.digest(in_slot(frame, frame.space[slot + TURN_STARTS]))))
        return arithmetic.mixed(total.value) >> 1

    def lacks(self, frame: Frame, slot: Register, other: Register, sorts: Register) -> Int:
        parts, total = self._job.program.components, frame.function.mutable()
        bits = bits_for((1 << parts.cell_count) - 1)

        def write(inner: Frame, have: Register, wanted: Register) -> None:
            function, near, apart = inner.function, inner.function.mutable(have, bits), inner.function.mutable()
            with function.counting(0, FARTHEST if parts.grid.size else 1):
                missing = without(wanted, near.value)
                function.give_if(negation(missing), apart.value)
                apart.add(masks.count(missing))
                if parts.grid.size:
                    near.set(near.value | geometry.spread(function, parts.grid, ALL_DIRECTIONS, near.value, 8))
            function.give(apart.value)

        for sort, pieces in enumerate(self._instruments.pieces):
            with frame.function.when(sorts >> sort % 60 & 1):
                both = (resized(integer(in_slot(frame, each), pieces), bits) for each in (slot, other))
                total.add(frame.call(self._job.function("lacks of a sort", [bits, bits], write, inline=False), *both))
        return total.value
