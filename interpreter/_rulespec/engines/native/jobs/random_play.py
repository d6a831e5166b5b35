"""Plays on with uniformly random steps, listing them only where it must.

Say that bulk counting finds 3 steps of one move and 2 of another. One number is drawn from 0 to 4. If it is 4, step 1
of the second move is picked, and the other four are never made.

A step that a `require` may refuse is picked first and tried after, and if it is refused another number is drawn. That
is still uniform over the legal steps, and tries one or two instead of all. Only where `hazards` cannot show that the
others are free of errors are they all tried first.
"""

from functools import partial

from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import NUMBER
from _rulespec.engines.native.emit import advance, arithmetic, bulk_counting, move_generation, storage
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.jobs.plan import Group, Plan, Way
from _rulespec.engines.native.llvm.builder import Function, Mutable, Pointer
from _rulespec.engines.native.llvm.integers import Int, equal, less, negation, select, truth
from _rulespec.engines.native.workspace import RECORD_HEAD, RECORD_LENGTH, RECORDS_USED, TRACE_USED
from rulespec import limits
from rulespec.program.slots import ASKED, FROWNED_ON, HEEDING, MOVER, TURNS

# A step picked from a chain may yet be refused. After so many refusals, the legal ones are listed instead.
MOST_REFUSALS = 24


class RandomPlay:
    """Writes random play into one function. If `traced`, each step is added to the workspace's trace.

    Unless it is `thorough`, an error that lies only in a step that is not picked goes unseen, and `seldom` is heeded.
    """

    def __init__(self, plan: Plan, function: Function, traced: bool = False, thorough: bool = True) -> None:
        self.plan, self.job, self.function, self.traced = plan, plan.job, function, traced
        self.generator, self.thorough = function.mutable(), thorough
        # The turn that the last step was in, and how many more that turn may have.
        self.turn, self._steps_left = function.mutable(-1), function.mutable()

    def below(self, count: Int) -> Int:
        return arithmetic.below(arithmetic.draw(self.generator.place), count)

    def goes_on(self, frame: Frame, most_turns: Int) -> Int:
        """Tells whether there is to be another step, and counts it toward the most that a turn may have."""
        plan, may_go_on = self.plan, negation(less(frame[ASKED], 0)) & less(frame[TURNS], most_turns)
        if len(plan.groups) == 1 and not plan.needs_general and not self.job.program.has_play:
            return may_go_on
        left = select(equal(self.turn.value, frame[TURNS]), self._steps_left.value - 1, limits.STEPS_IN_A_TURN)
        self._steps_left.set(left)
        self.turn.set(frame[TURNS])
        return may_go_on & truth(left)

    def play(self, frame: Frame, most_turns: Int) -> Int:
        """Plays until the game is over or has had so many turns. Gives how many steps it played."""
        function, finished = self.function, self.function.fresh()
        labels, steps = {mover: function.fresh() for mover in self.plan.movers}, function.mutable()

        def go_on() -> None:
            function.jump_if(negation(self.goes_on(frame, most_turns)), finished)
            function.switch(frame[MOVER], labels)

        self.turn.set(-1)
        go_on()
        for mover, label in labels.items():
            function.begin(label)
            (self.step if self.thorough else self.advised_step)(advance.with_known_mover(frame, mover))
            steps.add(1)
            go_on()
        function.begin(finished)
        return steps.value

    def advised_step(self, frame: Frame) -> None:
        """Plays a step, and takes it back for another while a `seldom` frowns on it."""
        slot, function = self.job.program.components.playout, self.function
        if slot is None:
            self.step(frame)
            return
        tries, frame[slot] = function.mutable(limits.TRIES_FOR_ADVICE), HEEDING
        with frame.copied() as before, function.loop() as loop:
            self.step(frame)
            tries.add(-1)
            loop.leave_unless(equal(frame[slot], FROWNED_ON) & truth(tries.value))
            frame.become(before)
        frame[slot] = 0

    def step(self, frame: Frame) -> None:
        function = self.function
        whole_at, picked, general, done = function.mutable(), function.fresh(), function.fresh(), function.fresh()
        frame.refuel()

        def at(frame: Frame, index: int) -> None:
            for group in self.plan.groups[index]:
                self.try_group(frame, index, group, whole_at, picked, general, done)
            function.stop_if(True)

        self.plan.by_node(frame, at, lambda _: function.jump(general))
        function.begin(general)
        if self.plan.needs_general or not all(way.chain.exact for way in self.plan.ways):
            frame.space[RECORDS_USED] = 0
            count = move_generation.list_records(frame)
            function.stop_unless(count)
            self.play_listed(frame, self.below(count), count)
        function.jump(done)
        function.begin(picked)
        if self.plan.ways:
            frame.call(self.plan.advancer(frame.mover), whole_at.value)
        function.begin(done)

    def try_group(
        self, frame: Frame, index: int, group: Group, whole_at: Mutable, picked: str, general: str, done: str
    ) -> None:
        """Picks a step of the group and jumps away. Falls through only if the group has no step at all."""
        function = self.function
        counted = [bulk_counting.Steps(way.frame(frame), way.chain) for way in group.ways]
        for way, steps in zip(group.ways, counted, strict=True) if self.thorough else ():
            self.plan.check(frame, way, picking_from=steps)
        total: Int = sum(steps.count for steps in counted)
        if group.generated:
            frame.space[RECORDS_USED] = 0
            total += bulk_counting.list_unchained(frame, group.generated)
        with function.when(total):
            function.stop_if(less(limits.CANDIDATES, total))
            refusals = function.mutable()
            offered = total if all(way.chain.exact for way in group.ways) else -1
            with function.loop() as again:
                function.jump_if(less(MOST_REFUSALS, refusals.value), general)
                refusals.add(1)
                number = self.below(total)
                for way, steps in zip(group.ways, counted, strict=True):
                    is_last = way is group.ways[-1] and not group.generated
                    with function.when(is_last or less(number, steps.count)):
                        steps.pick(number, partial(self.take, frame, index, way, offered, again.again))
                        whole_at.set(way.chain.whole_at)
                        function.jump(picked)
                    number -= steps.count
                if group.generated:
                    self.play_listed(frame, number, offered)
                    function.jump(done)

    def take(self, frame: Frame, index: int, way: Way, offered: Int, refused: str, chosen: Frame) -> None:
        self.plan.try_out(frame, way, chosen, refused)
        way.commit(frame, chosen)
        if self.traced:
            words = way.words(index, lambda choose: chosen.local(choose.var))
            storage.store(self.trace(frame, len(words), offered), (NUMBER,) * len(words), words)

    def play_listed(self, frame: Frame, number: Int, offered: Int) -> None:
        record = move_generation.nth_record(frame, 0, number)
        if self.traced:
            self.trace(frame, record[RECORD_LENGTH], offered).copy_from(record + RECORD_HEAD, record[RECORD_LENGTH])
        with move_generation.spilled(frame) as state:
            move_generation.play_record(state, record)
            frame.become(state)

    def trace(self, frame: Frame, words: Int, offered: Int) -> Pointer:
        used = frame.space[TRACE_USED]
        frame.space[TRACE_USED] = used + words + workspace.TRACE_HEAD
        with self.function.when(less(workspace.TRACE_WORDS, frame.space[TRACE_USED]), rarely=True):
            frame.space[TRACE_USED] = used
            self.function.stop_if(True)
        entry = frame.space + (used + workspace.TRACE)
        entry[0], entry[1] = words, offered
        return entry + workspace.TRACE_HEAD
