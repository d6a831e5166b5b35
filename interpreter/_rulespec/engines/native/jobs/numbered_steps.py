"""Lists and plays steps that are one number each, as a search wants them.

The low 12 bits say which chain a step comes from, counted from 1, and its choices are packed above them. Where the
first chain is `choose from`, `choose to` on a board of 3 by 3, each cell takes 4 bits:

    b1 to b2   0x41001   to = 4, from = 1, chain 1

A step with no chain has 0 in the low bits, and above them a digest of its record. To play it, the record is found in a
small cache, or else by listing the steps again.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import NUMBER, Whole, whole
from _rulespec.engines.native.emit import arithmetic, bulk_counting, move_generation, storage
from _rulespec.engines.native.emit.expressions import value
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import as_int
from _rulespec.engines.native.jobs.plan import Group, Plan, Way
from _rulespec.engines.native.llvm.builder import Mutable, Pointer
from _rulespec.engines.native.llvm.integers import Int, equal, is_index, less, select
from _rulespec.engines.native.workspace import KEPT_WORDS, RECORD_HEAD, RECORD_LENGTH, RECORDS, RECORDS_USED
from _rulespec.engines.simulator import MOST_STEPS
from rulespec import limits
from rulespec.program import code

WAY_BITS, STEP_BITS = 12, 63
WAY_MASK = (1 << WAY_BITS) - 1


def _fields(job: Job, way: Way) -> Iterator[tuple[code.Choose, int, int, int]]:
    """Yields each choice, with the bit where it starts, its width and its least value."""
    start = WAY_BITS
    for choose in way.chain.choices:
        shape = whole(job.shapes[choose.var])
        width = (shape.top - shape.least).bit_length() if isinstance(job.shapes[choose.var], Whole) else STEP_BITS
        yield choose, start, width, shape.least
        start += width


class NumberedPlan(Plan):
    """A plan whose chains are numbered. A node whose choices do not fit a number is left to move generation."""

    def __init__(self, job: Job) -> None:
        self._ways_numbered = 0
        super().__init__(job)
        self.placed = [(index, way) for index, groups in self.groups.items() for group in groups for way in group.ways]
        self._numbers = {id(way): number for number, (_, way) in enumerate(self.placed, 1)}

    def groups_at(self, index: int) -> list[Group]:
        groups = super().groups_at(index)
        ways = [way for group in groups for way in group.ways]
        self._ways_numbered += len(ways)
        fits = all(start + width <= STEP_BITS for way in ways for _, start, width, _ in _fields(self.job, way))
        return groups if fits and self._ways_numbered <= WAY_MASK else []

    def list_steps(self, frame: Frame, end: Mutable, tries: Int = True) -> None:
        """Puts each legal step at `end` among the workspace's steps, and moves `end` on.

        Unless it `tries` them, it also puts those of a chain that a `require` will refuse.
        """
        function, start, listed = frame.function, end.value, frame.function.fresh()

        def at(frame: Frame, index: int) -> None:
            for group in self.groups[index]:
                # In the order of the moves, so that a search takes the same course as on the plain engine.
                ways = {way.move or 0: way for way in group.ways}
                for move in sorted([*ways, *group.generated]):
                    if way := ways.get(move):
                        self.check(frame, way)
                        bulk_counting.each(way.frame(frame), way.chain, partial(self._offer, frame, way, end, tries))
                    else:
                        self._offer_generated(frame, end, [move])
                function.jump_if(less(start, end.value), listed)

        frame.refuel()
        self.by_mover(frame, lambda known: self.by_node(known, at, partial(self._offer_generated, end=end)))
        function.begin(listed)

    def _offer(self, frame: Frame, way: Way, end: Mutable, tries: Int, chosen: Frame) -> None:
        refused = frame.function.fresh()
        frame.function.either(tries, lambda: self.try_out(frame, way, chosen, refused), lambda: None)
        _append(frame, end, self.number_of(way, chosen))
        frame.function.begin(refused)

    def number_of(self, way: Way, chosen: Frame) -> Int:
        step: Int = self._numbers[id(way)]
        for choose, start, _, least in _fields(self.job, way):
            step |= as_int(chosen.local(choose.var)) - least << start
        return step

    def listed_record(self, frame: Frame, step: Int, record: Pointer) -> None:
        """Writes what else the job does with a step that has no chain, as it is listed."""

    def _offer_generated(self, frame: Frame, end: Mutable, moves: Sequence[int] = ()) -> None:
        frame.space[RECORDS_USED] = 0
        bulk_counting.list_unchained(frame, moves) if moves else move_generation.list_records(frame)
        with move_generation.each_record(frame, 0) as record:
            step, words = number_of_record(frame, record), record[RECORD_LENGTH] + RECORD_HEAD
            _append(frame, end, step)
            self.listed_record(frame, step, record)
            # Which witness allows a step depends on the state, so then no record can be kept for another time.
            with frame.function.when(not self.job.has_witnesses and less(words, KEPT_WORDS)):
                kept = _place_to_keep(frame, step)
                kept[0] = step
                (kept + 1).copy_from(record, words)

    def record_of(self, frame: Frame, step: Int) -> Pointer:
        """Finds the record of a step that has no chain, and puts it first among the records."""
        function, found = frame.function, frame.function.fresh()
        kept, first = _place_to_keep(frame, step), frame.space + RECORDS
        with function.when(equal(kept[0], step)):
            first.copy_from(kept + 1, KEPT_WORDS - 1)
            function.jump(found)
        move_generation.list_records(frame)
        with (
            move_generation.each_record(frame, 0) as record,
            function.when(equal(number_of_record(frame, record), step)),
        ):
            with function.counting(0, record[RECORD_LENGTH] + RECORD_HEAD) as word:
                first[word] = record[word]
            function.jump(found)
        function.stop_if(True)
        function.begin(found)
        return first

    def by_way(self, frame: Frame, step: Int, write: Callable[[int, Way], None]) -> None:
        numbers = range(1, len(self.placed) + 1)
        self.by_case(frame, step & WAY_MASK, numbers, lambda number: write(*self.placed[number - 1]))

    def play(self, frame: Frame, step: Int) -> None:
        def with_chain(frame: Frame) -> None:
            whole_at = frame.function.mutable()

            def commit(index: int, way: Way) -> None:
                way.commit(frame, self._locals_of(way.frame(frame), way, step))
                whole_at.set(way.chain.whole_at)

            if self.placed:
                self.by_way(frame, step, commit)
                frame.call(self.advancer(frame.mover), whole_at.value)

        def in_general() -> None:
            record = self.record_of(frame, step)
            with move_generation.spilled(frame) as state:
                state.refuel()
                move_generation.play_record(state, record)
                frame.become(state)

        frame.refuel()
        frame.function.either(self.has_chain(step), lambda: self.by_mover(frame, with_chain), in_general)

    def has_chain(self, step: Int) -> Int:
        return not self.needs_general or step & WAY_MASK

    def answers(self, way: Way, step: Int) -> dict[code.Choose, Int]:
        return {choose: (step >> at & (1 << width) - 1) + least for choose, at, width, least in _fields(self.job, way)}

    def _locals_of(self, frame: Frame, way: Way, step: Int) -> Frame:
        answers = self.answers(way, step)
        for item in way.chain.items:
            if not isinstance(item, code.Require):
                held = answers[item] if isinstance(item, code.Choose) else value(frame, item.value)
                frame = frame.binding({item.var: held})
        return frame

    def describe(self, frame: Frame, step: Int) -> None:
        """Leaves the step's record first among the records."""

        def of_chain(index: int, way: Way) -> None:
            words = way.words(index, self.answers(way, step).__getitem__)
            frame.space[RECORDS + RECORD_LENGTH] = len(words)
            storage.store(frame.space + (RECORDS + RECORD_HEAD), (NUMBER,) * len(words), words)

        frame.refuel()
        frame.function.either(
            self.has_chain(step), lambda: self.by_way(frame, step, of_chain), lambda: self.record_of(frame, step)
        )


def number_of_record(frame: Frame, record: Pointer) -> Int:
    move = select(frame.is_node(record[RECORD_HEAD], code.Turn), record[RECORD_HEAD + 1], -1)
    return arithmetic.mixed(record[workspace.RECORD_KEY] + move + 2) & limits.LARGEST_NUMBER - WAY_MASK


def _append(frame: Frame, end: Mutable, step: Int) -> None:
    frame.function.stop_unless(is_index(end.value, MOST_STEPS))
    frame.space[end.value + workspace.STEPS] = step
    end.add(1)


def _place_to_keep(frame: Frame, step: Int) -> Pointer:
    return frame.space + ((step >> WAY_BITS & workspace.MOST_KEPT - 1) * KEPT_WORDS + workspace.KEPT)
