"""Lists and plays single steps, on the state in the first frame, just as the plain engine does.

    run(workspace, node)    advances from a node: from the graph's start, it sets the game up
    list(workspace)         leaves a record of each legal step: nine, at the start of tic-tac-toe
    play(workspace)         plays the first record, and advances to the next question

`list` gives how many steps there are, and leaves a number for each among the workspace's steps. That is a digest of the
whole record, so a number always stands for the same candidate, whatever its `given`s and `written`s. The others leave
each event on the way in the trace, as its number and its values, and give how many words that took.
"""

from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import words_of
from _rulespec.engines.native.emit import arithmetic, move_generation, storage
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import Value
from _rulespec.engines.native.exchange import events_of
from _rulespec.engines.native.llvm.integers import Register, less
from _rulespec.engines.native.workspace import RECORD_HEAD, RECORD_LENGTH, TRACE, TRACE_USED
from rulespec.program import chance, code


def write(job: Job) -> None:
    numbers = {event: number for number, event in enumerate(events_of(job.program))}

    def hear(frame: Frame, event: code.Emit, values: tuple[Value, ...]) -> None:
        if event in numbers:
            shape, used = tuple(job.shapes[expression] for expression in event.values), frame.space[TRACE_USED]
            frame.space[TRACE_USED] = used + 1 + words_of(shape)
            frame.function.stop_if(less(workspace.TRACE_WORDS, frame.space[TRACE_USED]))
            frame.space[used + TRACE] = numbers[event]
            storage.store(frame.space + (used + TRACE + 1), shape, values)

    def run(frame: Frame, node: Register) -> Register:
        frame.refuel()
        frame.space[TRACE_USED] = 0
        frame.call(move_generation.general_advancer(job), node)
        return frame.space[TRACE_USED]

    def play(frame: Frame) -> Register:
        frame.refuel()
        frame.space[TRACE_USED] = 0
        move_generation.play_record(frame, frame.space + workspace.RECORDS)
        return frame.space[TRACE_USED]

    def list_steps(frame: Frame) -> Register:
        frame.refuel()
        frame.call(move_generation.lister(job))
        count, digest = frame.function.mutable(), frame.function.mutable()
        with move_generation.each_record(frame, 0) as record:
            digest.set(record[RECORD_LENGTH])
            with frame.function.counting(0, record[RECORD_LENGTH]) as word:
                digest.set(arithmetic.mixed(digest.value * chance.INCREMENT + record[word + RECORD_HEAD]))
            frame.space[count.value + workspace.STEPS] = digest.value
            count.add(1)
        return count.value

    job.is_exact, job.hear = True, hear
    # The first buffer is the workspace's steps.
    job.buffer(workspace.RECORD_WORDS // RECORD_HEAD)
    job.export("run", 1, run)
    job.export("play", 0, play)
    job.export("list", 0, list_steps)
