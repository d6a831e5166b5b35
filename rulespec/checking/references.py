"""What a name, a call or a `.member` refers to."""

from rulespec.builtins import BUILTINS, MEMBERS, REDUCERS
from rulespec.builtins.registry import LOOKING, Place
from rulespec.checking import calls, expressions, fields, links, names, tables
from rulespec.checking.context import NOBODY, Context, Entry, Local
from rulespec.diagnostics import Span, did_you_mean, listed
from rulespec.errors import already_reported, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.pieces import parts_of
from rulespec.lowering.values import Value, convert, uncovered
from rulespec.program import code, masks, types
from rulespec.program.borders import BORDER_NAME
from rulespec.program.code import Const, Expr
from rulespec.program.components import Field, Zone
from rulespec.program.grid import CELL_NAME
from rulespec.program.operations import Op
from rulespec.program.slots import FILLED, KINDS
from rulespec.program.types import CELL, PLAYER, ZONE, Type
from rulespec.syntax import tree

Arguments = tuple[tree.Expression, ...] | None


def use(context: Context, name: tree.Name, arguments: Arguments, span: Span, noun: str) -> Value:
    """Checks the use of a name. `arguments` is None for a name without brackets."""
    checker = context.checker
    if name.text in context.locals:
        _refuse_arguments(name, arguments, "a local here")
        return _local(context, context.locals[name.text], name, span)
    if entry := names.declared(checker, name):
        return _declared(context, entry, name, arguments, span)
    if CELL_NAME.fullmatch(name.text):
        _refuse_arguments(name, arguments, "a cell")
        return Value(CELL, _cell(context, name), span)
    if slot := names.slot_named(checker, name):
        return Value(CELL, _slot(context, *slot, name, arguments), span)
    if name.text == "inherited":
        return calls.inherited(context, arguments, span)
    if name.text in BUILTINS or name.text in REDUCERS:
        return calls.builtin(context, name, arguments, span)
    if context.components.borders and BORDER_NAME.fullmatch(name.text):
        _refuse_arguments(name, arguments, "a cell")
        return Value(CELL, _border(context, name), span)
    raise names.unknown(context, name, noun)


def _refuse_arguments(name: tree.Name, arguments: Arguments, what: str, hint: str = "") -> None:
    if arguments is not None:
        if name.text in BUILTINS or name.text in REDUCERS:
            hint = "it hides the built-in of that name; rename it"
        elif not arguments:
            hint = "leave out the brackets"
        raise mistake(name.span, f"`{name.text}` is {what}, and takes no arguments", hint)


def _local(context: Context, local: Local, name: tree.Name, span: Span) -> Value:
    context.checker.used.add(local.span)
    if local.type is None:
        raise already_reported()
    if local.given:
        if context.given_reads is None or local.given not in context.open_givens:
            message = f"`{name.text}` {'is' if local.given is local else 'comes from'} a `given`, which is no part of "
            message += "the step: only the step's later choices, and `require`s before its first effect, may read it"
            hint = "write `choose` in place of `given`, to make it part of the step"
            raise mistake(span, message, hint, [(local.given.span, "it is given here")])
        context.given_reads.append((local.given, span))
    return Value(local.type, local.code, span)


def _declared(context: Context, entry: Entry, name: tree.Name, arguments: Arguments, span: Span) -> Value:
    checker, keyword = context.checker, entry.keyword
    if keyword in ("let", "pattern"):
        if context.place is Place.UNUSED:
            checker.mention(entry.definition, span)
        return calls.formula(context, entry.definition, 0, expressions.check_all(context, arguments or ()), span)
    if keyword == "var":
        field = fields.variable(checker, entry, span)
        return Value(field.type, variable_slot(context, field, name, arguments), span)
    if keyword == "zone":
        return Value(ZONE, _zone(context, zone_of(context, entry, span), name, arguments), span)
    nouns = {"option": "an option", "enum": "an enum", "links": "a pattern"}
    uses = {"piece": f"one player's are `({name.text} & pieces(PLAYER))`", "links": f"write `{name.text} of CELLS`"}
    _refuse_arguments(name, arguments, nouns.get(keyword, f"a {keyword}"), uses.get(keyword, ""))
    enum = entry.definition.declaration.name.text
    match keyword:
        case "option":
            option = fields.option(checker, entry, span)
            return Value(option.type, Const(option.default), span)
        case "player":
            is_seated = entry.index < len(calls.Use(context, span).components.players)
            return Value(PLAYER, Const(entry.index) if is_seated else build.NONE, span)
        case "links":
            return links.pattern(context, entry.definition.declaration, span)
        case "place":
            return Value(CELL, _cell(context, name), span)
        case "value":
            return Value(Type("enum", name=enum), Const(entry.index), span)
        case "enum":
            everything = masks.span(0, len(context.components.enums[enum]) - 1)
            return Value(types.set_of(Type("enum", name=enum)), Const(everything), span)
    index = checker.declared_kinds.index(entry.definition)
    return uncovered(context.components, build.load(KINDS + index), span, index)


