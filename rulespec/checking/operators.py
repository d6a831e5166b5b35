"""The operators, and the literals of sets and lists."""

import math

import attrs

from rulespec import limits
from rulespec.builtins.borders import unless
from rulespec.checking import calls, expressions
from rulespec.checking.context import Context
from rulespec.diagnostics import Span
from rulespec.errors import RulesError, each, mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import values
from rulespec.lowering.cases import for_each_case
from rulespec.lowering.values import Value, convert
from rulespec.program import types
from rulespec.program.code import ORIGIN, Const, Expr, Function, Var
from rulespec.program.operations import Op
from rulespec.program.types import CELL, CELLS, EMPTY, KIND, NOTHING, NUMBER, PATH, RANGE, STEPS, TRUTH, ZONE, Type
from rulespec.syntax import tree

ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE, "%": Op.REMAINDER}
SET_OPERATIONS = {"|": Op.UNION, "&": Op.INTERSECTION, "-": Op.DIFFERENCE}
NEGATIONS = {"!=": "==", "not in": "in", "is not": "is", ">=": "<", "<=": ">"}
LONG_LIST = 64
Result = tuple[Type, Expr]


def operate(context: Context, operation: tree.Operation) -> Value:
    operator, span = operation.operator, operation.span
    if operator in ("and", "or"):
        return Value(TRUTH, _logic(context, operator, *operation.operands), span)
    if operator == "if else":
        return Value(*_conditional(context, *operation.operands), span)
    if operator == "my":
        return Value(types.PLAYER, context.me, span)
    if operator == "as":
        subject, player = operation.operands
        me = Var("me", certain=True)
        value = expressions.check(attrs.evolve(context, me=me), subject)
        return Value(value.type, build.let(me, expressions.definite(context, player, types.PLAYER), value.code), span)
    if operator == "of":
        return Value(CELLS, _reach(context, *operation.operands), span)
    if operator == ".." and any(isinstance(it, tree.Operation) and it.operator in "&|" for it in operation.operands):
        raise mistake(span, "`&` and `|` are worked out before `..`", "put the range in brackets: `open & (7..9)`")
    operands = expressions.check_all(context, operation.operands)
    if operator == "unless":
        return Value(PATH, unless(calls.Use(context, span), operands[0], convert(operands[1], CELLS)), span)
    if context.components.stacks and operator in (*SET_OPERATIONS, "in", "not in", "is", "is not") and operands[1:]:
        left, right = (_as_pieces(context, operand) for operand in operands)
        if operator in SET_OPERATIONS and left.with_covered and (right.with_covered or operator == "-"):
            pieces = _combine(context, operator, values.covered_too(left), values.covered_too(right), span)[1]
            return values.uncovered(context.components, pieces, span)
        if operator != "|":
            operands = [values.covered_too(operand) for operand in operands]
    if operator in ("==", "!="):
        _warn_of_cell_against_pieces(context, operator, *operands)
    if operator in NEGATIONS:
        return Value(TRUTH, build.negate(_eager(context, NEGATIONS[operator], operands, span)[1]), span)
    return Value(*_eager(context, operator, operands, span), span)


def _as_pieces(context: Context, value: Value) -> Value:
    return values.uncovered(context.components, convert(value, CELLS), value.span) if value.type == KIND else value


def _warn_of_cell_against_pieces(context: Context, operator: str, left: Value, right: Value) -> None:
    if left.type == CELL and (right.kind is not None or right.span.text in ("empty", "occupied", "mine", "theirs")):
        word = {"==": ("in", "is"), "!=": ("not in", "is not")}[operator][right.kind is not None]
        message = f"this asks whether all of `{right.span.text}` is just that one cell"
        hint = f"did you mean `{left.span.text} {word} {right.span.text}`?"
        context.checker.report.warn(left.span.to(right.span), message, hint)


