"""What players see. It is checked after the rules, and leaves no trace in their code."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from rulespec.attachments import PICTURE, lacks_namespace
from rulespec.builtins.registry import Place
from rulespec.checking import cell_names, expressions, tables
from rulespec.checking.context import Checker, Context, Local
from rulespec.checking.operators import decided
from rulespec.diagnostics import did_you_mean, listed, shortened
from rulespec.errors import RulesError, already_reported, each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.values import Value
from rulespec.program import code, masks
from rulespec.program.components import Kind
from rulespec.program.evaluator import Evaluator
from rulespec.program.looks import Aspect, Hole, Look, Telling
from rulespec.program.notation import names_of, write_value
from rulespec.program.types import CELLS, KIND, PLAYER, TRUTH, Type
from rulespec.sheets import KEY
from rulespec.syntax import tree
from rulespec.syntax.parser import parse_template
from rulespec.variants import Definition

# What each clause can be said of.
SUBJECTS = {
    "called": ("player", "place", "value", "enum", "piece", "zone", "var", "option", "move", "end"),
    "marked": ("piece",),
    "picture": ("piece",),
    "told": ("move", "choice"),
    "sorted": ("zone",),
    "quiet": ("var",),
    "lined": ("board",),
}
# A picture's name is tried out only if it can be filled in so few ways.
MOST_PICTURES_TRIED = 256
Part = str | tuple[Value, Aspect]
Parameters = dict[str, tuple[Type, code.Var]]


def check_looks(checker: Checker) -> None:
    """Fills in `components.looks`. An inherited look that does not fit the variant is left out without a word."""
    spec, looks, seen = checker.spec, _Looks(checker), dict[object, tree.Look]()
    top, shown = spec.layer_of(spec.header), checker.components.looks
    files, used = {source: index for index, source in enumerate(spec.layers)}, set(checker.used)
    # The latest file has the say, and one with a condition is tried before one without.
    others = [look for look in spec.looks if look.keyword != "names"]
    for look in sorted(others, key=lambda it: (-files[it.span.source], not it.condition, it.sort != "choice")):
        is_own = spec.layer_of(look.span) == top
        with checker.report.collecting() if is_own else checker.leniently():
            looks.add(look, is_own)
            if is_own and look.sort and not (look.condition or look.at):
                first = seen.setdefault((look.span.source, look.keyword, look.sort, look.name.text), look)
                if first is not look:
                    message = f"`{look.name.text}` has a `{look.keyword}` already"
                    raise mistake(look.span, message, "remove one of them", [(first.span, "it is here")])
    for look in (look for look in spec.looks if look.keyword == "names"):
        with checker.report.collecting() if spec.layer_of(look.span) == top else checker.leniently():
            names = cell_names.names_in(checker, look)
            shown.cell_names = cell_names.merged(checker, shown.cell_names, names, look.span)
            if not spec.was_added(look):
                checker.components.cell_names = cell_names.merged(
                    checker, checker.components.cell_names, names, look.span
                )
    for enum, fields in checker.tables.items():
        # A sheet writes the names of its values as people do.
        for index, entry in fields[KEY].entries.items() if KEY in fields and enum else ():
            if entry.where and isinstance(entry.value, tree.Text):
                shown.names.setdefault(("name", checker.components.enums[enum][index]), entry.value.value)
    with checker.leniently():
        shown.captions = tables.captions(checker)
    shown.helpers = {each.declaration.span for each in checker.used - used if isinstance(each, Definition)}
    places = {look.span: index for index, look in enumerate(spec.looks)}
    for in_order in (shown.shades, shown.fences, shown.panels):
        in_order.sort(key=lambda look: places[look.span])


class _Looks:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.spec, self.components = checker, checker.spec, checker.components

    def add(self, look: tree.Look, is_own: bool) -> None:
        looks = self.components.looks
        if not look.sort:
            {"shade": looks.shades, "fence": looks.fences, "panel": looks.panels}[look.keyword].append(self.table(look))
            return
        name = self.subject(look)
        if look.condition and look.sort != "piece" and look.keyword != "told":
            raise mistake(look.condition.span, f"the `{look.keyword}` of a {look.sort} cannot have a `when`")
        if look.sort == "piece":
            made = self.of_piece(look, self.components.kinds[name], is_own)
            looks.pieces.setdefault((look.keyword, name), []).append(made)
        match look.keyword:
            case "called":
                words = [part for part in _parts_of(look) if isinstance(part, str)]
                if len(words) == len(_parts_of(look)) and not look.condition:
                    looks.names.setdefault(
                        (look.sort if look.sort in ("move", "end") else "name", name), "".join(words)
                    )
                elif look.sort != "piece":
                    raise mistake(look.values[0].span, f"the name of a {look.sort} is plain text, with no `{{...}}`")
            case "told" if not look.at or look.at in self.checker.choices:
                looks.tellings.append(Telling(look.sort, name, look.at, self.told(look)))
            case "sorted":
                looks.orders.setdefault(name, tuple(map(self.sort_key, look.values)))
            case "quiet":
                looks.quiet.add(name)
            case "lined":
                if self.components.grid.hex or not self.components.grid.size:
                    raise mistake(look.span, "only a board of squares can be `lined`")
                looks.is_lined = True

    def subject(self, look: tree.Look) -> str:
        """Finds the name of what a clause is said of."""
        sorts = SUBJECTS[look.keyword]
        if look.sort not in sorts:
            hint = did_you_mean(look.sort, sorts, f"write {listed([f'`look {sort} ...`' for sort in sorts], 'or')}")
            raise mistake(look.span, f"`{look.keyword}` cannot be said of a {shortened(look.sort)}", hint)
        if look.sort == "board" or look.at:
            return look.name.text
        name = look.name.text
        if look.sort == "choice":
            known = [choose.name.text for scope in self.scopes.values() for choose in scope]
        elif look.sort in ("move", "end"):
            name, known = self.spec.meant_by(look.sort, look.name), list(self.spec.namespaces[look.sort])
        else:
            name = self.spec.meant_by("name", look.name)
            known = [text for text, entry in self.checker.names.items() if entry.keyword == look.sort]
        if name not in known:
            hint = did_you_mean(name, known, f"it has {listed(dict.fromkeys(known), most=10)}" if known else "")
            raise mistake(look.name.span, f"there is no {look.sort} called `{shortened(name)}`", hint)
        return name

    def sort_key(self, key: tree.Expression) -> str:
        known = [*self.components.attributes, "kind", "owner"]
        if (text := key.span.text) not in known:
            hint = did_you_mean(text, known, f"a zone can be sorted by {listed(known, 'or')}")
            raise mistake(key.span, f"no piece has an attribute `{shortened(text)}`", hint)
        return text

    def table(self, look: tree.Look) -> Look:
        """Checks a `shade`, a `fence` or a `panel`."""
        me = code.Var("me", certain=True)
        context, parameters = self.checker.context(Place.LOOK, me), {"me": (PLAYER, me)}
        if look.condition:
            context = context.switched_off(decided(expressions.typed(context, look.condition, TRUTH), False))
        if look.keyword == "panel":
            return _look(context, look, _template(context, look), parameters)
        context.grid(look.span)
        if not self.components.grid.size:
            raise mistake(look.span, f"a `{look.keyword}` goes on the board, and this game has none")
        if look.keyword == "fence":
            found = each(look.values, lambda region: _regions(expressions.check(context, region)))
        else:
            player = expressions.typed(context, look.values[1], PLAYER) if look.values[1:] else build.NONE
            cells = expressions.typed(context, look.values[0], CELLS)
            found = [Value(CELLS, cells, look.span), Value(PLAYER, player, look.span)]
        return _look(context, look, [(value, Aspect.VALUE) for value in found], parameters)

    def of_piece(self, look: tree.Look, kind: Kind, is_own: bool) -> Look:
        if self.checker.broken_attributes:
            raise already_reported()
        types = {"owner": PLAYER, "kind": KIND} | {name: field.type for name, field in kind.attributes.items()}
        context = self.checker.context(Place.CONSTANT)
        parameters = _bound(context, look, types)
        parts = _template(context, look)
        made = _look(context, look, parts, parameters)
        holes = [hole for hole in (*made.parts, made.condition) if isinstance(hole, Hole)]
        if any(
            hole.function.body.free - set(hole.function.parameters) or hole.aspect is not Aspect.VALUE for hole in holes
        ):
            message = f"`{look.keyword}` can read only the piece's attributes, `owner`, `kind` and constants"
            raise mistake(look.span, message)
        if look.keyword == "picture":
            span = look.values[0].span
            PICTURE.check_name(
                "".join(part if isinstance(part, str) else f"{{{part[0].span.text}}}" for part in parts), span
            )
            for name in self.picture_names(made, kind) if is_own and self.checker.spec.looks_at_disk else ():
                if not (path := PICTURE.find(name, span)):
                    hint = PICTURE.advice_for_missing(name, span, "the piece is drawn without it")
                    self.checker.report.warn(span, f"there is no picture called `{shortened(name)}`", hint)
                elif lacks_namespace(path):
                    hint = 'begin it with `<svg xmlns="http://www.w3.org/2000/svg"`'
                    self.checker.report.warn(span, f"a browser will not draw `{shortened(name)}`", hint)
        return made

    def picture_names(self, look: Look, kind: Kind) -> list[str]:
        """Fills in a picture's name in every way, if they can be listed."""

        def possible(name: str, type: Type) -> Any:
            field = kind.attributes.get(name)
            if field is None:
                return (
                    [list(self.components.kinds).index(kind.name)]
                    if type == KIND
                    else range(len(self.components.players))
                )
            if field.domain is not None and not type.member:
                return field.domain if isinstance(field.domain, range) else list(masks.members(field.domain))
            if type.kind in ("player", "kind", "enum"):
                return range(len(names_of(self.components, type)))
            return (0, 1) if type == TRUTH else ()

        ways = itertools.product(*(possible(*pair)[:MOST_PICTURES_TRIED] for pair in look.reads.items()))
        names = []
        for way in itertools.islice(ways, MOST_PICTURES_TRIED):

            def value(hole: Hole, way: tuple[int, ...] = way) -> object:
                return Evaluator().value(hole.function.body, dict(zip(hole.function.parameters, way, strict=True)))

            try:
                if look.condition is None or value(look.condition):
                    parts = (
                        p if isinstance(p, str) else write_value(self.components, p.type, value(p)) for p in look.parts
                    )
                    names.append("".join(parts))
            except RulesError:
                continue
        return list(dict.fromkeys(names))

    def told(self, look: tree.Look) -> Look:
        """Checks a `told`, which sees the choices of the moves that it may be told in."""

        def is_meant(choose: tree.Choose) -> bool:
            return look.sort == "choice" and (choose.span == look.at if look.at else choose.name.text == look.name.text)

        move = look.name.text if look.sort == "move" else None
        visible = [c for name, scope in self.scopes.items() if name == move or any(map(is_meant, scope)) for c in scope]
        choices = self.checker.choices
        # Of two choices with one name, the one that is told of counts, or else the first.
        types = {c.name.text: choices.get(c.span) for c in (*reversed(visible), *filter(is_meant, visible))}
        me = code.Var("me", certain=True)
        context = self.checker.context(Place.TOLD, me)
        parameters = {"me": (PLAYER, me)} | _bound(context, look, {name: it for name, it in types.items() if it})
        return _look(context, look, _template(context, look), parameters)

    @cached_property
    def scopes(self) -> dict[str, list[tree.Choose]]:
        """The choices of each move, and under "" of the `play`, with those of the rules that they run."""
        roots = self.spec.namespaces["move"] | dict(zip([""], self.spec.declared("play"), strict=False))
        return {name: list(self.choices_of(root)) for name, root in roots.items()}

    def choices_of(self, root: Definition) -> Iterator[tree.Choose]:
        reached, rules = [root], self.spec.namespaces["rule"]
        for definition in reached:
            bodies = (it.declaration.body for it in definition.history() if isinstance(it.declaration, tree.Routine))
            for statement in (statement for body in bodies for statement in tree.walk(body)):
                if isinstance(statement, tree.Choose) and statement.keyword == "choose":
                    yield statement
                elif isinstance(statement, tree.Do):
                    name = statement.rule.function if isinstance(statement.rule, tree.Call) else statement.rule
                    if (rule := rules.get(self.spec.meant_by("rule", name))) and rule not in reached:
                        reached.append(rule)


