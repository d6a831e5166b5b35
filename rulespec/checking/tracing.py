"""Puts probes around a statement's code, in a traced program.

A traced program must be able to take over the ordinary one's states. So a probe reads no local that the code beside it
does not read: `let n = count(mine)` works the count out a second time, since reading `n` could give it a slot.
"""

from rulespec.checking.context import Context
from rulespec.program import code
from rulespec.program.code import Block
from rulespec.program.probes import Probe
from rulespec.syntax import tree


def with_probes(context: Context, statement: tree.Statement, lowered: Block) -> Block:
    # A step stops short of a `turn`, and a `given` is no part of a step.
    if isinstance(statement, tree.Turn) or (isinstance(statement, tree.Choose) and statement.keyword == "given"):
        return lowered
    if isinstance(statement, tree.Binding):
        lowered = _with_value(context, statement, lowered)
    line = code.Emit(Probe.LOOP if isinstance(statement, tree.For | tree.While) else Probe.LINE, statement.span)
    # A choice belongs to the step that answers it, not to the one that stops there.
    return (lowered[0], line, *lowered[1:]) if isinstance(statement, tree.Choose) else (line, *lowered)


def _with_value(context: Context, statement: tree.Binding, lowered: Block) -> Block:
    local = context.locals[statement.name.text]
    assert local.type
    place, value = len(lowered), local.code
    for index, each in enumerate(lowered):
        if isinstance(each, code.Assign) and each.var is local.code:
            place, value = index, each.value
    if value is local.code and not (isinstance(value, code.Const) or isinstance(statement, tree.Choose)):
        return lowered
    return (*lowered[:place], code.Emit(Probe.VALUE, statement.span, (local.type,), (value,)), *lowered[place:])
