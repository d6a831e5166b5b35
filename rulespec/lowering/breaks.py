"""Makes a loop with a `break` from ordinary branches, and a local that says whether it has been left."""

from rulespec.lowering import expressions as build
from rulespec.lowering.statements import when
from rulespec.program import code
from rulespec.program.code import Block, Statement, Var
from rulespec.stack import deep


def leave(is_left: Var) -> Statement:
    return code.Assign(is_left, build.ONE)


def breakable(loop: code.Loop, is_left: Var) -> Block:
    if not _may_leave(loop.body, is_left):
        return (loop,)
    body, going = _cut_short(loop.body, is_left), build.negate(is_left)
    subject, body = (loop.subject, when(going, body)) if loop.var else (build.both(going, loop.subject), body)
    return code.Assign(is_left, build.ZERO), code.Loop(loop.var, subject, body, loop.span)


@deep
def _may_leave(block: Block, is_left: Var) -> bool:
    def in_it(statement: Statement) -> bool:
        if isinstance(statement, code.If):
            return _may_leave(statement.then + statement.otherwise, is_left)
        if isinstance(statement, code.May):
            return _may_leave(statement.body, is_left)
        return isinstance(statement, code.Assign) and statement.var is is_left

    return any(map(in_it, block))


@deep
def _must_leave(block: Block, is_left: Var) -> bool:
    def in_it(statement: Statement) -> bool:
        if isinstance(statement, code.If):
            return _must_leave(statement.then, is_left) and _must_leave(statement.otherwise, is_left)
        return isinstance(statement, code.Assign) and statement.var is is_left

    return any(map(in_it, block))


@deep
def _cut_short(block: Block, is_left: Var) -> Block:
    """Puts what follows a `break` out of its way: in the other branch if it can, so that steps keep their shape."""
    at = next((at for at, statement in enumerate(block) if _may_leave((statement,), is_left)), None)
    if at is None:
        return block
    statement, rest = block[at], block[at + 1 :]
    if isinstance(statement, code.If):
        then, otherwise = statement.then, statement.otherwise
        if _must_leave(then, is_left):
            otherwise, rest = otherwise + rest, ()
        elif _must_leave(otherwise, is_left):
            then, rest = then + rest, ()
        statement = code.If(
            statement.condition, _cut_short(then, is_left), _cut_short(otherwise, is_left), statement.span
        )
    elif isinstance(statement, code.May):
        statement = code.May(_cut_short(statement.body, is_left), statement.chooser, statement.span)
    return *block[:at], statement, *(when(is_left, (), _cut_short(rest, is_left)) if rest else ())