def _bound(context: Context, look: tree.Look, types: dict[str, Type]) -> Parameters:
    parameters = {name: (type, code.Var(name)) for name, type in types.items()}
    for name, (type, var) in parameters.items():
        member = values.member_value(type, var, look.span)
        context.locals[name] = Local(member.type, member.code, look.span)
    return parameters


def _regions(value: Value) -> Value:
    is_list = value.type.kind == "list" and value.type.member == CELLS
    return value if is_list else Value(CELLS, values.convert(value, CELLS), value.span)


def _parts_of(look: tree.Look) -> list[str | tree.Expression]:
    text = look.values[0]
    assert isinstance(text, tree.Text)
    if look.keyword != "marked" and not text.value.strip():
        raise mistake(text.span, f"the text of a `{look.keyword}` cannot be empty")
    return parse_template(text)


def _template(context: Context, look: tree.Look) -> list[Part]:
    return each(_parts_of(look), lambda part: part if isinstance(part, str) else _hole(context, part))


def _hole(context: Context, expression: tree.Expression) -> tuple[Value, Aspect]:
    """Checks what stands between braces. Only there can `.piece` and `.about` give words."""
    inner, aspect = expression, Aspect.PIECE
    if context.place is Place.TOLD and isinstance(inner, tree.Call) and inner.function.text == "before":
        inner, aspect = inner.arguments[0] if len(inner.arguments) == 1 else inner, Aspect.EARLIER_PIECE
    if isinstance(inner, tree.Member) and inner.name.text not in context.components.attributes:
        if inner.name.text == "piece":
            cell = (
                tree.Call(expression.span, expression.function, (inner.subject,))
                if isinstance(expression, tree.Call)
                else inner.subject
            )
            return Value(CELLS, expressions.typed(context, cell, CELLS), expression.span), aspect
        value = (
            expressions.check(context, inner.subject) if inner.name.text == "about" and inner is expression else None
        )
        if value and "about" not in context.checker.tables.get(value.type.name, ()):
            if value.type.kind != "enum":
                raise mistake(value.span, f"this is {value.type}, and only a value of an enum has an `about`")
            return value, Aspect.ABOUT
    return expressions.printable_value(context, expression), Aspect.VALUE


def _look(context: Context, look: tree.Look, parts: list[Part], parameters: Parameters) -> Look:
    test = look.condition and Value(TRUTH, expressions.typed(context, look.condition, TRUTH), look.condition.span)
    free = code.free_in(
        *(part[0].code for part in parts if not isinstance(part, str)), test.code if test else build.ONE
    )
    reads = {name: pair for name, pair in parameters.items() if pair[1] in free}

    def hole(value: Value, aspect: Aspect = Aspect.VALUE) -> Hole:
        return Hole(value.type, code.Function(tuple(var for _, var in reads.values()), value.code, value.span), aspect)

    holes = tuple(part if isinstance(part, str) else hole(*part) for part in parts)
    return Look(holes, hole(test) if test else None, {name: type for name, (type, _) in reads.items()}, look.span)
