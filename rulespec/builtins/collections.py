"""Counting, adding up and searching."""

from collections.abc import Callable
from functools import reduce

from rulespec import limits
from rulespec.builtins.registry import ANYTHING, Comprehension, Loop, Site, builtin
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.cases import for_each_case
from rulespec.lowering.expressions import Operand
from rulespec.lowering.values import Value, convert
from rulespec.program.code import Expr, Var
from rulespec.program.operations import Op
from rulespec.program.types import NOTHING, NOWHERE, NUMBER, RANGE, SINGLES, STEPS, TRUTH, Type


@builtin("count(S)", [ANYTHING], NUMBER)
def count(site: Site, collection: Value) -> Expr:
    """How many members it has."""
    return values.size_of(collection)


@builtin("any(S)", [ANYTHING], TRUTH)
def any_member(site: Site, collection: Value) -> Expr:
    """Whether it has a member."""
    return values.is_inhabited(collection)


@builtin("none(S)", [ANYTHING], TRUTH)
def no_member(site: Site, collection: Value) -> Expr:
    """Whether it is empty."""
    return build.negate(values.is_inhabited(collection))


@builtin("only(S)", [ANYTHING], ANYTHING)
def only(site: Site, collection: Value) -> Value:
    """Its one member. It is an error if it has none, or several."""
    whole = collection if collection.type == RANGE else values.as_mask(collection)

    def the_member(it: Expr) -> Expr:
        member = build.item(it, 0) if whole.type == RANGE else it if whole.type == STEPS else build.apply(Op.LOWEST, it)
        failure = build.fail(site.span, "`only` needs a set with one member, but this is ", (whole.type, it))
        return build.select(build.equal(values.size_of(Value(whole.type, it, whole.span)), 1), member, failure)

    return Value(whole.type.member or STEPS, build.share(whole.code, the_member), site.span)


def _end_member(site: Site, collection: Value, name: str) -> Value:
    sequence, type = values.walk(collection)
    if type.kind in SINGLES and collection.type.kind != "list":
        end = Op.LOWEST if name == "first" else Op.HIGHEST
        return Value(type, build.apply(end, values.as_mask(collection).code), site.span)

    def pick(items: Expr) -> Expr:
        end = build.item(items, 0 if name == "first" else build.add(build.apply(Op.LENGTH, items), -1))
        return build.select(build.some(items), end, build.fail(site.span, f"this is empty, so it has no `{name}`"))

    return values.member_value(type, build.share(sequence, pick), site.span)


@builtin("first(S)", [ANYTHING], ANYTHING)
def first(site: Site, collection: Value) -> Value:
    """Its first member. Of an empty set: `nothing`, or an error for numbers and patterns, which have no `nothing`."""
    return _end_member(site, collection, "first")


@builtin("last(S)", [ANYTHING], ANYTHING)
def last(site: Site, collection: Value) -> Value:
    """Its last member: of a zone, the top of the pile."""
    return _end_member(site, collection, "last")


@builtin("index(x, S)", [ANYTHING, ANYTHING], NUMBER)
def index_in(site: Site, member: Value, collection: Value) -> Expr:
    """Where `x` first comes in S, counted from 1; or 0 if it does not."""
    sequence, type = values.walk(collection)
    if type.kind not in (*SINGLES, "number"):
        raise values.wrong_type(collection, "a set or list of cells, players, enum values, kinds or numbers")

    def from_table(items: tuple[int, ...], wanted: Expr) -> Expr:
        places = {item: place for place, item in reversed([*enumerate(items, 1)])}
        last = max(places, default=0)
        found = build.lookup((places.get(item, 0) for item in range(NOWHERE, last + 1)), build.add(wanted, 1))
        return build.select(build.less(last, wanted), 0, found)

    def search(wanted: Expr) -> Expr:
        if type.kind in SINGLES and (found := for_each_case(sequence, wanted, from_table)):
            return found
        item = Var("item")

        def step(so_far: Expr) -> Expr:
            return build.pack(build.add(build.item(so_far, 0), 1), build.equal(item, wanted))

        last = build.fold_over(item, sequence, build.pack(0, 0), step, site.span, lambda it: build.item(it, 1))
        return build.unpack(last, lambda place, is_found: build.select(is_found, place, 0))

    return build.share(convert(member, type), search)


@builtin("min(a, b, ...)", [NUMBER, NUMBER], NUMBER)
def smallest(site: Site, *numbers: Expr) -> Expr:
    """The smallest of the numbers."""
    return reduce(build.smaller, numbers)


@builtin("max(a, b, ...)", [NUMBER, NUMBER], NUMBER)
def largest(site: Site, *numbers: Expr) -> Expr:
    """The largest of the numbers."""
    return reduce(build.larger, numbers)


@builtin("abs(n)", [NUMBER], NUMBER)
def absolute(site: Site, number: Expr) -> Expr:
    """The number without its sign."""
    span = site.span
    return build.share(number, lambda n: build.select(build.less(n, 0), build.apply(Op.SUBTRACT, 0, n, span=span), n))


def gather(
    site: Site,
    loop: Comprehension,
    start: Operand,
    step: Callable[[Expr], Expr],
    done: Callable[[Expr], Expr] | None = None,
) -> Expr:
    def from_here(loops: list[Loop], so_far: Operand) -> Expr:
        (variable, sequence, condition), *inner = loops

        def if_wanted(total: Expr) -> Expr:
            return build.select(condition, from_here(inner, total) if inner else step(total), total)

        return build.fold_over(variable, sequence, so_far, if_wanted, site.span, done)

    return from_here(loop.loops, start)


