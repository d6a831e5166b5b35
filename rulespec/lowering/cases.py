"""Expressions that come to one of a few constants, such as a list for each player."""

from collections.abc import Callable
from itertools import count
from typing import Any

from rulespec.lowering import expressions as build
from rulespec.program import code
from rulespec.program.code import Const, Expr, Var
from rulespec.program.operations import Op
from rulespec.stack import deep

MOST_PARTS = 1000


def for_each_case(whole: Expr, argument: Expr, change: Callable[[Any, Expr], Expr]) -> Expr | None:
    """Puts `change(constant, argument)` in the place of each constant that the expression can come to.

    So the work on each is done now. Gives None if the expression can come to anything else. The argument must be a
    local or a constant.
    """
    parts = count()

    @deep
    def changed(expression: Expr, given: Expr) -> Expr | None:
        match expression if next(parts) < MOST_PARTS else None:
            case Const(value=value):
                return change(value, given)
            case code.Fail():
                return expression
            case code.Apply(op=Op.ITEM, arguments=(Const() as table, index)):
                entries = [change(value, given) for value in table.value]
                known = tuple(entry.value for entry in entries if isinstance(entry, Const))
                return build.item(Const(known), index) if len(known) == len(entries) else None
            case code.Select(condition=condition) as select:
                then, otherwise = changed(select.then, given), changed(select.otherwise, given)
                return then and otherwise and build.select(condition, then, otherwise)
            case code.Let() as let:
                return (body := changed(let.body, given)) and build.let(let.var, let.value, body)
            case code.Call(function=called, arguments=arguments):
                body = changed(called.body, passed := Var("passed"))
                return body and build.call(
                    code.Function((*called.parameters, passed), body, called.span), *arguments, given
                )
        return None

    return changed(whole, argument)