def _cell(context: Context, name: tree.Name) -> Expr:
    grid = context.grid(name.span)
    index = grid.find(name.text)
    if index is None:
        context.refuse(name.span, f"`{name.text}` is off the board", grid.extent)
        return build.NONE
    if grid.holes >> index & 1:
        if not context.dead and context.place is not Place.EXAMPLE:
            context.checker.report.warn(name.span, f"`{name.text}` is a hole, so it counts as `nothing`")
        return build.NONE
    return Const(index)


def _border(context: Context, name: tree.Name) -> Expr:
    components = context.components
    for cell, border in enumerate(components.borders, components.grid.size):
        if name.text in border.names:
            return Const(cell)
    examples = listed([border.names[0] for border in components.borders], most=3)
    context.refuse(name.span, f"this board has no edge or corner `{name.text}`", f"it has {examples}")
    return build.NONE


def whose(context: Context, per_player: bool, name: tree.Name, arguments: Arguments) -> Expr:
    """Gives the player that a `per player` name is used for; 0 for any other."""
    if not per_player:
        _refuse_arguments(name, arguments, "not `per player`", "all share it; for one each, declare it `per player`")
        return build.ZERO
    if arguments is not None and len(arguments) != 1:
        raise mistake(name.span, f"`{name.text}` takes one player", f"write `{name.text}(p)`, or plain `{name.text}`")
    return expressions.definite(context, arguments[0], PLAYER) if arguments else context.me


def variable_slot(context: Context, field: Field, name: tree.Name, arguments: Arguments) -> code.Load:
    if not (keys := field.keys):
        return build.load(field.slot, whose(context, field.per_player, name, arguments))
    if not arguments or len(arguments) > 1 + field.per_player:
        forms = f"`{name.text}(x)`" + f", or `{name.text}(p, x)` for another player's" * field.per_player
        raise mistake(name.span, f"`{name.text}` has a value for each of some {keys.type.plural}", f"write {forms}")
    seat = whose(context, field.per_player, name, arguments[:-1] or None)
    low, high = keys.members[0], keys.members[-1]
    ranks = {member: rank for rank, member in enumerate(keys.members)}

    def rank_of(key: Expr) -> Expr:
        lacks = build.fail(arguments[-1].span, f"`{name.text}` has no value for ", (keys.type, key))
        rank = build.add(key, -low) if low else key
        if len(ranks) <= high - low:
            listed_rank = build.lookup((ranks.get(each, -1) for each in range(low, high + 1)), rank)
            rank = build.share(listed_rank, lambda it: build.select(build.less(it, 0), lacks, it))
        return build.select(build.within(key, low, high), rank, lacks)

    rank = build.share(expressions.typed(context, arguments[-1], keys.type), rank_of)
    return build.load(
        field.slot, build.add(build.apply(Op.MULTIPLY, seat, field.each), rank) if field.per_player else rank
    )


def zone_of(context: Context, entry: Entry, span: Span) -> Zone:
    if not context.checker.has_zones:
        raise mistake(span, "the size of the board or of a zone depends on this, so it cannot use a zone")
    context.checker.used.add(entry.definition)
    return context.components.zones[entry.name.text]


