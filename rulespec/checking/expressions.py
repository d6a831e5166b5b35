"""Checks an expression and lowers it. Operators and the meanings of names have modules of their own."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import attrs

from rulespec.builtins.collections import gather, run_of
from rulespec.builtins.registry import Comprehension, Loop
from rulespec.checking import calls, names, operators, references
from rulespec.checking.context import NOBODY, Context, Local
from rulespec.diagnostics import Span
from rulespec.errors import RulesError, each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.values import Value
from rulespec.program.code import Const, Expr, Var, Wording
from rulespec.program.evaluator import Evaluator
from rulespec.program.types import CELLS, NUMBER, PATH, TRUTH, Type
from rulespec.stack import deep
from rulespec.syntax import tree
from rulespec.syntax.parser import parse_template

T = TypeVar("T")

EXPECTED_NOUNS = {"player": "player", "steps": "pattern", "path": "pattern"}


@deep
def check(context: Context, expression: tree.Expression, noun: str = "") -> Value:
    """Checks and lowers an expression. `noun` is what an unknown name was probably meant to be."""
    checker = context.checker
    try:
        checker.descend(expression.span)
        match expression:
            case tree.Number():
                return Value(NUMBER, Const(expression.value), expression.span)
            case tree.Name():
                return references.use(context, expression, None, expression.span, noun)
            case tree.Call():
                return references.use(context, expression.function, expression.arguments, expression.span, noun)
            case tree.Member():
                return references.member(context, expression)
            case tree.Operation():
                return operators.operate(context, expression)
            case tree.Generator(value=None):
                return _filter(context, expression)
            case tree.Text():
                raise mistake(expression.span, "text is no value", "name the things that it could say with an `enum`")
        raise mistake(expression.span, "only `count`, `any`, `sum`, `union` and the like can take `... for x in S`")
    finally:
        checker.depth -= 1


def check_all(context: Context, expressions: tuple[tree.Expression, ...]) -> list[Value]:
    return each(expressions, lambda expression: check(context, expression))


def typed(context: Context, expression: tree.Expression, wanted: Type) -> Expr:
    return values.convert(check(context, expression, EXPECTED_NOUNS.get(wanted.kind, "")), wanted)


def definite(context: Context, expression: tree.Expression, wanted: Type) -> Expr:
    """Checks a cell or a player, where `nothing` has no meaning."""
    return build.something(typed(context, expression, wanted), expression.span, str(wanted))


def constant(context: Context, expression: tree.Expression) -> Value:
    value = values.as_kind(check(context, expression))
    if value.type == PATH:
        raise mistake(expression.span, "a path pattern cannot be stored", "declare it with `pattern`")
    return attrs.evolve(value, code=known(value.code, value.span))


def known(expression: Expr, span: Span) -> Const:
    """Works out what must be known before the game starts."""
    if expression.free:
        reads = "depends on who `me` is" if NOBODY in expression.free else "reads the state of the game"
        raise mistake(span, f"this must be known before the game starts, but it {reads}")
    return Const(Evaluator().value(expression, {}))


def constant_number(context: Context, expression: tree.Expression) -> int:
    return int(known(typed(context, expression, NUMBER), expression.span).value)


def bind_member(context: Context, name: tree.Name, source: tree.Expression) -> tuple[Context, Var, Expr]:
    """Opens a scope in which the name is a member of the source, and gives it, the member's local and the sequence."""
    inner = context.inner()
    names.refuse_cell_name(context.checker, name)
    whole = check(context, source)
    sequence, type = values.walk(whole)
    var = Var(name.text, certain=whole.type.kind != "list")
    member = values.member_value(type, var, name.span)
    inner.locals[name.text] = Local(member.type, member.code, name.span)
    return inner, var, sequence


def comprehension(context: Context, generator: tree.Generator) -> Comprehension:
    last, loops, errors = generator.loops[-1].variable, list[Loop](), list[RulesError]()

    def noting_errors(work_out: Callable[[], T], otherwise: T) -> T:
        try:
            return work_out()
        except RulesError as error:
            errors.append(error)
            return otherwise

    for loop in generator.loops:
        unknown = context.inner()
        unknown.locals[loop.variable.text] = Local(None, NOBODY, loop.variable.span)
        context, var, sequence = noting_errors(
            partial(bind_member, context, loop.variable, loop.source), (unknown, NOBODY, build.pack())
        )
        test = loop.condition and noting_errors(partial(typed, context, loop.condition, TRUTH), None)
        loops.append(Loop(var, sequence, test or build.ONE))
    value = noting_errors(partial(check, context, generator.value or last), None)
    if errors or value is None:
        raise RulesError(diagnostic for error in errors for diagnostic in error.diagnostics)
    if value.type == PATH:
        raise values.wrong_type(value, CELLS)
    return Comprehension(loops, check(context, last), value)


def _filter(context: Context, generator: tree.Generator) -> Value:
    loop = comprehension(context, generator)
    member = values.singleton(loop.member)
    mask = gather(calls.Use(context, generator.span), loop, 0, lambda total: build.union(total, member.code))
    return Value(member.type, mask, generator.span)


def template(context: Context, text: tree.Text) -> tuple[Wording, tuple[Expr, ...]]:
    parts = each(parse_template(text), lambda part: part if isinstance(part, str) else printable_value(context, part))
    wording = tuple(part if isinstance(part, str) else part.type for part in parts)
    return wording, tuple(part.code for part in parts if isinstance(part, Value))


def printable_value(context: Context, expression: tree.Expression) -> Value:
    if isinstance(expression, tree.Generator) and expression.value:
        return run_of(calls.Use(context, expression.span), comprehension(context, expression))
    value = check(context, expression)
    if value.type == PATH:
        raise mistake(expression.span, "a path pattern has no text", f"write `{expression.span.text} of CELLS`")
    return value
