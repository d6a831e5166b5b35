"""Writes the code that goes through the choices of one step, either to play a listed step or to try a combination.

    move go:
        choose a in 1..2
        choose b in a..3

To play, it reads the answers from the *sketch*, a record that holds each question's node and its answer: the turn and
the move, then `a` and 2, then `b` and 3. It sets those locals, and returns the node where the step is whole.

To try, it reads the *trail*, which says which member to take at each choice. Members 1 and 0 make `a` 2 and `b` 2. It
writes those in the sketch, and notes in the trail that each choice had 2 members, for `move_generation` to go on from.
"""

from collections.abc import Callable

import attrs

from _rulespec.engines.native.bit_widths import words_of
from _rulespec.engines.native.emit import arithmetic, sequences, statements, storage, texts
from _rulespec.engines.native.emit.expressions import value
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.graph_writer import GraphWriter
from _rulespec.engines.native.emit.storage import Value, as_int
from _rulespec.engines.native.llvm.builder import POINTER, REFUSED, Function, Pointer
from _rulespec.engines.native.llvm.integers import Int, Register, equal, less, negation, select, truth
from _rulespec.engines.native.workspace import LONGEST_STEP, RECORD_HEAD, RECORD_KEY, RECORD_LENGTH, RECORD_TEXT
from rulespec.lowering.flow import LOOP_MARKS
from rulespec.program import code
from rulespec.program.code import Mark
from rulespec.program.graph import PASSED_OVER, SKIPPED, TAKEN, Node
from rulespec.program.slots import CURRENT_MOVE, MOVER

# The trail is the number of choices reached, then these for each: the member to take, how many there are, and whether
# any step has been found through this choice.
TAKE, AMONG, FOUND, TRAIL_ENTRY = range(4)
TRAIL_WORDS = 1 + TRAIL_ENTRY * LONGEST_STEP
DRAFT_WORDS = RECORD_HEAD + LONGEST_STEP


def trail_entry(trail: Pointer, depth: Int) -> Pointer:
    return trail + (depth * TRAIL_ENTRY + 1)


def entry_of_move(job: Job, move: int) -> int:
    """Numbers a move as if it were a node. Starting there plays it for the player to move, with no turn around it."""
    return len(job.nodes) + move


def _entries(job: Job) -> list[int]:
    asking = [i for i, node in enumerate(job.nodes) if isinstance(node.action, code.Choose | code.May | code.Turn)]
    blocks = [node.targets[0] for node in job.nodes if isinstance(node.action, code.May)]
    return [*asking, *blocks, *(entry_of_move(job, move) for move in range(len(job.program.moves)))]


def exits(job: Job) -> set[int]:
    """Finds every node at which a step can be whole."""
    found = set(job.program.graph.move_entries)
    for index, node in enumerate(job.nodes):
        if node.continues:
            found |= {target for target in node.targets if not job.nodes[target].continues}
        if node.action in LOOP_MARKS or isinstance(node.action, code.Choose | code.May):
            found.add(index)
    return found


def step_applier(job: Job, is_trying: bool) -> Function:
    """Gives the function that plays or tries a step's choices, and returns the node where the step is whole.

    It takes a node, the sketch, the trail, and how many of the trail's entries stand.
    """

    def write(frame: Frame, start: Register, sketch: Pointer, trail: Pointer, kept: Register) -> None:
        _StepWriter(attrs.evolve(frame, trial=is_trying), sketch, trail, kept, start).write_from(start, _entries(job))

    return job.function(("apply step", is_trying), [64, POINTER, POINTER, 64], write, inline=False)