def _eager(context: Context, operator: str, operands: list[Value], span: Span) -> Result:
    if operator == "set":
        return _set(operands)
    if operator == "list":
        return _list(operands, span)
    if operator == "not":
        return TRUTH, build.negate(convert(operands[0], TRUTH))
    if len(operands) == 1:
        return NUMBER, build.apply(Op.SUBTRACT, 0, convert(operands[0], NUMBER), span=span)
    left, right = operands
    if operator in SET_OPERATIONS and (operator != "-" or left.type != NUMBER):
        return _combine(context, operator, left, right, span)
    if operator in ARITHMETIC:
        if operator == "+" and left.type != NUMBER and (left.type.member or left.type in (STEPS, PATH, CELL)):
            hint = f"join sets and patterns with `|`: `({left.operand} | {right.operand})`"
            hint = "a pattern leads to other cells, like `east of CELLS`" if right.type == NUMBER else hint
            raise mistake(span, f"`+` adds numbers, and this starts with {left.type}", hint)
        return NUMBER, build.apply(ARITHMETIC[operator], *_numbers(operands), span=span)
    if operator == ".." and left.type.kind == "enum":
        return types.set_of(left.type), build.apply(Op.SPAN, *_ordered(operands))
    if operator == "..":
        return RANGE, build.pack(*_numbers(operands))
    if operator in "<>":
        return TRUTH, build.less(*_ordered(operands)[:: 1 if operator == "<" else -1])
    if operator == "[ ]":
        return _index(left, right)
    if operator == "in" and isinstance(right.code, Const) and right.type.length > LONG_LIST:
        return TRUTH, _search(context, left, right)
    return TRUTH, {"==": _equal, "in": _contains, "is": _is}[operator](left, right)


def _numbers(operands: list[Value]) -> list[Expr]:
    return each(operands, lambda operand: convert(operand, NUMBER))


def _ordered(operands: list[Value]) -> list[Expr]:
    """Checks two numbers, or two values of one enum."""
    if (type := operands[0].type).kind != "enum":
        return _numbers(operands)
    return each(operands, lambda operand: build.something(convert(operand, type), operand.span, str(type)))


def decided(condition: Expr | None, answer: bool) -> bool:
    return isinstance(condition, Const) and bool(condition.value) == answer


def _logic(context: Context, operator: str, left: tree.Expression, right: tree.Expression) -> Expr:
    known: list[Value] = []

    def side(expression: tree.Expression) -> None:
        skipped = bool(known) and decided(known[0].code, operator == "or")
        known.append(expressions.check(context.switched_off(skipped), expression))

    each((left, right), side)
    if all(value.type.member or value.type in (STEPS, PATH) for value in known):
        sets = f" {'&' if operator == 'and' else '|'} ".join(value.operand for value in known)
        hint = f"for sets, write `({sets})`; to test one, `any(...)`"
        raise mistake(left.span.to(right.span), f"`{operator}` joins truth values, not sets", hint)
    if known[0].type == TRUTH != known[1].type:
        _refuse_half_a_comparison(context, operator, left, known[1])
    elif known[0].type != TRUTH == known[1].type:
        _refuse_half_a_comparison(context, operator, right, known[0], is_first=True)
    conditions = each(known, lambda value: convert(value, TRUTH))
    return build.both(*conditions) if operator == "and" else build.either(*conditions)


def _refuse_half_a_comparison(
    context: Context, operator: str, test: tree.Expression, half: Value, is_first: bool = False
) -> None:
    """Explains `n == 1 or 2` and `a or b == 1`, where making a truth value of the half would load, and mislead."""
    while isinstance(test, tree.Operation) and test.operator in ("and", "or"):
        test = test.operands[not is_first]
    if not (isinstance(test, tree.Operation) and test.operator in (*NEGATIONS, *NEGATIONS.values())):
        return
    sides = expressions.check_all(context, test.operands)
    near = sides[not is_first]
    if values.common_type(near.type, half.type) is None or (is_first and near.type != half.type):
        return

    def with_near(text: str) -> str:
        return f" {test.operator} ".join(text if side is near else side.text for side in sides)

    joint = "and" if not is_first and test.operator in ("!=", "not in", "is not") else operator
    own = f"{with_near(half.text)} {joint} ..." if is_first else f"... {joint} {with_near(half.text)}"
    hint = f"each side is a test of its own, like `{own}`"
    if half.type == near.type == CELLS and test.operator in ("==", "!="):
        one, other = (half, near) if is_first else (near, half)
        joined = f"({one.operand} {'&' if operator == 'and' else '|'} {other.operand})"
        hint = f"to compare the two sets as one, write `{with_near(joined)}`; otherwise {hint}"
    raise mistake(half.span, values.wrong_type(half, TRUTH).diagnostics[0].message, hint)


def _conditional(context: Context, then: tree.Expression, test: tree.Expression, otherwise: tree.Expression) -> Result:
    known: list[Value] = []

    def part(pair: tuple[tree.Expression, bool]) -> None:
        expression, off_if = pair
        off = bool(known) and known[0].span is test.span and decided(known[0].code, off_if)
        known.append(expressions.check(context.switched_off(off), expression))

    each(((test, False), (then, False), (otherwise, True)), part)
    sides = map(values.as_kind, known[1:]) if context.wants_a_kind else known[1:]
    return choose_between(context, convert(known[0], TRUTH), *sides)


