"""Options, vars and attributes: values with a type, and perhaps a set that they must stay in."""

import re

import attrs

from rulespec import limits
from rulespec.builtins.registry import Place
from rulespec.checking import expressions
from rulespec.checking.context import Checker, Entry, Local
from rulespec.diagnostics import Span, did_you_mean, listed, shortened
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.domains import allows, domain_text, is_allowed
from rulespec.lowering.values import Value
from rulespec.program import offsets, types
from rulespec.program.code import Const, Expr, Var
from rulespec.program.components import Field, Keys
from rulespec.program.notation import write_value
from rulespec.program.types import CELLS, EMPTY, NOTHING, NUMBER, NUMBERS, RANGE, STEPS, TRUTH, ZONE, Type
from rulespec.syntax import tree

_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,30}")


def described(checker: Checker, declaration: tree.Quantity, start: Value) -> Field:
    """Works out the field's type and domain, from its starting value and its `in`."""
    type: Type = {RANGE: NUMBERS, ZONE: CELLS}.get(start.type, start.type)
    if type.kind in ("list", "path"):
        raise mistake(start.span, f"this is {type}, which cannot be stored", "name it with `let` instead")
    domain: int | range | None = None
    if declaration.domain:
        allowed = expressions.constant(checker.context(Place.CONSTANT), declaration.domain)
        allowed = allowed if allowed.type == RANGE else values.as_mask(allowed)
        known = expressions.known(allowed.code, allowed.span).value
        domain = range(known[0], known[1] + 1) if allowed.type == RANGE else known
        member = allowed.type.member or STEPS
        type = values.as_kind(start).type if member == types.KIND else type
        wanted = types.set_of(member) if type.kind == "set" and member != STEPS else member
        if not values.fits(type, wanted):
            raise values.wrong_type(start, wanted)
        type = wanted
    if type in (NOTHING, EMPTY):
        hint = f"say what it may hold: `{declaration.name.text} = {start.span.text} in board`"
        raise mistake(start.span, f"the type of `{declaration.name.text}` cannot be told from {start.type}", hint)
    if type == STEPS:
        domain = offsets.ALL_DIRECTIONS & (domain if isinstance(domain, int) else offsets.ALL_DIRECTIONS)
    field = Field(declaration.name.text, type, domain, declaration.span, per_player=declaration.per_player)
    blank = _blank(checker, declaration, type)
    return attrs.evolve(field, is_clock=declaration.is_clock, blank=blank, is_secret=declaration.is_secret)


def _blank(checker: Checker, declaration: tree.Quantity, type: Type) -> str:
    blank = declaration.blank
    if blank is None:
        return ""
    if type in (NUMBER, TRUTH):
        raise mistake(blank.span, f"`blank` spells `nothing` or an empty set, and this var holds {type}")
    if not re.fullmatch(r"[^\w\s=,{}]+", blank.value) or not blank.value.isprintable():
        message = "a blank is spelled with signs alone, so that it cannot be taken for a value"
        raise mistake(blank.span, message, 'try `"-"`')
    if any(blank.value in spelling for spelling in checker.components.spellings.get((type.member or type).name, ())):
        raise mistake(blank.span, f"`{blank.value}` also spells one of the values")
    return blank.value


def storable(checker: Checker, field: Field, value: Value) -> Expr:
    """Gives the value in the field's type, failing during play if it is outside the field's domain."""
    checker.report.reads(field.span)
    converted = values.convert(value, field.type)
    if field.domain is None:
        return converted

    def checked(it: Expr) -> Expr:
        outside = f", which is outside {domain_text(checker.components, field)}"
        failure = build.fail(value.span, f"`{field.name}` would be ", (field.type, it), outside)
        return build.select(allows(field, it), it, failure)

    return build.share(converted, checked)


def _known_start(checker: Checker, field: Field, start: Value) -> int:
    value = expressions.known(values.convert(start, field.type), start.span).value
    _refuse_outside(checker, field, value, start.span)
    return int(value)


def _refuse_outside(checker: Checker, field: Field, value: int, span: Span) -> None:
    if not is_allowed(field, value):
        written, domain = write_value(checker.components, field.type, value), domain_text(checker.components, field)
        raise mistake(span, f"`{field.name}` cannot be {written}: that is outside {domain}")


def attribute(checker: Checker, declaration: tree.Quantity) -> Field:
    start = expressions.constant(checker.context(Place.CONSTANT), declaration.value)
    field = described(checker, declaration, start)
    return attrs.evolve(field, default=_known_start(checker, field, start))


