"""Step patterns."""

from collections.abc import Callable, Iterable

from rulespec.builtins.registry import ANYTHING, TEXT, Site, builtin
from rulespec.diagnostics import shortened
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering import families
from rulespec.lowering.relations import along
from rulespec.lowering.values import Value, clipped, convert
from rulespec.program import offsets
from rulespec.program.code import Const, Expr
from rulespec.program.offsets import COMPASS, REACH, Vector
from rulespec.program.operations import Op
from rulespec.program.types import CELLS, NUMBER, STEPS

RELATIVE = ("forward", "forward_right", "right", "backward_right", "backward", "backward_left", "left", "forward_left")


def spread(site: Site, pattern: Expr, cells: Expr) -> Expr:
    return build.apply(Op.SPREAD, pattern, cells, grid=site.grid)


def reverse(pattern: Expr) -> Expr:
    return build.apply(Op.TURN, pattern, 2)


def for_each_offset(site: Site, pattern: Expr, reach: Callable[[Expr], Expr]) -> Expr:
    """Builds the union of what each offset reaches by itself."""
    return build.union_over(build.members(pattern), lambda index: build.share(build.bit(index), reach), site.span)


def _declare_direction(eighths: int) -> None:
    def as_me_faces(site: Site) -> Expr:
        return build.lookup((1 << (player.facing + eighths) % 8 for player in site.components.players), site.me)

    compass, relative = COMPASS[eighths], RELATIVE[eighths]
    builtin(compass, [], STEPS, "One step that way.")(lambda site: Const(1 << eighths))
    builtin(relative, [], STEPS, "One step that way, as `me` faces.")(as_me_faces)


for _eighths in range(len(COMPASS)):
    _declare_direction(_eighths)

builtin("orthogonal", [], STEPS, "The four steps along rows and columns.")(lambda site: Const(offsets.ORTHOGONAL))
builtin("diagonal", [], STEPS, "The four diagonal steps.")(lambda site: Const(offsets.DIAGONAL))


@builtin("adjacent", [], STEPS)
def adjacent(site: Site) -> Expr:
    """All eight steps. On a `hex` board: `orthogonal`, `northwest` and `southeast`."""
    return _ring(site, 1)


def _ring(site: Site, radius: int) -> Expr:
    side = range(-radius, radius + 1)
    is_hex = site.grid.hex
    return _pattern((x, y) for x in side for y in side if max(abs(x), abs(y), abs(x + y) if is_hex else 0) == radius)


def _pattern(steps: Iterable[Vector]) -> Expr:
    return Const(offsets.pattern_of(steps))


def _distance(site: Site, value: Value, least: int = -REACH) -> int:
    number = convert(value, NUMBER)
    if not isinstance(number, Const):
        hint = "use a number or an option; `line(P, N)` takes any number"
        raise mistake(value.span, "this must be a constant, known before the game starts", hint)
    if not least <= number.value <= REACH:
        site.refuse(f"a distance here is {least} to {REACH}, not {number.value}")
        return 0
    return int(number.value)


@builtin("ring(n)", [ANYTHING], STEPS)
def ring(site: Site, radius: Value) -> Expr:
    """Exactly n `adjacent` steps away on an open board. n is a constant."""
    return _ring(site, _distance(site, radius, least=0))


@builtin("leap(a, b)", [ANYTHING, ANYTHING], STEPS)
def leap(site: Site, along: Value, across: Value) -> Expr:
    """a one way and b across, in every direction. Both are constants."""
    a, b = _distance(site, along), _distance(site, across)
    return _pattern(step for x in (a, -a) for y in (b, -b) for step in ((x, y), (y, x)))


@builtin("offset(east, north)", [ANYTHING, ANYTHING], STEPS)
def offset(site: Site, east: Value, north: Value) -> Expr:
    """That one offset. Both are constants."""
    return _pattern([(_distance(site, east), _distance(site, north))])


@builtin("line(P, N)", [STEPS, ANYTHING], STEPS)
def line(site: Site, pattern: Expr, factors: Value) -> Expr:
    """Each offset of P times N, or times each number of a set N."""
    useful = clipped(factors, -REACH, REACH)
    return build.share(pattern, lambda p: build.union_over(useful, lambda n: build.apply(Op.SCALE, p, n), site.span))


@builtin("row", [], STEPS)
def row(site: Site) -> Expr:
    """Every other cell of the row."""
    return _pattern((east, 0) for east in range(1 - site.grid.width, site.grid.width) if east)


@builtin("column", [], STEPS)
def column(site: Site) -> Expr:
    """Every other cell of the column."""
    return _pattern((0, north) for north in range(1 - site.grid.height, site.grid.height) if north)


@builtin("turned(P, quarters)", [STEPS, NUMBER], STEPS)
def turned(site: Site, pattern: Expr, quarters: Expr) -> Expr:
    """P turned clockwise by quarter turns."""
    return build.apply(Op.TURN, pattern, quarters)


@builtin("opposite(P)", [ANYTHING], STEPS)
def opposite(site: Site, pattern: Value) -> Expr | Value:
    """P turned by two quarters; or some links, each the other way."""
    if pattern.arcs is None:
        return reverse(convert(pattern, STEPS))
    return along(tuple((other, one, edge) for one, other, edge in pattern.arcs), site.grid, site.span)


@builtin("facing(P)", [STEPS], STEPS)
def facing(site: Site, pattern: Expr) -> Expr:
    """P as `me` faces, if it is written for a player who faces north."""
    if any(player.facing % 2 for player in site.components.players):
        site.refuse("a pattern turns by quarters, and a player here faces a diagonal direction")
    return build.apply(
        Op.TURN, pattern, build.lookup((player.facing // 2 for player in site.components.players), site.me)
    )


@builtin('shape("xx./.ox")', [TEXT], STEPS)
def shape(site: Site, drawing: str) -> Expr:
    """The offset to each `x` of a drawing, from its `o` or else its first `x`. A `/` starts the next row southward."""
    rows = drawing.lower().replace(" ", "").split("/")
    signs = {(east, -south): sign for south, row in enumerate(rows) for east, sign in enumerate(row)}
    squares, origins = ([place for place, sign in signs.items() if sign == wanted] for wanted in "xo")
    if set(signs.values()) - set("xo.") or not squares or origins[1:]:
        hint = "draw each square as `x`, each gap as `.`, and at most one `o` to count from"
        raise mistake(site.span, f"`{shortened(drawing)}` is not a shape", hint)
    if max(len(rows), *map(len, rows)) > REACH + 1:
        raise mistake(site.span, f"a shape is at most {REACH + 1} squares across")
    x, y = (origins or squares)[0]
    return _pattern((east - x, north - y) for east, north in squares)


@builtin("placements(SHAPE, WITHIN[, ON])", [ANYTHING, CELLS, CELLS], ANYTHING)
def placements(site: Site, shapes: Value, within: Expr, touching: Expr | None = None) -> Value:
    """Only for `choose`: each set of cells of WITHIN that the shape can cover, turned or mirrored, with some in ON.
    SHAPE may be a list of them.
    """
    if shapes.type.member != STEPS:
        convert(shapes, STEPS)
    family = families.placements(site.grid, shapes.code, within, touching)
    if family is None:
        hint = "write it here, not in a local: a constant, a field such as `tile.shape`, or an item of a list"
        raise mistake(shapes.span, "the shapes that this can be must be known before the game starts", hint)
    return Value(CELLS, family.member, site.span, picks=family.picks)
