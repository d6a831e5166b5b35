"""Checks the statements that change the state."""

from rulespec.builtins import BUILTINS, MEMBERS
from rulespec.builtins.effects import EFFECTS, Site
from rulespec.builtins.registry import ANYTHING, Place
from rulespec.checking import choices, expressions, fields, names, references, secrets, statements
from rulespec.checking.context import Context
from rulespec.diagnostics import Span
from rulespec.errors import each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.statements import ensure, held, store, when
from rulespec.lowering.values import Value
from rulespec.program import code
from rulespec.program.code import Expr, Mark, Statement, Var
from rulespec.program.operations import Op
from rulespec.program.slots import FROWNED_ON, PREFERENCE
from rulespec.program.types import CELL, NUMBER, TRUTH, Type
from rulespec.syntax import tree

Out = list[Statement]


def check(context: Context, statement: tree.Effect) -> Out:
    """Checks the operands against the effect's entry, and has the entry lower it."""
    entry = EFFECTS[statement.keyword]
    out: Out = _chance(context, statement.span, statement.keyword) if entry.is_chance else [Mark.EFFECT]

    def operand(pair: tuple[tree.Expression, Type]) -> Expr | Value:
        expression, wanted = pair
        if wanted == ANYTHING:
            return expressions.check(context, expression)
        return (expressions.definite if wanted == CELL else expressions.typed)(context, expression, wanted)

    given, aspect = secrets.without_aspect(context.checker, statement)
    checked = each(zip(given, entry.parameters, strict=False), operand)
    operands = [one if entry.reads_once or isinstance(one, Value) else held(one, out) for one in checked]
    spans = tuple(expression.span for expression in statement.operands)
    site = Site(context.components, context.checker.pieces, context.place, context.me, statement.span, spans, aspect)
    entry.lower(site, out, *operands)
    return out


def set_state(context: Context, target: tree.Expression, expression: tree.Expression) -> Out:
    """Checks a `set` of a var or of an attribute."""
    if isinstance(target, tree.Member):
        return _set_attribute(context, target, expression)
    name, arguments = (target.function, target.arguments) if isinstance(target, tree.Call) else (target, None)
    if not isinstance(name, tree.Name):
        raise mistake(target.span, "only a var, a local or an attribute of a piece can be set")
    entry = names.declared(context.checker, name)
    if entry is None and name.text not in BUILTINS:
        error = names.unknown(context, name, "var or local").diagnostics[0]
        raise mistake(name.span, error.message, error.hint or f"declare it first: `var {name.text} = ...`", error.notes)
    if entry is None or entry.keyword != "var":
        what = "built in" if entry is None else f"declared with `{entry.definition.declaration.keyword}`"
        raise mistake(name.span, f"`{name.text}` is {what}, so it cannot be set", "only a `var` or a local can")
    field = fields.variable(context.checker, entry, name.span)
    value = fields.storable(context.checker, field, expressions.check(context, expression))
    return [Mark.EFFECT, code.Store(references.variable_slot(context, field, name, arguments), value)]


def _set_attribute(context: Context, target: tree.Member, expression: tree.Expression) -> Out:
    out: Out = [Mark.EFFECT]
    name = target.name
    if name.text in MEMBERS and name.text not in context.components.attributes:
        hint = {
            "owner": "write `convert CELLS to PLAYER`",
            "kind": "`place` a piece of the new kind there, with its owner",
        }
        raise mistake(name.span, f"`{name.text}` cannot be set", hint.get(name.text, "write `move a -> b`"))
    if name.text not in context.components.attributes and any(
        name.text in it for it in context.checker.tables.values()
    ):
        raise mistake(name.span, f"`{name.text}` is a field, and cannot be set", "keep what changes in a `var ... per`")
    expressions.check_all(context, (target, expression))
    field = references.attribute(context, name)
    cell = held(expressions.definite(context, target.subject, CELL), out)
    holds, failure = references.attribute_check(context, field, cell, target.span)
    out += ensure(holds, failure)
    value = expressions.check(context, expression)
    value = Value(field.type, held(values.convert(value, field.type), out), value.span)
    stored = value.code
    for kind in context.components.kinds.values():
        if name.text in kind.attributes and kind.attributes[name.text].domain is not None:
            checked = fields.storable(context.checker, kind.attributes[name.text], value)
            stored = build.select(build.has(build.load(kind.slot), cell), checked, stored)
    return [*out, store(field.slot, stored, cell)]


def _chance(context: Context, span: Span, keyword: str) -> Out:
    """Opens an effect that draws on the generator."""
    if context.is_planned:
        raise context.misplaced(span, keyword, "looking ahead would foretell its outcome", "in a planned move")
    if context.place is Place.POSITION:
        raise context.misplaced(span, keyword, "a text must always mean the same position")
    context.checker.chance_in_play |= context.place in (Place.PLAY, Place.MOVE) and not context.dead
    return [Mark.EFFECT, Mark.CHANCE]


def roll(context: Context, statement: tree.Roll) -> Out:
    out = _chance(context, statement.span, "roll")
    sequence, type = choices.members_of_set(expressions.check(context, statement.source), "roll")
    faces = held(sequence, out)
    out += ensure(build.some(faces), build.fail(statement.span, "there is nothing to `roll`: the set is empty"))
    index = Var("index")
    out.append(code.Draw(index, build.apply(Op.LENGTH, faces), faces, statement.span, type))
    rolled = held(build.item(faces, index), out, statement.name.text)
    if type == NUMBER and not statement.manner:
        context.checker.dice[rolled] = len(context.checker.dice)
    statements.bind(context, statement.name, values.member_value(type, rolled, statement.name.span), out)
    return out


def seldom(context: Context, statement: tree.Seldom) -> code.Block:
    """Notes that the condition holds, but only while the computer plays at random. Otherwise it is not worked out."""
    if context.place not in choices.ASKING_PLACES:
        raise context.misplaced(statement.span, "seldom", "it is advice about a step; put it in a move")
    condition, slot = expressions.typed(context, statement.condition, TRUTH), context.components.playout
    assert slot is not None
    return when(build.both(build.some(build.load(slot)), condition), [store(slot, FROWNED_ON)])


def prefer(context: Context, statement: tree.Prefer) -> Out:
    if not context.is_planned and context.place is not Place.UNUSED:
        raise context.misplaced(statement.span, "prefer", "write `planned move`", "outside a planned move")
    context.checker.prefers = True
    worth = expressions.typed(context, statement.worth, NUMBER)
    return [Mark.EFFECT, store(PREFERENCE, build.apply(Op.ADD, build.load(PREFERENCE), worth, span=statement.span))]
