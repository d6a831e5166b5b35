"""Statements that ask nothing."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from _rulespec.engines.native import workspace
from _rulespec.engines.native.emit import arithmetic, expressions, sequences, storage
from _rulespec.engines.native.emit.code_analysis import calls_several, size_of
from _rulespec.engines.native.emit.expressions import integer, value
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.storage import Variable
from _rulespec.engines.native.llvm.builder import REFUSED, SETTLED
from _rulespec.engines.native.llvm.integers import (
    WORD_BITS,
    Int,
    bits_of,
    equal,
    less,
    negation,
    resized,
    select,
    truth,
)
from rulespec.program import chance, code
from rulespec.program.code import Mark
from rulespec.program.components import GENERATOR, POSITIONS, REPETITIONS


def _assignments(block: Iterable[code.Statement]) -> Counter[code.Var]:
    counts: Counter[code.Var] = Counter()
    for statement in block:
        if isinstance(statement, code.Assign):
            counts[statement.var] += 1
        elif isinstance(statement, code.If | code.Loop):
            counts += _assignments(
                statement.then + statement.otherwise if isinstance(statement, code.If) else statement.body
            )
    return counts


def write_block(frame: Frame, block: code.Block) -> None:
    frame = frame.binding()
    changing = {var for var, count in _assignments(block).items() if count > 1}
    for statement in block:
        write(frame, statement, changing)


def write(frame: Frame, statement: code.Statement, changing: Iterable[code.Var] = ()) -> None:
    """Adds any local that it assigns to the frame."""
    function = frame.function
    match statement:
        case Mark.CHANCE | Mark.TURN_END:
            function.stop_if(frame.trial, SETTLED)
        case code.Assign():
            assign(frame, statement.var, value(frame, statement.value), statement.var in changing)
        case code.Draw():
            frame[GENERATOR] = frame[GENERATOR] + chance.INCREMENT
            assign(frame, statement.var, arithmetic.below(frame[GENERATOR], integer(frame, statement.count)))
        case code.Store(target=target):
            stored = value(frame, statement.value)
            storage.write_slot(frame, target.base, integer(frame, target.index) if target.index else 0, stored)
        case code.Do():
            do(frame, statement.procedure, [value(frame, argument) for argument in statement.arguments])
        case code.Require():
            function.stop_if(negation(integer(frame, statement.condition)), REFUSED)
        case code.Remember():
            _remember(frame, statement.slots)
        case code.Emit() if not frame.trial:
            _emit(frame, statement)
        case code.If():
            _if(frame, statement)
        case code.Loop():
            _loop(frame, statement)


def assign(frame: Frame, var: code.Var, new: Any, changes: bool = False) -> None:
    if isinstance(held := frame.locals.get(var), Variable):
        held.set(new)
    elif var in frame.job.program.graph.slots:
        storage.write_local(frame, var, new, sequences.each)
    else:
        frame.locals[var] = Variable(frame.function, frame.job.shapes[var], new) if changes else new


def _emit(frame: Frame, event: code.Emit) -> None:
    """Even where nobody listens, working the values out may fail."""
    values = tuple(value(frame, expression) for expression in event.values)
    if frame.job.hear:
        frame.job.hear(frame, event, values)


def _if(frame: Frame, branch: code.If) -> None:
    condition = truth(integer(frame, branch.condition))
    match branch.then, branch.otherwise:
        case [code.Store(target=target) as store], [] if not isinstance(condition, int):
            sides = frame.function.attempt(
                lambda: (
                    value(frame, store.value),
                    value(frame, target),
                    integer(frame, target.index) if target.index else 0,
                ),
                expressions.CHEAPER_THAN_A_BRANCH,
            )
            if sides:
                storage.write_slot(frame, target.base, sides[2], select(condition, sides[0], sides[1]))
                return
    frame.function.either(
        condition, lambda: write_block(frame, branch.then), lambda: write_block(frame, branch.otherwise)
    )


def _loop(frame: Frame, loop: code.Loop) -> None:
    if loop.var is None:
        with frame.function.loop() as repeating:
            repeating.leave_unless(integer(frame, loop.subject))
            frame.spend()
            write_block(frame, loop.body)
        return
    var, sequence = loop.var, value(frame, loop.subject)

    def one_round(member: Any) -> None:
        write_block(frame.binding({var: member}), loop.body)

    items = sequences.known_items(sequence) if size_of(frame.job, loop) <= expressions.LARGEST_UNROLLED else None
    for member in items or ():
        one_round(member)
    if items is None:
        (sequences.each_round if loop.span else sequences.each)(frame, sequence, frame.job.shapes[var], one_round)


def do(frame: Frame, procedure: code.Procedure, arguments: list[Any]) -> None:
    job = frame.job
    known, leaves, widths = expressions.passed(job, procedure.parameters, arguments)

    def write_body(inner: Frame, *parameters: Int) -> None:
        if procedure.span and calls_several(procedure):
            inner.spend()
        bound = expressions.received(job, procedure.parameters, known, parameters)
        write_block(inner.binding(bound, trial=frame.trial, drops_arrays=frame.drops_arrays), procedure.body)

    frame.call(job.function((procedure, frame.trial, frame.drops_arrays, *known.items()), widths, write_body), *leaves)


def _remember(frame: Frame, slots: tuple[int, ...]) -> None:
    """The digests lie in the workspace as a stack, and a state holds how many of them are its own."""
    function = frame.function
    digest: Int = 0
    for place, slot in enumerate(slots):
        content = storage.read_slot(frame, slot)
        for word in range(bits_of(content) // WORD_BITS):
            part = resized(content >> word * WORD_BITS, WORD_BITS)
            digest += select(part, arithmetic.mixed(part + chance.salt(place, word)), 0)
    count, earlier, times = frame[POSITIONS], frame.space + workspace.POSITIONS, function.mutable(1)
    function.stop_if(negation(less(count, workspace.MOST_POSITIONS)))
    with function.counting(0, count) as index:
        times.add(equal(earlier[index], digest))
    earlier[count] = digest
    frame[POSITIONS], frame[REPETITIONS] = count + 1, times.value