def choose_between(context: Context, condition: Expr, then: Value, otherwise: Value) -> Result:
    type, branches = _unify(context, then, otherwise)
    return type, build.select(condition, *branches)


def _unify(context: Context, left: Value, right: Value) -> tuple[Type, list[Expr]]:
    return values.unify([left, right], context.grid(left.span) if PATH in (left.type, right.type) else None)


def _reach(context: Context, *operands: tree.Expression) -> Expr:
    nouns = zip(operands, ("pattern", ""), strict=True)
    pattern, start = each(nouns, lambda pair: expressions.check(context, *pair))
    if not values.fits(pattern.type, PATH):
        swapped = values.fits(start.type, PATH)
        hint = f"the pattern comes first: `{start.span.text} of {pattern.span.text}`" if swapped else ""
        raise mistake(pattern.span, f"this is {pattern.type}, but `of` needs a pattern before it", hint)
    cells = convert(start, CELLS)
    if pattern.type == PATH:
        return build.let(ORIGIN, cells, pattern.code)
    return build.apply(Op.SPREAD, pattern.code, cells, grid=context.grid(pattern.span))


def _combine(context: Context, operator: str, left: Value, right: Value, span: Span) -> Result:
    if left.type == right.type == TRUTH and operator != "-":
        hint = f"write `{'or' if operator == '|' else 'and'}`"
        raise mistake(span, f"`{operator}` combines sets, not truth values", hint)
    if PATH in (left.type, right.type) and values.fits(left.type, PATH) and values.fits(right.type, PATH):
        if operator != "|":
            hint = f"apply them first: `(P of cells) {operator} (Q of cells)`"
            raise mistake(span, "path patterns can only be joined, with `|`", hint)
        return PATH, build.union(*_unify(context, left, right)[1])
    for pattern, other in ((left, right), (right, left)):
        if pattern.type in (STEPS, PATH) and other.type in (CELL, CELLS, ZONE):
            raise values.wrong_type(pattern, CELLS)
    if operator == "&" and left.type == right.type == RANGE:

        def overlap(low: Expr, high: Expr) -> Expr:
            return build.unpack(right.code, lambda a, b: build.pack(build.larger(low, a), build.smaller(high, b)))

        return RANGE, build.unpack(left.code, overlap)
    if operator != "|":
        left, right = (_storable_part(left) if operator == "&" else left), _storable_part(right)
    type, masks = values.unify(each((left, right), values.as_mask))
    return type, build.apply(SET_OPERATIONS[operator], *masks)


def _storable_part(value: Value) -> Value:
    """Cuts a range down to the numbers that another set could share with it."""
    if value.type != RANGE:
        return value
    most = values.LARGEST_MEMBER
    part = build.unpack(value.code, lambda low, high: build.pack(build.larger(low, 0), build.smaller(high, most)))
    return Value(RANGE, part, value.span)


def _equal(left: Value, right: Value) -> Expr:
    if KIND in (left.type, right.type):
        left, right = values.as_kind(left), values.as_kind(right)
    if PATH in (left.type, right.type):
        raise values.wrong_type(left if left.type == PATH else right, CELLS)
    if values.common_type(left.type, right.type) is None:
        raise _incomparable(left, right)
    if RANGE in (left.type, right.type):
        return build.share(left.code, lambda a: build.share(right.code, lambda b: _same_numbers(left, a, right, b)))
    if ZONE in (left.type, right.type):
        return build.equal(convert(left, CELLS), convert(right, CELLS))
    return build.equal(*values.unify([left, right])[1])


def _same_numbers(left: Value, a: Expr, right: Value, b: Expr) -> Expr:
    one, other = Value(left.type, a, left.span), Value(right.type, b, right.span)
    if one.type == other.type:
        neither = build.negate(build.either(values.is_inhabited(one), values.is_inhabited(other)))
        return build.either(build.equal(a, b), neither)
    same_size = build.equal(values.size_of(one), values.size_of(other))
    return build.both(same_size, build.equal(*(convert(_storable_part(side), types.NUMBERS) for side in (one, other))))


def _incomparable(left: Value, right: Value) -> RulesError:
    hint = ""
    if right.type.member == left.type:
        hint = "to ask whether it is a member, write `in` or `not in`"
    elif left.type.member and right.type == NUMBER:
        hint = f"for its size, write `count({left.text})`; to ask for a member, `{right.operand} in ...` or `not in`"
    elif left.type == CELL and right.type == types.PLAYER:
        hint = f"for whose piece it is, write `{left.operand}.owner`"
    return mistake(left.span.to(right.span), f"{left.type} cannot be compared with {right.type}", hint)


