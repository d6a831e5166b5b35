"""Checks `choose`, `given` and `may`."""

import attrs

from rulespec import limits
from rulespec.builtins.registry import Place
from rulespec.checking import expressions, statements
from rulespec.checking.context import Context
from rulespec.diagnostics import Span
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import families, values
from rulespec.lowering.statements import when
from rulespec.lowering.values import Value
from rulespec.program import code
from rulespec.program.code import Block, Expr, Statement, Var
from rulespec.program.probes import Probe
from rulespec.program.types import NUMBER, RANGE, STEPS, Type
from rulespec.syntax import tree

ASKING_PLACES = (Place.MOVE, Place.PLAY, Place.UNUSED)


def _refuse_unless_asking(context: Context, span: Span, keyword: str) -> None:
    if context.place not in ASKING_PLACES:
        advice = 'play steps with `moves "..."`' if context.place is Place.EXAMPLE else "put it in a move or in `play`"
        raise context.misplaced(span, keyword, f"it is a choice; {advice}")


def members_of_set(source: Value, keyword: str) -> tuple[Expr, Type]:
    if source.type.kind == "list":
        hint = f"pick a place with `{keyword} i in 1..{source.type.length}`, then read `{source.operand}[i]`"
        hint += "; a set in braces would drop any repeats"
        raise mistake(source.span, f"`{keyword}` picks from a set, and this is a list", hint)
    return values.walk(source)


def choose(context: Context, statement: tree.Choose) -> list[Statement]:
    _refuse_unless_asking(context, statement.span, statement.keyword)
    context.open_givens -= {given for given in context.open_givens if given.depth < context.depth}
    var, is_given = Var(statement.name.text, certain=True), statement.keyword == "given"
    reader, reads = statements.reading_givens(context)
    source = _source(reader, statement)
    if source.picks and reads:
        # A set is picked by its number in a family, so the family must do without the leave to read a `given`.
        source = _source(context, statement)
    block: list[Statement]
    is_secret = statement.manner == "secretly"
    if source.picks:
        type = source.type
        block = [code.Choose(*pick, context.me, False, statement.span, True, is_secret) for pick in source.picks]
        choice = code.Choose(var, build.pack(), type, context.me, False, statement.span)
        block += [code.Assign(var, source.code), code.Label((type,), (var,), of_choice=True, choice=choice)]
    else:
        sequence, type = members_of_set(source, statement.keyword)
        block = [code.Choose(var, sequence, type, context.me, is_given, statement.span, is_secret=is_secret)]
    context.checker.choices.setdefault(statement.span, type)
    local = statements.bind(context, statement.name, values.member_value(type, var, statement.name.span), block)
    if is_given:
        local.given = local
        context.open_givens.add(local)
    if statement.written:
        block.append(code.Label(*expressions.template(context, statement.written), of_choice=True))
    return block


def _source(context: Context, statement: tree.Choose) -> Value:
    is_one = not (statement.keyword == "given" or statement.amount)
    inner = attrs.evolve(context, choosing_from=statement.source.span if is_one else None)
    source = expressions.check(inner, statement.source)
    return _subsets(context, source, statement.amount) if statement.amount else source


def _subsets(context: Context, source: Value, amount: tree.Expression) -> Value:
    members_of_set(source, "choose")
    whole = values.as_mask(source)
    if whole.type == STEPS:
        raise mistake(
            source.span, "several can be chosen of cells, players, enum values, kinds or numbers, not of steps"
        )
    if amount.span.text == "any" and "any" not in context.locals:
        sizes = Value(RANGE, build.pack(0, limits.CELLS_AND_SLOTS), amount.span)
    else:
        sizes = expressions.check(context, amount)
    if sizes.type not in (NUMBER, RANGE):
        raise values.wrong_type(sizes, "`any`, a number or a range of numbers")
    ends = (build.item(sizes.code, end) if sizes.type == RANGE else sizes.code for end in (0, 1))
    family = families.subsets(whole.code, *ends)
    return Value(whole.type, family.member, source.span, picks=family.picks)


def may(context: Context, statement: tree.May) -> Block:
    with context.checker.report.collecting():
        _refuse_unless_asking(context, statement.span, "may")
    body = context.checker.probe(Probe.YES, statement.span) + statements.check_block(context, statement.body)
    is_secret = statement.manner == "secretly"
    if not statement.otherwise:
        return (code.May(body, context.me, statement.span, is_secret),)
    is_taken, otherwise = Var("is taken"), statements.check_block(context, statement.otherwise)
    offer = code.May((*body, code.Assign(is_taken, build.ONE)), context.me, statement.span, is_secret)
    return code.Assign(is_taken, build.ZERO), offer, *when(is_taken, (), otherwise)