def _zone(context: Context, zone: Zone, name: tree.Name, arguments: Arguments) -> Expr:
    """Gives a zone's slots, and those of them that are filled.

    Before the game starts nothing is filled, so there a zone means all its slots: `var top = nothing in deck`.
    """
    each_seat = parts_of(context.components, zone)
    player = whose(context, zone.per_player, name, arguments)
    slots = Const(sum(each_seat)) if player is NOBODY else build.lookup(each_seat, player)
    if context.place in (Place.CONSTANT, Place.HOLES):
        return build.pack(slots, slots)
    return build.pack(slots, build.intersection(slots, build.load(FILLED)))


def _slot(context: Context, entry: Entry, number: int, name: tree.Name, arguments: Arguments) -> Expr:
    zone = zone_of(context, entry, name.span)
    context.checker.report.reads(entry.name.span)
    if not 1 <= number <= zone.size:
        context.refuse(name.span, f"there is no slot `{name.text}`", f"they are {zone.name}1 to {zone.name}{zone.size}")
        return build.NONE
    each_seat = (zone.first + seat * zone.size + number - 1 for seat in range(len(context.components.players)))
    return build.lookup(each_seat, whose(context, zone.per_player, name, arguments))


def member(context: Context, member: tree.Member) -> Value:
    name = member.name
    subject = expressions.check(context, member.subject)
    if subject.type == PLAYER:
        hint = f"write `{name.text}({subject.span.text})`" if name.text in context.checker.names else ""
        raise mistake(subject.span, "this is a player, but only a cell or its piece has attributes", hint)
    namesake, layer_of = context.components.attributes.get(name.text), context.checker.spec.layer_of
    is_of_a_link = name.text in context.checker.tables.get(tables.LINKS, ()) and subject.type == CELL
    if is_of_a_link and namesake:
        raise mistake(name.span, f"`{name.text}` is both a field of links and an attribute of a piece", "rename one")
    if is_of_a_link or subject.type.kind == "enum":
        return tables.field_of(context, subject, name, member.span)
    is_hidden = namesake and (layer_of(namesake.span) <= layer_of(name.span) or not _applies(context, name.text))
    if name.text in MEMBERS and not is_hidden:
        return calls.lowered(context, MEMBERS[name.text], [convert(subject, CELL)], member.span)
    field = attribute(context, name)

    def read(cell: Expr) -> Expr:
        holds, failure = attribute_check(context, field, cell, member.span)
        return build.select(holds, build.load(field.slot, cell), failure)

    cell = build.something(convert(subject, CELL), subject.span, "a cell")
    return Value(field.type, build.share(cell, read), member.span)


def _applies(context: Context, member: str) -> bool:
    return member in MEMBERS and bool(MEMBERS[member].applies(context.components))


def attribute(context: Context, name: tree.Name) -> Field:
    checker = context.checker
    if not checker.has_kinds:
        raise mistake(name.span, "the attributes of pieces are not known before the game starts")
    if name.text in checker.broken_attributes:
        raise already_reported()
    field = context.components.attributes.get(name.text)
    if field is None:
        for definition in checker.declared_kinds:
            checker.report.reads(definition.declaration.span)
        known = [member for member in MEMBERS if _applies(context, member)]
        known += [*context.components.attributes, *checker.tables.get(tables.LINKS, ())]
        otherwise = f"there are {listed(known)}"
        if (entry := checker.names.get(name.text)) and getattr(entry.definition.declaration, "keys", None):
            known, otherwise = [], f"that is a var: write `{name.text}(c)`"
        if context.place in LOOKING and name.text in ("piece", "about"):
            otherwise = f"`.{name.text}` gives words, so it can stand only by itself between braces"
        raise mistake(name.span, f"no piece has an attribute `{name.text}`", did_you_mean(name.text, known, otherwise))
    checker.report.reads(field.span)
    return field


def attribute_check(context: Context, field: Field, cell: Expr, span: Span) -> tuple[Expr, Expr]:
    """Builds the test of whether the piece on the cell has the attribute, and the error if not."""
    kinds = [kind for kind in context.components.kinds.values() if field.name in kind.attributes]
    lacks = build.fail(span, "the piece on ", (CELL, cell), f" has no attribute `{field.name}`")
    absent = build.fail(span, "there is no piece on ", (CELL, cell), f" to have the attribute `{field.name}`")
    holds = build.has(build.union(*(build.load(kind.slot) for kind in kinds)), cell)
    return holds, build.select(build.has(build.load(FILLED), cell), lacks, absent)
