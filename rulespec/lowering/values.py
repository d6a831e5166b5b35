"""Typed values, and how one type serves for another."""

import re

import attrs

from rulespec import limits
from rulespec.diagnostics import Span, shortened
from rulespec.errors import RulesError, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.families import Pick
from rulespec.program import types
from rulespec.program.code import ORIGIN, Const, Expr
from rulespec.program.components import Components
from rulespec.program.grid import Grid
from rulespec.program.operations import Op
from rulespec.program.slots import KINDS
from rulespec.program.types import CELL, CELLS, EMPTY, KIND, NUMBER, NUMBERS, PATH, RANGE, STEPS, TRUTH, ZONE, Type
from rulespec.stack import deep

LARGEST_MEMBER = limits.NUMBERS_IN_A_SET - 1
# One way along a link: from, to, and the link's edge or `nothing`.
Arc = tuple[int, int, int]
# The first of each pair serves where the second is wanted.
WIDENINGS = ((RANGE, NUMBERS), (ZONE, CELLS), (CELL, CELLS), (KIND, CELLS), (STEPS, PATH))


@attrs.frozen(eq=False, repr=False)
class Value:
    """A checked expression.

    A kind's name is the set of cells with such a piece; `kind` lets it stand for the kind itself too. A set of pieces,
    such as `mine`, leaves out those that a stack covers, and `with_covered` does not. Some links have their `arcs`, and
    a member of a family of sets has the `picks` that it is made from.
    """

    type: Type
    code: Expr
    span: Span
    kind: int | None = None
    with_covered: Expr | None = None
    arcs: tuple[Arc, ...] | None = None
    picks: list[Pick] | None = None

    @property
    def text(self) -> str:
        """What the author wrote, for a hint."""
        return shortened(" ".join(self.span.text.split()), 40)

    @property
    def operand(self) -> str:
        """The same, in brackets if an operator beside it could take a part of it."""
        outside, inner = self.text, 1
        while inner:
            outside, inner = re.subn(r"[(\[{][^()\[\]{}]*[)\]}]", "", outside)
        return self.text if re.fullmatch(r"\w*(\.\w+)*", outside) else f"({self.text})"


def as_kind(value: Value) -> Value:
    """Turns a kind's name into the kind itself, and leaves any other value as it is."""
    return value if value.kind is None else Value(KIND, Const(value.kind), value.span)


def uncovered(components: Components, pieces: Expr, span: Span, kind: int | None = None) -> Value:
    """Makes a set of pieces, of those that no other lies on."""
    if not components.stacks:
        return Value(CELLS, pieces, span, kind)
    return Value(CELLS, build.intersection(pieces, (1 << components.stacks.first) - 1), span, kind, pieces)


def covered_too(value: Value) -> Value:
    """Widens a set of pieces to the covered ones, for testing cells that are known some other way."""
    return value if value.with_covered is None else Value(CELLS, value.with_covered, value.span, value.kind)


def fits(found: Type, wanted: Type) -> bool:
    if found == wanted or (found, wanted) in WIDENINGS:
        return True
    if found == types.NOTHING:
        return wanted.kind in types.SINGLES or wanted == CELLS
    if found == EMPTY:
        return wanted.kind == "set" or wanted in (STEPS, PATH)
    if found.kind == wanted.kind == "list" and found.member and wanted.member:
        return found.length == wanted.length and fits(found.member, wanted.member)
    return False


def convert(value: Value, wanted: Type, grid: Grid | None = None) -> Expr:
    """Gives the value's code in the wanted type, or raises. The grid is needed only where a path pattern is wanted."""
    value = as_kind(value) if wanted == KIND else value
    found = value.type
    if not fits(found, wanted):
        raise wrong_type(value, wanted)
    if found in (wanted, EMPTY):
        return value.code
    if wanted == PATH:
        return build.apply(Op.SPREAD, value.code, ORIGIN, grid=grid)
    if found == KIND:
        return build.share(value.code, lambda it: build.select(build.is_nothing(it), 0, build.load(KINDS, it)))
    if found == ZONE:
        return build.unpack(value.code, lambda _, filled: filled)
    if found == RANGE:
        return build.unpack(value.code, lambda low, high: _range_as_mask(low, high, value.span))
    if found.kind == "list" and found.member and wanted.member:
        old, new = found.member, wanted.member

        @deep
        def converted(items: Expr) -> Expr:
            members = (Value(old, build.item(items, index), value.span) for index in range(found.length))
            return build.pack(*(convert(member, new) for member in members))

        return build.share(value.code, converted)
    return build.bit(value.code) if wanted == CELLS else value.code


