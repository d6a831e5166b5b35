"""Lists steps each with its action, by the blocks and answers of `Actions`.

Where a move chooses `from` and `to` on a board of 3 by 3, and its block begins at 9:

    b1 to b2   9 + 1 * 9 + 4 = 22

A chain's block is known as it is written. That of a record is found by a digest of what it chooses.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

from _rulespec.engines.actions import Actions, Choice, Shape, choice_of
from _rulespec.engines.native import workspace
from _rulespec.engines.native.bit_widths import words_of
from _rulespec.engines.native.emit import arithmetic, move_generation, storage
from _rulespec.engines.native.emit.frame import Frame, Job
from _rulespec.engines.native.emit.storage import as_int
from _rulespec.engines.native.jobs.numbered_steps import NumberedPlan
from _rulespec.engines.native.jobs.plan import Way
from _rulespec.engines.native.llvm.builder import POINTER, Function, Mutable, Pointer
from _rulespec.engines.native.llvm.integers import Int, equal, is_index, less, negation, select
from _rulespec.engines.native.workspace import RECORD_HEAD, RECORD_LENGTH
from rulespec.program import code
from rulespec.program.graph import PASSED_OVER, SKIPPED, TAKEN

# In place of the action of a step that needs a spare one.
UNNUMBERED = -1
# It is given a step's place in the list, the step, its action, and whether it is secret.
Taker = Callable[[Int, Int, Int, Int], None]


class ActionPlan(NumberedPlan):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.actions = Actions(job.program)
        self._choices = {choice: number for number, choice in enumerate(self.actions.answers)}

    def list_actions(self, frame: Frame, take: Taker) -> Int:
        """Hands each legal step to `take`, and gives how many there are."""
        self._take, end = take, frame.function.mutable()
        self.list_steps(frame, end)
        return end.value

    def _offer(self, frame: Frame, way: Way, end: Mutable, tries: Int, chosen: Frame) -> None:
        place, choices = end.value, way.chain.choices
        super()._offer(frame, way, end, tries, chosen)
        with frame.function.when(less(place, end.value)):
            shape = Shape(-1 if way.move is None else way.move, tuple(map(choice_of, choices)))
            number: Int = 0
            for choose in choices:
                number = self._with_answer(frame.function, number, choice_of(choose), as_int(chosen.local(choose.var)))
            block = self.actions.blocks.get(shape)
            action = UNNUMBERED if block is None else select(less(number, 0), UNNUMBERED, number + block)
            self._take(place, frame.space[place + workspace.STEPS], action, any(it.is_secret for it in choices))

    def _offer_generated(self, frame: Frame, end: Mutable, moves: Sequence[int] = ()) -> None:
        place, found = frame.function.mutable(end.value), frame.function.reserve(2)
        super()._offer_generated(frame, end, moves)
        with move_generation.each_record(frame, 0) as record:
            reader = self.job.module.function("read action", [POINTER, POINTER], self._read_record, inline=False)
            frame.function.call(reader, record, found)
            self._take(place.value, frame.space[place.value + workspace.STEPS], found[0], found[1])
            place.add(1)

    def _with_answer(self, function: Function, number: Int, choice: Choice, answer: Int) -> Int:
        """Adds an answer to a number, as its last digit. Gives less than 0 once an answer has been unforeseen."""
        known = tuple(self.actions.answers[choice])
        index = answer - known[0] if known else UNNUMBERED
        if known and known != tuple(range(known[0], known[0] + len(known))):
            found = function.mutable(UNNUMBERED)
            with function.counting(0, len(known)) as each:
                found.set(select(equal(storage.lookup(function, known, each), answer), each, found.value))
            index = found.value
        return select(is_index(index, len(known)) & negation(less(number, 0)), number * len(known) + index, UNNUMBERED)

    def _digest(self, so_far: Int, choice: Choice) -> Int:
        return arithmetic.mixed(so_far + self._choices[choice] + 1)

    def _digest_of(self, shape: Shape) -> int:
        digest = reduce(self._digest, shape.choices, _of_move(shape.move))
        assert isinstance(digest, int)
        return digest

    def _read_record(self, function: Function, record: Pointer, found: Pointer) -> None:
        """Leaves a record's action in `found`, and then whether it is secret."""
        asking = code.Turn | code.Choose | code.May | code.Label
        questions = {index: it.action for index, it in enumerate(self.job.nodes) if isinstance(it.action, asking)}
        word, number, digest = function.mutable(RECORD_HEAD), function.mutable(), function.mutable(_of_move(-1))
        found[0], found[1] = UNNUMBERED, False
        with function.loop() as loop:
            loop.leave_unless(less(word.value, record[RECORD_LENGTH] + RECORD_HEAD))
            node, answer = record[word.value], record[word.value + 1]
            for index in _cases(function, node, questions):
                question = questions[index]
                match question:
                    case code.Turn():
                        digest.set(_of_move(answer))
                    case code.May():
                        taken, skipped = (self._digest(digest.value, ("may", it)) for it in (TAKEN, SKIPPED))
                        answered = select(equal(answer, TAKEN), taken, skipped)
                        digest.set(select(equal(answer, PASSED_OVER), digest.value, answered))
                    case code.Choose(given=False):
                        digest.set(self._digest(digest.value, choice_of(question)))
                        number.set(self._with_answer(function, number.value, choice_of(question), answer))
                if isinstance(question, code.Choose | code.May) and question.is_secret:
                    found[1] = True
                values = question.values if isinstance(question, code.Label) else None
                word.add(1 + (1 if values is None else words_of(tuple(self.job.shapes[it] for it in values))))
        function.give_if(less(number.value, 0), 0)
        blocks = {self._digest_of(shape): first for shape, first in self.actions.blocks.items()}
        for known in _cases(function, digest.value, blocks):
            found[0] = number.value + blocks[known]


def _of_move(move: Int) -> Int:
    return arithmetic.mixed(move + 2)


def _cases(function: Function, number: Int, cases: Iterable[int]) -> Iterator[int]:
    """Writes a switch, and yields each case for its code to be written. Any other number goes past them all."""
    labels, after = {case: function.fresh() for case in cases}, function.fresh()
    function.switch(number, {**{case - (case >> 63 << 64): label for case, label in labels.items()}, None: after})
    for case, label in labels.items():
        function.begin(label)
        yield case
        function.jump(after)
    function.begin(after)