def variable(checker: Checker, entry: Entry, use: Span) -> Field:
    declaration = entry.definition.declaration
    assert isinstance(declaration, tree.Quantity)
    if not checker.has_kinds:
        raise mistake(use, f"`{entry.name.text}` is a var, but only constants and options can be read here")

    def work_out() -> Field:
        me = Var("me", certain=True)
        if declaration.keys:
            field = _keyed(checker, declaration, declaration.keys)
            checker.starting_values[field.name] = me, build.ZERO
            return attrs.evolve(field, slot=checker.components.allocate(len(checker.components.slots_of(field))))
        start = expressions.check(checker.context(Place.START, me), declaration.value)
        field = described(checker, declaration, start)
        if isinstance(values.convert(start, field.type), Const):
            _known_start(checker, field, start)
        # Each var that this one reads was worked out just now, so this order is the order to set them in.
        checker.starting_values[field.name] = me, storable(checker, field, start)
        copies = len(checker.components.players) if field.per_player else 1
        return attrs.evolve(field, slot=checker.components.allocate(copies))

    return checker.once(entry.definition, None, use, work_out)


def _keyed(checker: Checker, declaration: tree.Quantity, per: tree.Expression) -> Field:
    """Checks a var that has a value for each member of a set. Its start may read the member: `per k in Card`."""
    context, name = checker.context(Place.CONSTANT), tree.Name(per.span, "")
    if isinstance(per, tree.Operation) and per.operator == "in" and isinstance(per.operands[0], tree.Name):
        name, per = per.operands[0], per.operands[1]
    if is_each_cell := per.span.text == "cell" and "cell" not in checker.names:
        whole = Value(CELLS, Const(context.grid(per.span).cells), per.span)
    else:
        whole = expressions.constant(context, per)
    sequence, type = values.walk(whole if whole.type == RANGE else values.as_mask(whole))
    members = expressions.known(sequence, per.span).value
    seats = len(checker.components.players) if declaration.per_player else 1
    if type == types.OFFSET or not members:
        raise mistake(
            per.span, "a var can be `per` some cells, numbers, players, kinds or enum values, and this has none"
        )
    if members[limits.VALUES_PER_VAR // seats :]:
        raise mistake(per.span, f"a var has at most {limits.VALUES_PER_VAR:,} values")
    context.locals[name.text] = Local(type, key := Var("key", certain=True), name.span)
    start = expressions.check(context, declaration.value)
    field = described(checker, declaration, start)
    each_start = (attrs.evolve(start, code=build.let(key, Const(member), start.code)) for member in members)
    return attrs.evolve(
        field,
        keys=Keys(
            "board" if is_each_cell else " ".join(per.span.text.split()),
            type,
            tuple(members),
            tuple(_known_start(checker, field, it) for it in each_start),
        ),
    )


def option(checker: Checker, entry: Entry, use: Span) -> Field:
    """Checks an option. The field's `default` is the value that the game is played with."""
    declaration = entry.definition.declaration
    assert isinstance(declaration, tree.Quantity)

    def work_out() -> Field:
        start = expressions.constant(checker.context(Place.CONSTANT), declaration.value)
        field = described(checker, declaration, start)
        if (field.type not in (NUMBER, TRUTH) and field.type.kind != "enum") or start.type == NOTHING:
            raise mistake(start.span, f"an option is a number, a truth value or an enum value, not {start.type}")
        if field.name not in checker.chosen_options:
            return attrs.evolve(field, default=_known_start(checker, field, start))
        value = _read_option(checker, field, checker.chosen_options[field.name])
        _refuse_outside(checker, field, value, (declaration.domain or declaration).span)
        return attrs.evolve(field, default=value)

    return checker.once(entry.definition, None, use, work_out)


def _read_option(checker: Checker, field: Field, chosen: object) -> int:
    text = str(chosen).strip()
    if field.type == NUMBER:
        if _WHOLE_NUMBER.fullmatch(text) and limits.SMALLEST_NUMBER <= int(text) <= limits.LARGEST_NUMBER:
            return int(text)
        wanted, hint = "a whole number that fits 64 bits" if text.isdigit() else "a whole number", ""
        if re.fullmatch(r"[-+]?[0-9]*[.,][0-9]+", text):
            hint = "rules have no fractions, so a half needs an option of its own in the rule file"
    else:
        choices = ("false", "true") if field.type == TRUTH else checker.components.enums[field.type.name]
        matches = [text] if text in choices else [choice for choice in choices if choice.casefold() == text.casefold()]
        if len(matches) == 1:
            return choices.index(matches[0])
        wanted, hint = listed(choices, "or"), did_you_mean(text, choices)
    raise mistake(field.span, f"the option `{field.name}` is {wanted}, not `{shortened(text)}`", hint)


def check_example_option(checker: Checker, name: tree.Name, expression: tree.Expression) -> tuple[Field, int]:
    entry = checker.names.get(name.text)
    if not entry or entry.keyword != "option":
        raise mistake(name.span, f"there is no option called `{name.text}`", did_you_mean(name.text, checker.options))
    field = option(checker, entry, name.span)
    value = expressions.constant(checker.context(Place.CONSTANT), expression)
    if value.type == NOTHING:
        raise values.wrong_type(value, field.type)
    if checker.chosen_options:
        # Its domain may depend on other options, and an example never runs with those that a user chose.
        return field, int(expressions.known(values.convert(value, field.type), value.span).value)
    return field, _known_start(checker, field, value)