def as_players(value: Value) -> Expr:
    """Gives the mask of a player, or of a set of them."""
    if value.type in (types.PLAYER, types.NOTHING):
        return build.bit(build.something(value.code, value.span, "a player"))
    if not fits(value.type, types.PLAYERS):
        raise wrong_type(value, "a player or a set of players")
    return value.code


def _range_as_mask(low: Expr, high: Expr, span: Span) -> Expr:
    small = build.both(build.within(low, 0, LARGEST_MEMBER), build.within(high, 0, LARGEST_MEMBER))
    message = f"a set of numbers holds only 0 to {LARGEST_MEMBER}, so this cannot hold "
    too_wide = build.fail(span, message, (NUMBER, low), "..", (NUMBER, high))
    mask = build.guarded(small, lambda: build.apply(Op.SPAN, low, high), too_wide)
    return build.select(build.less(high, low), 0, mask)


def wrong_type(value: Value, wanted: Type | str) -> RulesError:
    text, found = value.text, value.type
    is_set = found.kind in ("set", "range", "zone")
    hint = ""
    if is_set and found.member == wanted:
        hint = f"if it has just one member, write `only({text})`; `choose` and `roll` pick one of several"
    elif is_set and wanted in (TRUTH, NUMBER):
        hint = (
            f"for whether it has a member, write `any({text})`"
            if wanted == TRUTH
            else f"for its size, write `count({text})`"
        )
    elif found in (STEPS, PATH) and wanted in (CELL, CELLS):
        hint = f"say where it starts: `{value.operand} of CELLS`"
    elif isinstance(wanted, Type) and wanted.member == found:
        hint = f"write `{{{text}}}`"
    elif found == types.PLAYER and wanted == CELLS:
        hint = f"for that player's pieces, write `pieces({text})`"
    elif wanted == TRUTH and found == NUMBER:
        hint = f"compare it: `{value.operand} != 0`"
    elif wanted == TRUTH and found == CELL:
        hint = f"ask for a piece with `{value.operand} in occupied`, or for a cell with `{value.operand} != nothing`"
    elif found == CELLS and wanted == KIND:
        hint = "to pass a kind on, write `kind(NAME)`"
    elif found == TRUTH and wanted == NUMBER:
        hint = f"write `(1 if {text} else 0)`"
    return mistake(value.span, f"this is {found}, but {wanted} is needed here", hint)


def common_type(one: Type, other: Type) -> Type | None:
    if one.kind == other.kind == "list" and one.length == other.length and one.member and other.member:
        member = common_type(one.member, other.member)
        return attrs.evolve(one, member=member) if member else None
    return next((type for type in (one, other, CELLS, NUMBERS) if fits(one, type) and fits(other, type)), None)


def unify(values: list[Value], grid: Grid | None = None) -> tuple[Type, list[Expr]]:
    type = values[0].type
    for value in values[1:]:
        wider = common_type(type, value.type)
        if wider is None:
            raise wrong_type(value, type)
        type = wider
    return type, [convert(value, type, grid) for value in values]


def as_mask(value: Value) -> Value:
    """Makes a set or a step pattern, from whatever can serve as one."""
    if value.type.kind == "set" or value.type == STEPS:
        return value
    for type in (CELLS, NUMBERS):
        if fits(value.type, type):
            return Value(type, convert(value, type), value.span)
    raise wrong_type(value, types.set_of(value.type) if value.type.kind in types.SINGLES else "a set")


