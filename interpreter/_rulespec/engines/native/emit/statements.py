"""Writes the statements that ask nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator

import attrs

from _rulespec.engines.native.bit_widths import Queue
from _rulespec.engines.native.code_analysis import calls_several
from _rulespec.engines.native.emit import arithmetic, expressions, repetitions, sequences, storage
from _rulespec.engines.native.emit.expressions import index_of, integer, value
from _rulespec.engines.native.emit.frame import Frame
from _rulespec.engines.native.emit.storage import Buffer, Value, Variable
from _rulespec.engines.native.llvm.builder import REFUSED, SETTLED
from _rulespec.engines.native.llvm.integers import Int, less, negation, select, truth
from rulespec import limits
from rulespec.diagnostics import Span
from rulespec.program import code
from rulespec.program.code import Mark
from rulespec.program.slots import GENERATOR
from rulespec.program.walking import parts_of
from rulespec.stack import deep


def _assigned(block: Iterable[object]) -> Iterator[code.Var]:
    pending = list(block)
    while pending:
        if isinstance(statement := pending.pop(), code.Assign):
            yield statement.var
        elif isinstance(statement, code.If | code.Loop):
            pending += parts_of(statement)


def write_block(frame: Frame, block: code.Block) -> None:
    frame = frame.binding()
    changing = {var for var, count in Counter(_assigned(block)).items() if count > 1}
    for statement in block:
        write(frame, statement, changing)


@deep
def write(frame: Frame, statement: code.Statement, changing: Iterable[code.Var] = ()) -> None:
    """Writes one statement, and adds any local that it assigns to the frame."""
    function = frame.function
    match statement:
        case Mark.CHANCE | Mark.TURN_END:
            function.stop_if(frame.trial, SETTLED)
        case code.Assign():
            assign(frame, statement.var, value(frame, statement.value), statement.var in changing)
        case code.Draw():
            drawn = arithmetic.draw(frame.place_of(frame.job.layout.homes[GENERATOR]))
            assign(frame, statement.var, arithmetic.below(drawn, integer(frame, statement.count)))
        case code.Store(target=target):
            stored = integer(frame, statement.value)
            frame.write(target.base, index_of(frame, target), stored)
        case code.Do():
            do(frame, statement.procedure, [value(frame, argument) for argument in statement.arguments])
        case code.Require():
            function.stop_unless(integer(frame, statement.condition), REFUSED)
        case code.Remember():
            repetitions.remember(frame, statement.slots)
        case code.Emit() if not frame.trial:
            _emit(frame, statement)
        case code.If():
            _if(frame, statement)
        case code.Loop():
            _loop(frame, statement)


def assign(frame: Frame, var: code.Var, new: Value, changes: bool = False) -> None:
    if var in frame.job.watchers and not frame.trial:
        frame.job.watchers[var](frame, new)
    if isinstance(held := frame.locals.get(var), Variable):
        held.set(new)
    elif var in frame.job.program.graph.slots:
        _write_to_state(frame, var, new)
    else:
        frame.locals[var] = Variable(frame.function, frame.job.shapes[var], new) if changes else new


def _write_to_state(frame: Frame, var: code.Var, new: Value) -> None:
    home = frame.home_of(var)
    place = frame.place_of(home)
    if home.is_flagged:
        place[-1] = 1
    if not isinstance(queue := home.shape, Queue):
        storage.store(place, home.shape, new)
    elif isinstance(new, Buffer) and new.home is home:
        place[0], place[1] = new.start, new.end
    else:
        filled, end = Buffer(place + 2, 0, 0, queue.element), frame.function.mutable()

        def append(item: Value) -> None:
            frame.function.stop_if(less(queue.capacity - 1, end.value))
            storage.store(filled.place_of(end.value), queue.element, item)
            end.add(1)

        sequences.each(frame, new, queue.element, append)
        place[0], place[1] = 0, end.value


def _emit(frame: Frame, event: code.Emit) -> None:
    """Tells the job of an event. Its values are worked out even where nobody listens, since that may fail."""
    values = tuple(value(frame, expression) for expression in event.values)
    frame.owe(limits.ROUNDS // limits.SAYS if event.keyword == "say" else 0)
    if frame.job.hear:
        frame.job.hear(frame, event, values)


def count_branch(frame: Frame, span: Span | None, condition: Int) -> None:
    if frame.job.counters:
        frame.count((span, True), truth(condition))
        frame.count((span, False), negation(condition))


def _if(frame: Frame, branch: code.If) -> None:
    function, condition = frame.function, truth(integer(frame, branch.condition))
    count_branch(frame, branch.span, condition)
    match branch.then, branch.otherwise:
        case [code.Store(target=target, value=stored)], [] if not isinstance(condition, int):
            if parts := function.attempt(
                lambda: (integer(frame, stored), integer(frame, target), index_of(frame, target)),
                expressions.CHEAPER_THAN_A_BRANCH,
            ):
                new, old, index = parts
                frame.write(target.base, index, select(condition, new, old))
                return
    function.either(condition, lambda: write_block(frame, branch.then), lambda: write_block(frame, branch.otherwise))


def _loop(frame: Frame, loop: code.Loop) -> None:
    if loop.var is None:
        with frame.function.loop() as repeating, frame.repeated():
            repeating.leave_unless(integer(frame, loop.subject))
            frame.spend()
            frame.count((loop.span, True))
            write_block(frame, loop.body)
        return
    var, sequence = loop.var, value(frame, loop.subject)

    def one_round(member: Value) -> None:
        frame.count((loop.span, True))
        write_block(frame.binding({var: member}), loop.body)

    items = sequences.unrolled(frame, sequence, loop)
    frame.owe(len(items or ()) if loop.span else 0)
    for member in items or ():
        one_round(member)
    if items is None:
        (sequences.each_round if loop.span else sequences.each)(frame, sequence, frame.job.shapes[var], one_round)


def do(frame: Frame, procedure: code.Procedure, arguments: list[Value]) -> None:
    def write_body(inner: Frame) -> None:
        if procedure.span and calls_several(procedure):
            inner.spend()
        write_block(attrs.evolve(inner, trial=frame.trial, drops_arrays=frame.drops_arrays), procedure.body)

    key = procedure, frame.trial, frame.drops_arrays
    expressions.call_shared(frame, key, dict(zip(procedure.parameters, arguments, strict=True)), write_body)