class _StepWriter(GraphWriter):
    def __init__(self, frame: Frame, sketch: Pointer, trail: Pointer, kept: Int, start: Int) -> None:
        super().__init__(frame)
        self.sketch, self.trail, self.kept, self.is_trying = sketch, trail, kept, frame.trial
        self.written = self.function.mutable(sketch[RECORD_LENGTH] if self.is_trying else 0)
        self.loops = self.function.mutable()
        self.only_picked = self.function.mutable(less(len(self.job.nodes) - 1, start))
        self.spells = self.is_trying and bool(self.job.doubts)
        # The digest of the step's text but for its last choice, and whether a move's `written` has settled it.
        self.earlier_text, self.is_written = self.function.mutable(), self.function.mutable()

    def node(self, index: int) -> None:
        program = self.job.program
        if index >= len(self.job.nodes):
            move = index - len(self.job.nodes)
            statements.assign(self.frame.binding(), program.moves[move].procedure.parameters[0], self.frame[MOVER])
            self.go(program.graph.move_entries[move])
            return
        action = self.job.nodes[index].action
        if not self.job.nodes[index].continues:
            self.function.give(index)
            return
        if action in (Mark.ROUND_END, Mark.LOOP_END):
            self.function.give_if(negation(self.loops.value), index)
        elif isinstance(action, code.Choose | code.May):
            self.function.give_if(truth(self.loops.value) & negation(self.only_picked.value), index)
        if isinstance(action, Mark):
            self.loops.add({Mark.LOOP_START: 1, Mark.LOOP_END: -1}.get(action, 0))
        super().node(index)

    def count_step(self) -> None:
        if not self.is_trying:
            with self.function.when(equal(self.written.value, self.sketch[RECORD_LENGTH])):
                super().count_step()

    def ask(self, index: int, node: Node) -> None:
        frame = self.frame.binding()
        self.loops.set(0)
        self.only_picked.set(isinstance(node.action, code.Turn))
        match action := node.action:
            case code.Choose() if node.shortcut:
                self.go(node.shortcut)
                return
            case code.Choose():
                member = self.answer(index, lambda: self.try_member(action), action.given)
                statements.assign(frame, action.var, member)
                if self.spells and not action.given:
                    self.earlier_text.set(self.sketch[RECORD_TEXT])
                    self.spell(self.earlier_text.value, (action.type,), (member,))
            case code.Label():
                shape = tuple(self.job.shapes[expression] for expression in action.values)
                values = tuple(value(frame, expression) for expression in action.values)
                if self.job.is_exact:
                    storage.store(self.room(index, words_of(shape)), shape, values)
                if self.spells:
                    self.spell(self.earlier_text.value if action.of_choice else 0, action.wording, values)
                    self.is_written.add(not action.of_choice)
            case code.May():
                answer = self.answer(index, self.try_may)
                frame.count((action.span, True), equal(answer, TAKEN))
                self.function.jump_if(equal(answer, TAKEN), self.label(node.targets[0]))
                if self.spells:
                    with self.function.when(equal(answer, SKIPPED)):
                        self.spell(self.sketch[RECORD_TEXT], ("skip",), ())
                self.go(node.targets[1])
                return
            case code.Turn():
                move = frame[CURRENT_MOVE] = self.answer(index, lambda: 0)
                self.go_by(move, dict(zip(action.moves, node.targets, strict=True)))
                return
        self.go(node.targets[0])

    def spell(self, before: Int, wording: code.Wording, values: tuple[Value, ...]) -> None:
        with self.function.when(negation(self.is_written.value)):
            self.sketch[RECORD_TEXT] = texts.with_wording(self.frame, before, wording, values)

    def room(self, index: int, words: int) -> Pointer:
        """Moves on past one question of the sketch, and gives the place of its answer."""
        written = self.written.value
        self.function.stop_if(less(LONGEST_STEP - words - 1, written))
        self.written.set(written + words + 1)
        place = self.sketch + (written + RECORD_HEAD)
        if self.is_trying:
            place[0], self.sketch[RECORD_LENGTH] = index, written + words + 1
        return place + 1

    def answer(self, index: int, try_one: Callable[[], Int], is_given: bool = False) -> Int:
        place = self.room(index, 1)
        if not self.is_trying:
            return place[0]
        place[0] = answer = try_one()
        if not is_given:
            told = truth(answer) if isinstance(self.job.nodes[index].action, code.May) else answer
            self.sketch[RECORD_KEY] = arithmetic.mixed(arithmetic.mixed(self.sketch[RECORD_KEY] + index) + told)
        return answer

    def next_choice(self, among: Int) -> Pointer:
        reached = self.trail[0]
        self.trail[0] = reached + 1
        entry = trail_entry(self.trail, reached)
        entry[AMONG] = among
        with self.function.when(negation(less(reached, self.kept))):
            entry[TAKE], entry[FOUND] = 0, 0
        self.function.stop_if(less(among, 0))
        self.function.stop_unless(among, REFUSED)
        return entry

    def try_member(self, choose: code.Choose) -> Int:
        sequence = value(self.frame, choose.sequence)
        entry = self.next_choice(sequences.length(sequence))
        return as_int(sequences.item(self.frame, sequence, entry[TAKE], self.job.shapes[choose.var]))

    def try_may(self) -> Int:
        entry = self.next_choice(2)
        return select(entry[TAKE], select(entry[FOUND], SKIPPED, PASSED_OVER), TAKEN)
