"""Examples, their own statements, and invariants: the claims that a file makes about itself."""

from collections.abc import Iterator

from rulespec.builtins.registry import Place
from rulespec.checking import expressions, fields, names, statements
from rulespec.checking.context import Checker, Context
from rulespec.diagnostics import Span
from rulespec.errors import each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.statements import procedure, when
from rulespec.program import code
from rulespec.program.code import Block, Const, Var
from rulespec.program.game import Example, Invariant
from rulespec.program.notation import plain_value
from rulespec.program.slots import MOVER
from rulespec.program.types import PATH, TRUTH
from rulespec.syntax import tree

CONNECTIVES = ("and", "or", "not")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", "is not")


def check(context: Context, statement: tree.Seed | tree.Expect | tree.Script) -> Block:
    keyword = statement.keyword if isinstance(statement, tree.Script) else type(statement).__name__.lower()
    if context.place not in (Place.EXAMPLE, Place.UNUSED):
        advice = "; to refuse a step, write `require`" if keyword == "expect" else ""
        raise context.misplaced(statement.span, keyword, f"it belongs in an example{advice}")
    if isinstance(statement, tree.Seed):
        raise mistake(statement.span, "`seed` must be the first line of its example")
    if isinstance(statement, tree.Script):
        return (code.Emit(keyword, statement.span, (statement.text.value,)),)
    return _claim(context, statement.condition, expressions.typed(context, statement.condition, TRUTH), statement.span)


def _claim(context: Context, condition: tree.Expression, holds: code.Expr, span: Span) -> Block:
    """Lowers a condition that should hold. If it fails, it reports that and then the value of each part."""
    parts = (expressions.check(context.switched_off(True), part) for part in _parts(condition))
    shown = [part for part in parts if not isinstance(part.code, Const) and part.type != PATH]
    emits = [code.Emit("part", part.span, (part.type,), (part.code,)) for part in shown]
    return when(holds, (), [code.Emit("failed", span), *emits])


def _parts(condition: tree.Expression) -> Iterator[tree.Expression]:
    pending = [condition]
    while pending:
        match expression := pending.pop():
            case tree.Operation() if expression.operator in (*CONNECTIVES, *COMPARISONS):
                pending += reversed(expression.operands)
            case tree.Call(function=tree.Name(text="change"), arguments=(subject,)):
                yield from (expression, subject)
            case tree.Call(function=tree.Name(text="any" | "none"), arguments=(subject,)):
                yield expression if isinstance(subject, tree.Generator) and subject.value else subject
            case _:
                yield expression


def _sides(condition: tree.Expression) -> Iterator[tree.Expression]:
    pending = [condition]
    while pending:
        if isinstance(expression := pending.pop(), tree.Operation) and expression.operator == "or":
            pending += reversed(expression.operands)
        else:
            yield expression


def invariant(checker: Checker, declaration: tree.Invariant) -> Invariant:
    me = Var("me", certain=True)
    moves: list[int] = []
    with checker.report.collecting():
        named = each(declaration.after, lambda name: names.named_in(checker, "move", name))
        moves = [checker.move_names.index(move.declaration.name.text) for move in named]
    context = checker.context(Place.FINAL if declaration.at_end else Place.INVARIANT, me)
    holds = expressions.typed(context, declaration.condition, TRUTH)
    body = _claim(context, declaration.condition, holds, declaration.span)
    condition, sides = code.Function((me,), holds, declaration.condition.span), [*_sides(declaration.condition)]
    cases = [
        code.Function((me,), expressions.typed(context.switched_off(True), side, TRUTH), side.span)
        for side in (sides if sides[1:] else ())
    ]
    name = declaration.name.text
    after = frozenset(moves) or range(0 if declaration.at_end else len(checker.move_names))
    check = procedure(name, [me], body)
    return Invariant(name, after, declaration.at_end, check, declaration.span, condition, tuple(cases or [condition]))


def example(checker: Checker, declaration: tree.Example) -> Example:
    settings = each(declaration.options, lambda setting: fields.check_example_option(checker, *setting))
    wanted = {field.name: plain_value(checker.components, field.type, value) for field, value in settings}
    if checker.chosen_options:
        chosen = {name: str(value) for name, value in checker.chosen_options.items()}
        runnable = chosen == {name: str(value) for name, value in wanted.items()}
    else:
        runnable = all(field.default == value for field, value in settings)
    context = checker.context(Place.EXAMPLE, build.load(MOVER), dead=not runnable)
    body, seed = declaration.body, 0
    if body and isinstance(body[0], tree.Seed):
        with checker.report.collecting():
            seed = expressions.constant_number(checker.context(Place.CONSTANT), body[0].value)
        body = body[1:]
    statements.note_locals(context, body)
    title = declaration.name.text
    lowered = procedure(title, [], statements.check_block(context, body))
    return Example(title, wanted, seed, lowered if runnable else None, declaration.span)