def _contains(member: Value, whole: Value) -> Expr:
    if whole.type.kind == "list" and whole.type.member:
        type, length = whole.type.member, whole.type.length

        def among(it: Expr, items: Expr) -> Expr:
            wanted = Value(member.type, it, member.span)
            tests = [_equal(wanted, Value(type, build.item(items, i), whole.span)) for i in range(length)]
            return build.some(_balanced_union(tests or [build.ZERO]))

        return build.share(member.code, lambda it: build.share(whole.code, lambda items: among(it, items)))
    if member.type == NUMBER and values.fits(whole.type, types.NUMBERS):
        return values.has_number(whole, member.code)
    mask = values.as_mask(whole)
    member = values.as_kind(member) if mask.type.member == KIND else member
    if member.type == STEPS and mask.type in (STEPS, EMPTY):
        return build.share(member.code, lambda p: build.both(build.some(p), build.is_subset(p, mask.code)))
    if mask.type == EMPTY and member.type.kind in types.SINGLES:
        return build.has(mask.code, member.code)
    if member.type.member and values.fits(member.type, mask.type):
        one, other = member.operand, whole.operand
        hint = f"`any({one} & {other})` asks whether some are in it, and `none({one} - {other})` whether all are"
        raise mistake(member.span, f"this is {member.type}, but `in` asks about one member", hint)
    return build.has(mask.code, convert(member, mask.type.member or STEPS))


def _search(context: Context, member: Value, items: Value) -> Expr:
    """Looks in a long constant list, with code that is built once however often the list is searched."""
    searches, key = context.checker.searches, (member.type, items.type, items.code)
    if key not in searches:
        it = Var("member")
        searches[key] = Function((it,), _contains(Value(member.type, it, member.span), items), items.span)
    return build.call(searches[key], member.code)


def _is(cell: Value, kind: Value) -> Expr:
    if kind.type == NOTHING:
        return _equal(cell, kind)
    if kind.type not in (CELLS, ZONE, KIND):
        is_player = kind.type == types.PLAYER
        hint = ("for whose piece it is, compare `c.owner`" if is_player else "compare them") + " with `==` or `!=`"
        raise mistake(kind.span, f"`is` needs a kind of piece after it, and this is {kind.type}", hint)
    return build.has(convert(kind, CELLS), convert(cell, CELL))


def _index(items: Value, index: Value) -> Result:
    if items.type.kind != "list" or not items.type.member:
        raise values.wrong_type(items, "a list")

    def item(place: Expr) -> Expr:
        # An engine would build the whole list that it picks, to read one item.
        by_case = not isinstance(items.code, Const) and for_each_case(
            items.code, place, lambda it, at: build.item(Const(it), at)
        )
        return by_case or build.item(items.code, place)

    def checked(number: Expr) -> Expr:
        outside = build.fail(index.span, f"this list has places 1 to {items.type.length}, not ", (NUMBER, number))
        inside = build.within(number, 1, items.type.length)
        return build.guarded(inside, lambda: build.share(build.add(number, -1), item), outside)

    return items.type.member, build.share(convert(index, NUMBER), checked)


def _set(members: list[Value]) -> Result:
    if not members:
        return EMPTY, build.ZERO
    if len(members) == 1 and members[0].type == RANGE:
        raise mistake(members[0].span, "a range is a set already", "write round brackets in place of the braces")
    type, masks = values.unify(each(members, values.singleton))
    return type, _balanced_union(masks)


def _balanced_union(masks: list[Expr]) -> Expr:
    half = len(masks) // 2
    return build.union(_balanced_union(masks[:half]), _balanced_union(masks[half:])) if half else masks[0]


def _list(items: list[Value], span: Span) -> Result:
    for item in items:
        if item.type == PATH:
            raise mistake(item.span, "a list cannot hold a path pattern", "apply it first, with `of`")
    type, codes = values.unify(items) if items else (NOTHING, [])
    whole = Type("list", type, length=len(items))
    lengths = [whole.length]
    while type.kind == "list" and type.member:
        lengths, type = [*lengths, type.length], type.member
    if len(lengths) > limits.NESTING:
        raise mistake(span, f"these lists are nested more than {limits.NESTING} deep")
    if math.prod(lengths) > limits.LIST_ITEMS:
        raise mistake(span, f"a list holds at most {limits.LIST_ITEMS:,} items, those of the lists within it included")
    return whole, build.pack(*codes)