def run_of(site: Site, loop: Comprehension) -> Value:
    """Lists a comprehension's values, for a text."""
    most, item = limits.ITEMS_IN_A_TEXT, values.as_kind(loop.value)
    if item.type.kind not in (*SINGLES, "number"):
        raise values.wrong_type(item, "a number, a cell, a player, a kind or an enum value")

    def longer(run: Expr) -> Expr:
        too_long = build.fail(site.span, f"a `for` in a text gives at most {most} values")
        items = build.add(build.item(run, 0), 1), item.code, *(build.item(run, index) for index in range(1, most))
        return build.select(build.less(build.item(run, 0), most), build.pack(*items), too_long)

    return Value(Type("run", item.type), gather(site, loop, build.pack(*[0] * (most + 1)), longer), site.span)


@builtin("count(EXPR for x in S [if COND])", [], NUMBER)
def count_values(site: Site, loop: Comprehension) -> Expr:
    """How many of the values are not `false`."""
    counts = loop.value.code if loop.value.type == TRUTH else build.share(loop.value.code, lambda _: build.ONE)
    return gather(site, loop, 0, lambda total: build.add(total, counts))


def _holds(loop: Comprehension) -> Expr:
    """Gives the test of an `any`. `any(c for c in S if ...)` asks only whether there is such a member."""
    is_member = loop.value.code is loop.member.code and loop.value.type != TRUTH
    return build.ONE if is_member else convert(loop.value, TRUTH)


@builtin("any(COND for x in S [if COND])", [], TRUTH)
def any_value(site: Site, loop: Comprehension) -> Expr:
    """Whether it holds for some member."""
    return gather(site, loop, 0, lambda _: _holds(loop), lambda found: found)


@builtin("none(COND for x in S [if COND])", [], TRUTH)
def no_value(site: Site, loop: Comprehension) -> Expr:
    """Whether it holds for no member."""
    return build.negate(any_value(site, loop))


@builtin("all(COND for x in S [if COND])", [], TRUTH)
def all_values(site: Site, loop: Comprehension) -> Expr:
    """Whether it holds for every member."""
    return gather(site, loop, 1, lambda _: convert(loop.value, TRUTH), build.negate)


@builtin("sum(EXPR for x in S [if COND])", [], NUMBER)
def sum_values(site: Site, loop: Comprehension) -> Expr:
    """The numbers added up."""
    return gather(site, loop, 0, lambda total: build.apply(Op.ADD, total, convert(loop.value, NUMBER), span=site.span))


@builtin("product(EXPR for x in S [if COND])", [], NUMBER)
def multiply_values(site: Site, loop: Comprehension) -> Expr:
    """The numbers multiplied."""
    factor = convert(loop.value, NUMBER)
    return gather(site, loop, 1, lambda total: build.apply(Op.MULTIPLY, total, factor, span=site.span))


def _extreme(site: Site, loop: Comprehension, name: str, better: Callable[[Expr, Expr], Expr]) -> Expr:
    def step(so_far: Expr) -> Expr:
        def keep(number: Expr) -> Expr:
            return build.pack(1, build.select(build.item(so_far, 0), better(build.item(so_far, 1), number), number))

        return build.share(convert(loop.value, NUMBER), keep)

    failure = build.fail(site.span, f"`{name}` has no numbers to choose from")
    result = gather(site, loop, build.pack(0, 0), step)
    return build.unpack(result, lambda found, best: build.select(found, best, failure))


@builtin("min(EXPR for x in S [if COND])", [], NUMBER)
def smallest_value(site: Site, loop: Comprehension) -> Expr:
    """The smallest of the numbers. It is an error if there is none."""
    return _extreme(site, loop, "min", build.smaller)


@builtin("max(EXPR for x in S [if COND])", [], NUMBER)
def largest_value(site: Site, loop: Comprehension) -> Expr:
    """The largest of the numbers. It is an error if there is none."""
    return _extreme(site, loop, "max", build.larger)


@builtin("leader(EXPR for x in S [if COND])", [], ANYTHING)
def leader(site: Site, loop: Comprehension) -> Value:
    """The `x` with the strictly highest number; `nothing` on a tie or an empty S."""

    def step(so_far: Expr) -> Expr:
        found, best, ahead = (build.item(so_far, index) for index in range(3))

        def compare(number: Expr) -> Expr:
            leads = build.either(build.negate(found), build.less(best, number))
            tied = build.pack(1, best, build.select(build.equal(best, number), NOWHERE, ahead))
            return build.select(leads, build.pack(1, number, loop.member.code), tied)

        return build.share(convert(loop.value, NUMBER), compare)

    result = build.item(gather(site, loop, build.pack(0, 0, NOWHERE), step), 2)
    type: Type = loop.member.type
    if type.kind not in SINGLES and type != NOTHING:
        site.refuse(f"`leader` picks among cells, players or enum values, since a tie is `nothing`; this walks {type}")
    return Value(type, result, site.span)


@builtin("union(CELLS for x in S [if COND])", [], ANYTHING)
def union(site: Site, loop: Comprehension) -> Value:
    """All those cells. Other sets and step patterns work too."""
    part = values.as_mask(loop.value)
    return Value(part.type, gather(site, loop, 0, lambda total: build.union(total, part.code)), site.span)
