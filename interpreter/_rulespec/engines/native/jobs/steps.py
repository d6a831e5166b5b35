"""Lists and plays single steps, on the state in the first frame, just as the plain engine does.

    run(workspace, node)    advances from a node: from the graph's start, it sets the game up
    list(workspace)         leaves a record of each legal step: nine, at the start of tic-tac-toe
    play(workspace)         plays the first record, and advances to the next question

Each event on the way is told to the workspace's listener.
"""

from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import words_of
from _rulespec.engines.native.emit import move_generation, storage
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import Value
from _rulespec.engines.native.llvm.integers import Register
from rulespec.program import code
from rulespec.program.game import Program
from rulespec.program.walking import within


def events_of(program: Program) -> list[code.Emit]:
    """Lists every event that play can tell of. A listener is given its place in this list."""
    actions = within((node.action for node in program.graph.nodes), lambda part: not isinstance(part, code.Expr))
    return [action for action in actions if isinstance(action, code.Emit)]


def write(job: Job) -> None:
    numbers = {event: number for number, event in enumerate(events_of(job.program))}

    def hear(frame: Frame, event: code.Emit, values: tuple[Value, ...]) -> None:
        shape = tuple(job.shapes[expression] for expression in event.values)
        with frame.borrowed(words_of(shape)) as place:
            storage.store(place, shape, values)
            listener = frame.function.compute(f"load ptr, ptr {(frame.space + workspace.LISTENER).name}", 64)
            # The state is passed so that LLVM has it written out by now.
            pointers = ", ".join(f"ptr {pointer.name}" for pointer in (place, frame.scalars, frame.arrays, frame.space))
            frame.function.act(f"call void {listener.name}(i64 {numbers[event]}, {pointers})")

    def run(frame: Frame, node: Register) -> None:
        frame.refuel()
        frame.call(move_generation.general_advancer(job), node)

    def play(frame: Frame) -> None:
        frame.refuel()
        move_generation.play_record(frame, frame.space + workspace.RECORDS)

    def list_steps(frame: Frame) -> Register:
        frame.refuel()
        return frame.call(move_generation.lister(job))

    job.is_exact, job.hear = True, hear
    job.export("run", 1, run)
    job.export("play", 0, play)
    job.export("list", 0, list_steps)