def walk(value: Value) -> tuple[Expr, Type]:
    """Gives the sequence of its members, and their type."""
    if value.type.kind == "list":
        return value.code, value.type.member or types.NOTHING
    if value.type == RANGE:
        return build.unpack(value.code, lambda low, high: build.apply(Op.COUNTING, low, high)), NUMBER
    if value.type == STEPS:
        return build.apply(Op.OFFSETS, value.code), types.OFFSET
    if value.type == NUMBER:
        hint = f"write `1..{value.operand}` to count up to it, or `{{{value.text}}}` for it alone"
        raise mistake(value.span, "this is a number, but a set is needed here", hint)
    if value.type == PATH:
        raise wrong_type(value, CELLS)
    mask = as_mask(value)
    return build.members(mask.code), mask.type.member or types.NOTHING


def member_value(type: Type, member: Expr, span: Span) -> Value:
    """Makes a value of one member of a sequence. Each offset of a pattern is a pattern of its own."""
    return Value(STEPS, build.bit(member), span) if type == types.OFFSET else Value(type, member, span)


def size_of(value: Value) -> Expr:
    if value.type.kind == "list":
        return Const(value.type.length)
    if value.type != RANGE:
        return build.count(as_mask(value).code)

    def length(low: Expr, high: Expr) -> Expr:
        gap = build.apply(Op.SUBTRACT, high, low, span=value.span)
        return build.select(build.less(high, low), 0, build.apply(Op.ADD, gap, 1, span=value.span))

    return build.unpack(value.code, length)


def is_inhabited(value: Value) -> Expr:
    if value.type.kind == "list":
        return Const(value.type.length > 0)
    if value.type == RANGE:
        return build.unpack(value.code, lambda low, high: build.negate(build.less(high, low)))
    return build.some(as_mask(value).code)


def has_number(numbers: Value, number: Expr) -> Expr:
    """Tests whether a number is the given number, or in the given set of numbers."""
    if numbers.type == NUMBER:
        return build.equal(numbers.code, number)
    if numbers.type == RANGE:
        return build.unpack(numbers.code, lambda low, high: build.within(number, low, high))
    if not fits(numbers.type, NUMBERS):
        raise wrong_type(numbers, "a number or a set of numbers")
    most, mask = LARGEST_MEMBER, numbers.code
    return build.share(number, lambda it: build.guarded(build.within(it, 0, most), lambda: build.has(mask, it), 0))


def clipped(numbers: Value, low: int, high: int) -> Expr:
    """Gives the sequence of those of a number, or of a set of numbers, that lie in low..high."""
    if numbers.type == NUMBER:
        numbers = Value(RANGE, build.share(numbers.code, lambda it: build.pack(it, it)), numbers.span)
    if numbers.type == RANGE:
        bounds = numbers.code
        return build.unpack(bounds, lambda a, b: build.apply(Op.COUNTING, build.larger(a, low), build.smaller(b, high)))
    if not fits(numbers.type, NUMBERS):
        raise wrong_type(numbers, "a number or a set of numbers")
    return build.members(build.intersection(numbers.code, build.apply(Op.SPAN, max(low, 0), high)))


def singleton(value: Value) -> Value:
    """Makes the set of just that value."""
    value = as_kind(value)
    if value.type == NUMBER:
        message = f"a set of numbers holds only 0 to {LARGEST_MEMBER}, not "

        def checked(it: Expr) -> Expr:
            outside = build.fail(value.span, message, (NUMBER, it))
            return build.guarded(build.within(it, 0, LARGEST_MEMBER), lambda: build.bit(it), outside)

        return Value(NUMBERS, build.share(value.code, checked), value.span)
    if value.type == STEPS:
        return value
    if value.type.kind not in (*types.SINGLES, "nothing"):
        hint = "join sets with `|`, in round brackets" if value.type.member else ""
        raise mistake(value.span, f"a set holds cells, players, enum values, kinds or numbers, not {value.type}", hint)
    return Value(types.set_of(value.type), build.bit(value.code), value.span)
