"""Step patterns."""

from collections.abc import Callable, Iterable

from rulespec.builtins.registry import ANYTHING, Site, builtin
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.values import Value, clipped, convert
from rulespec.program import offsets
from rulespec.program.code import Const, Expr
from rulespec.program.offsets import COMPASS, REACH, Vector
from rulespec.program.operations import Op
from rulespec.program.types import NUMBER, STEPS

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


@builtin("opposite(P)", [STEPS], STEPS)
def opposite(site: Site, pattern: Expr) -> Expr:
    """P turned by two quarters."""
    return reverse(pattern)
