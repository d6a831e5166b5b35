"""Lists steps the general way: tries every combination of choices on a copy of the state, like an odometer.

    move go:
        choose a in 1..2
        choose b in a..3
        require a + b != 3

    trail   a  b
    0 0     1  1   kept
    0 1     1  2   refused
    0 2     1  3   kept; `b` has no member left, so back up to `a`
    1 0     2  2   kept
    1 1     2  3   kept

Each row starts again from a fresh copy. `apply_step` follows the trail, and a trial by `advance` meets the `require`.
Each step that is kept becomes a record in the workspace. This is slower than `bulk_counting`, but it serves whatever
the language can say.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from _rulespec.engines.native import workspace
from _rulespec.engines.native.emit import advance, apply_step, storage, texts
from _rulespec.engines.native.emit.apply_step import AMONG, DRAFT_WORDS, FOUND, TAKE, TRAIL_WORDS, trail_entry
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.llvm.builder import Function, Pointer
from _rulespec.engines.native.llvm.integers import Int, Register, equal, less, select
from _rulespec.engines.native.workspace import RECORD_HEAD, RECORD_KEY, RECORD_LENGTH, RECORD_WORTH, RECORDS_USED
from rulespec import limits
from rulespec.program import code
from rulespec.program.graph import PASSED_OVER, SKIPPED
from rulespec.program.slots import CURRENT_MOVE, MOVER, PREFERENCE, RESTING_AT

ALL = limits.CANDIDATES + 1
NO_WORTH = limits.SMALLEST_NUMBER


@contextmanager
def spilled(frame: Frame) -> Iterator[Frame]:
    """Copies the scalars to memory, for a function that is not inlined.

    Handing it the scalars themselves would keep them out of registers.
    """
    frame.function.stop_if(frame.job.module.is_for_lanes)
    with frame.borrowed(frame.job.layout.scalar_words) as scalars:
        scalars.copy_from(frame.scalars, frame.job.layout.scalar_words)
        yield Frame(frame.job, frame.function, scalars, frame.arrays, frame.space)


def general_advancer(job: Job, is_trial: bool = False) -> Function:
    graph = job.program.graph
    return advance.advancer(job, {*apply_step.exits(job), graph.start, graph.resume}, is_trial=is_trial)


def how_many(frame: Frame, start: int, enough: int, player: Int | None = None, current_move: int | None = None) -> Int:
    """Counts the steps from a node up to `enough`, and keeps no record."""
    used = frame.space[RECORDS_USED]
    with spilled(frame) as state:
        if player is not None:
            state[MOVER] = player
        if current_move is not None:
            state[CURRENT_MOVE] = current_move
        found = state.call(move_generator(frame.job), start, enough)
    frame.space[RECORDS_USED] = used
    return found


@contextmanager
def each_record(frame: Frame, start: Int) -> Iterator[Pointer]:
    """Loops over the records, from that word to the last that is used now."""
    following, end = frame.function.mutable(start), frame.space[RECORDS_USED]
    with frame.function.loop() as loop:
        loop.leave_unless(less(following.value, end))
        record = frame.record_at(following.value)
        following.add(record[RECORD_LENGTH] + RECORD_HEAD)
        yield record


def move_generator(job: Job) -> Function:
    """Gives the function that adds a record of each step from a node, and returns how many.

    It takes where to start, and how many steps are enough.
    """
    return job.function("generate moves", [64, 64], _generate, inline=False)


def _generate(frame: Frame, start: Register, enough: Register) -> None:
    job, function = frame.job, frame.function
    found, best, first = function.mutable(), function.mutable(NO_WORTH), frame.space[RECORDS_USED]
    is_move = less(len(job.nodes) - 1, start)
    with frame.deeper(), frame.borrowed(DRAFT_WORDS + TRAIL_WORDS + job.layout.words) as sketch:
        trail, copy = sketch + DRAFT_WORDS, frame.at(sketch + (DRAFT_WORDS + TRAIL_WORDS))
        sketch[RECORD_HEAD], sketch[RECORD_HEAD + 1] = frame[RESTING_AT], start - len(job.nodes)
        kept = function.mutable()
        with function.loop() as loop, frame.repeated():
            onward = function.fresh()
            frame.spend(workspace.TRIES)
            copy.become(frame)
            sketch[RECORD_KEY], sketch[RECORD_LENGTH], trail[0] = 0, select(is_move, 2, 0), 0
            sketch[workspace.RECORD_TEXT] = 0
            try_step = apply_step.step_applier(job, is_trying=True)
            whole_at = copy.call(try_step, start, sketch, trail, kept.value, passing_on=False)
            advance.judged(frame, whole_at, onward)
            sketch[RECORD_WORTH] = _tried(copy, whole_at, onward)
            with function.counting(0, trail[0]) as depth:
                trail_entry(trail, depth)[FOUND] = 1
            if job.has_witnesses:
                with each_record(frame, first) as record, function.when(equal(record[RECORD_KEY], sketch[RECORD_KEY])):
                    _merge(frame, record, sketch)
                    function.jump(onward)
            _keep(frame, sketch)
            best.set(select(less(best.value, sketch[RECORD_WORTH]), sketch[RECORD_WORTH], best.value))
            found.add(1)
            loop.leave_unless(less(found.value, enough))
            function.begin(onward)
            kept.set(trail[0])
            with function.loop() as backing_up:
                loop.leave_unless(kept.value)
                entry = trail_entry(trail, kept.value - 1)
                entry[TAKE] = entry[TAKE] + 1
                function.jump_if(less(entry[TAKE], entry[AMONG]), backing_up.done)
                kept.add(-1)
    frame.space[workspace.BEST_WORTH] = best.value
    function.give(found.value)


def _tried(copy: Frame, whole_at: Int, refused: str) -> Int:
    """Plays on as far as a `require` or a `prefer` could matter. Gives the step's worth."""
    job, function = copy.job, copy.function
    worthy = tuple(int(job.program.prefers and node.is_planned) for node in job.nodes)
    needed = tuple(int(node.refusable or worth) for node, worth in zip(job.nodes, worthy, strict=True))
    if any(needed):
        with function.when(storage.lookup(function, needed, whole_at)):
            status = copy.call(general_advancer(job, is_trial=True), whole_at, passing_on=False)
            advance.judged(copy, status, refused)
    return select(storage.lookup(function, worthy, whole_at), copy[PREFERENCE], NO_WORTH) if any(worthy) else NO_WORTH


