"""The `place` statement."""

import attrs

from rulespec.checking import expressions, fields, names, secrets
from rulespec.checking.context import Context
from rulespec.diagnostics import did_you_mean, listed
from rulespec.errors import already_reported, each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.pieces import first_empty
from rulespec.lowering.statements import held, when
from rulespec.program.code import Const, Expr, Mark, Statement, Var
from rulespec.program.components import Kind
from rulespec.program.types import CELLS, KIND, NOWHERE, PLAYER
from rulespec.syntax import tree

Out = list[Statement]


def _kind(context: Context, name: tree.Name) -> Kind:
    entry, kinds = names.declared(context.checker, name), context.components.kinds
    if entry and entry.keyword == "piece":
        return kinds[name.text]
    removal = context.checker.spec.dropped.get(("name", name.text))
    otherwise = f"the kinds are {listed(kinds)}" if kinds else f"declare it: `piece {name.text}`"
    misordered = "the kind follows the owner: `place OWNER KIND at ...`"
    hint = misordered if entry else did_you_mean(name.text, kinds, otherwise)
    notes = [(removal, "it is dropped here")] if removal else []
    raise mistake(name.span, f"there is no kind of piece called `{name.text}`", hint, notes)


def _attribute_values(context: Context, kind: Kind, settings: tree.Settings, out: Out) -> dict[str, Expr]:
    given: dict[str, Expr] = {}

    def setting(pair: tuple[tree.Name, tree.Expression]) -> None:
        name, expression = pair
        if name.text in context.checker.broken_attributes:
            raise already_reported()
        if name.text not in kind.attributes:
            hint = did_you_mean(name.text, kind.attributes, f"it has {listed(kind.attributes) or 'none'}")
            raise mistake(name.span, f"`{kind.name}` has no attribute `{name.text}`", hint)
        if name.text in given:
            raise mistake(name.span, f"`{name.text}` is given twice")
        value = fields.storable(context.checker, kind.attributes[name.text], expressions.check(context, expression))
        given[name.text] = held(value, out)

    each(settings, setting)
    return {name: Const(field.default) for name, field in kind.attributes.items()} | given


def _is_a_value(context: Context, kind: tree.Name) -> bool:
    entry, local = names.declared(context.checker, kind), context.locals.get(kind.text)
    is_local = local and (local.type in (KIND, None) or not (entry and entry.keyword == "piece"))
    return bool(is_local or (entry and entry.keyword in ("var", "let")))


def _kinds(context: Context, name: tree.Expression, out: Out) -> list[tuple[Expr, Kind]]:
    """Lists each kind that the name or the expression could stand for, and when it does."""
    if isinstance(name, tree.Name) and not _is_a_value(context, name):
        return [(build.ONE, _kind(context, name))]
    chosen = expressions.definite(attrs.evolve(context, wants_a_kind=True), name, KIND)
    chosen = chosen if isinstance(chosen, Var) else held(chosen, out)
    every = [(build.equal(chosen, index), kind) for index, kind in enumerate(context.components.kinds.values())]
    return [(applies, kind) for applies, kind in every if not build.is_const(applies, False)]


def place(context: Context, statement: tree.Place) -> Out:
    out: Out = [Mark.EFFECT]
    found: dict[str, Expr] = {"owner": build.NONE}
    cases: list[tuple[Expr, Kind, dict[str, Expr]]] = []

    def owner() -> None:
        if statement.owner:
            found["owner"] = held(expressions.typed(context, statement.owner, PLAYER), out)

    def piece() -> None:
        kinds = _kinds(context, statement.kind, out)
        if len(kinds) > 1 and statement.settings:
            hint = "place it, then `set` them"
            raise mistake(statement.settings[0][0].span, "attributes need a kind that is known in advance", hint)
        for applies, kind in kinds:
            if statement.owner and kind.neutral and len(kinds) == 1 and not build.is_const(found["owner"], NOWHERE):
                hint = f"write `place {kind.name} ...`"
                raise mistake(statement.owner.span, f"`{kind.name}` is neutral, so it has no owner", hint)
            cases.append((held(applies, out), kind, _attribute_values(context, kind, statement.settings, out)))

    def cells() -> None:
        target = expressions.check(context, statement.target)
        mask = values.convert(target, CELLS) if statement.everywhere else build.bit(first_empty(target, statement.span))
        found["cells"] = held(mask, out)

    each((owner, piece, cells), lambda part: part())
    for applies, kind, attributes in cases:
        whose = build.NONE if kind.neutral else found["owner"]
        out += when(applies, context.checker.pieces.place(kind, whose, attributes, found["cells"], statement.span))
        out += when(applies, secrets.laid_down(context, statement, found["cells"], whose))
    return out