def _merge(frame: Frame, record: Pointer, sketch: Pointer) -> None:
    """Merges a second way to a step into its record.

    Two ways can end differently only on a `may`, which is skipped if either offered it.
    """
    old, new = (step + (step[RECORD_LENGTH] + RECORD_HEAD - 1) for step in (record, sketch))
    ends_on_may = frame.is_node(old[-1], code.May)
    with record.function.when(equal(old[0], PASSED_OVER) & equal(new[0], SKIPPED) & ends_on_may):
        old[0] = SKIPPED


def _keep(frame: Frame, record: Pointer) -> None:
    used, words = frame.space[RECORDS_USED], record[RECORD_LENGTH] + RECORD_HEAD
    frame.function.stop_if(less(workspace.RECORD_WORDS, used + words))
    frame.record_at(used).copy_from(record, words)
    frame.space[RECORDS_USED] = used + words


def _generate_legal(state: Frame, start: Int, may_read_alike: bool) -> Int:
    first_record = state.space[RECORDS_USED]
    found = state.call(move_generator(state.job), start, ALL)
    if may_read_alike:
        spelled = texts.Texts(state)
        with each_record(state, first_record) as record:
            spelled.add(record[workspace.RECORD_TEXT])
        spelled.stop_unless_all_differ()
    return found


def _generate_moves(state: Frame, moves: Sequence[int]) -> Int:
    job, entries = state.job, state.job.program.graph.move_entries
    return sum(_generate_legal(state, apply_step.entry_of_move(job, m), entries[m] in job.doubts) for m in moves)


def list_records(frame: Frame, moves: Sequence[int] = ()) -> Int:
    with spilled(frame) as state:
        return _generate_moves(state, moves) if moves else state.call(lister(frame.job))


def lister(job: Job) -> Function:
    """Gives the function that adds a record of each legal step, and returns how many."""

    def write(frame: Frame) -> None:
        function, first_record, listed = frame.function, frame.space[RECORDS_USED], frame.function.fresh()
        found = function.mutable()
        for index, node in enumerate(job.nodes):
            if isinstance(node.action, code.Turn):
                with function.when(equal(frame[RESTING_AT], index)):
                    for group in job.program.by_priority(node.action):
                        found.set(_generate_moves(frame, group))
                        function.jump_if(found.value, listed)
                    function.give(0)
        found.set(_generate_legal(frame, frame[RESTING_AT], bool(job.doubts)))
        function.begin(listed)
        function.give(_keep_the_preferred(frame, first_record) if job.program.prefers else found.value)

    return job.function("list steps", [], write, inline=False)


def _keep_the_preferred(frame: Frame, first_record: Int) -> Int:
    function = frame.function
    best, kept, end = function.mutable(NO_WORTH), function.mutable(), function.mutable(first_record)
    with each_record(frame, first_record) as record:
        best.set(select(less(best.value, record[RECORD_WORTH]), record[RECORD_WORTH], best.value))
    with (
        each_record(frame, first_record) as record,
        function.when(equal(record[RECORD_WORTH], best.value) | equal(record[RECORD_WORTH], NO_WORTH)),
    ):
        words, place = record[RECORD_LENGTH] + RECORD_HEAD, frame.record_at(end.value)
        with function.counting(0, words) as word:
            place[word] = record[word]
        end.add(words)
        kept.add(1)
    frame.space[RECORDS_USED] = end.value
    return kept.value


def nth_record(frame: Frame, start: Int, index: Int) -> Pointer:
    place = frame.function.mutable(start)
    with frame.function.counting(0, index):
        place.add(frame.space[place.value + workspace.RECORDS + RECORD_LENGTH] + RECORD_HEAD)
    return frame.record_at(place.value)


def play_record(state: Frame, record: Pointer) -> None:
    job = state.job
    with state.borrowed(DRAFT_WORDS) as sketch:
        sketch.copy_from(record, record[RECORD_LENGTH] + RECORD_HEAD)
        whole_at = state.call(
            apply_step.step_applier(job, is_trying=False), state[RESTING_AT], sketch, state.function.reserve(1), 0
        )
    state.call(general_advancer(job), whole_at)
