"""Edges and corners, and patterns that they bar."""

from collections.abc import Callable, Iterable
from functools import partial

from rulespec.builtins.registry import LINKS, Site, builtin
from rulespec.builtins.steps import spread
from rulespec.errors import mistake
from rulespec.lowering import expressions as build
from rulespec.lowering.relations import follow
from rulespec.lowering.values import Value, convert
from rulespec.program import offsets
from rulespec.program.borders import CELL, CORNER, EDGE, Contact
from rulespec.program.code import ORIGIN, Const, Expr
from rulespec.program.types import CELLS, PATH, STEPS

_builtin = partial(builtin, applies=lambda components: components.borders)


def _of_sort(site: Site, sort: str, links: str = "") -> int:
    places = site.components.places_of(sort, links)
    if not places and sort != CELL:
        hint = f"give them a field, as in `links {links}(length = 1)`" if links else f"declare it `with {sort}s`"
        site.refuse(f"`{links}` have no edges" if links else f"this board has no {sort}s", hint)
    return places


@_builtin("edges[(LINKS)]", [LINKS], CELLS)
def edges(site: Site, links: tuple[str, list[int]] = ("", [])) -> Expr:
    """Every edge of the board, or those of some links."""
    return Const(_of_sort(site, EDGE, links[0]))


_builtin("corners", [], CELLS, "Every corner of the board.")(lambda site: Const(_of_sort(site, CORNER)))


def _each_way(ways: Iterable[int], pattern: Expr, reach: Callable[[int], Expr]) -> Expr:
    """Unites what each of those compass directions reaches, if the pattern has it."""

    def if_in(steps: Expr, way: int) -> Expr:
        return build.guarded(build.has(steps, way), lambda: reach(way), 0)

    return build.share(pattern, lambda steps: build.union(*(if_in(steps, way) for way in ways)))


def _touched(site: Site, contacts: list[Contact], cells: Expr, toward: Expr | None) -> Expr:
    def reach(starts: Expr, pattern: int) -> Expr:
        pairs = [(one, other) for one, other, way in contacts if pattern >> way & 1]
        return follow(pairs, starts, site.components.cell_count, site.span)

    if toward is None or isinstance(toward, Const):
        return reach(cells, toward.value if toward else offsets.ALL_DIRECTIONS)
    ways = sorted({way for _, _, way in contacts})
    return build.share(cells, lambda starts: _each_way(ways, toward, lambda way: reach(starts, 1 << way)))


def _leading_to(site: Site, places: int) -> list[Contact]:
    return [contact for contact in site.components.contacts if places >> contact[1] & 1]


@_builtin("sides(CELLS[, P])", [CELLS, STEPS], CELLS)
def sides(site: Site, cells: Expr, toward: Expr | None = None) -> Expr:
    """The edges round those cells, or that meet at those corners; with P, only in its directions."""
    return _touched(site, _leading_to(site, _of_sort(site, EDGE)), cells, toward)


@_builtin("ends(CELLS[, P])", [CELLS, STEPS], CELLS)
def ends(site: Site, cells: Expr, toward: Expr | None = None) -> Expr:
    """The corners at the ends of those edges, or round those cells. The ends of a link are its two cells."""
    parts = site.components
    of_links = [each for each in _leading_to(site, parts.grid.cells) if parts.borders[each[0] - parts.grid.size].links]
    corners = parts.places_of(CORNER) if of_links else _of_sort(site, CORNER)
    return _touched(site, of_links + _leading_to(site, corners), cells, toward)


@_builtin("beside(CELLS[, P])", [CELLS, STEPS], CELLS)
def beside(site: Site, cells: Expr, toward: Expr | None = None) -> Expr:
    """The cells that those edges or corners touch."""
    if not site.components.borders:
        site.refuse("this board has no edges or corners", "for the cells next to others, write `adjacent of CELLS`")
    return _touched(site, _leading_to(site, site.grid.cells), cells, toward)


def unless(site: Site, pattern: Value, barred: Expr) -> Expr:
    """Builds `P unless CELLS`: the steps or links of P that cross none of those edges and corners."""
    parts, grid = site.components, site.grid
    if not parts.borders:
        site.refuse("`unless` bars the steps across edges, and this board has none", "declare it `with edges`")

    def reach(pairs: Iterable[tuple[int, int]], cells: Expr) -> Expr:
        return follow(pairs, cells, parts.cell_count, site.span)

    if pattern.arcs is not None:
        arcs = [arc for arc in pattern.arcs if arc[2] >= 0]
        if len(arcs) < len(pattern.arcs):
            site.refuse(f"`{pattern.text}` have no edges", "give them a field, as in `links road(length = 1)`")
        # Past an edge is one end or the other, so each way along it is taken by itself.
        ways = [arc for arc in arcs if arc[0] < arc[1]], [arc for arc in arcs if arc[0] > arc[1]]
        crossed = (build.difference(reach(((a, edge) for a, _, edge in way), ORIGIN), barred) for way in ways)
        return build.union(*(reach(((e, b) for _, b, e in way), it) for way, it in zip(ways, crossed, strict=True)))
    if pattern.type == PATH:
        raise mistake(pattern.span, "only a step pattern or some links can have an `unless`", "put it on each of them")
    crossable = parts.places_of(EDGE) | (0 if grid.hex else parts.places_of(CORNER))
    crossings = [
        c for c in _leading_to(site, crossable) if c[0] < grid.size and not parts.borders[c[1] - grid.size].links
    ]

    def across(way: int, walls: Expr) -> Expr:
        onward = grid.spread(offsets.turned(1 << way, 2), grid.cells)
        stopped = reach(((wall, cell) for cell, wall, its in crossings if its == way and onward >> cell & 1), walls)
        return spread(site, Const(1 << way), build.difference(ORIGIN, stopped))

    def all_ways(steps: Expr, walls: Expr) -> Expr:
        ways = sorted({way for _, _, way in crossings})
        others = build.difference(steps, sum(1 << way for way in ways))
        free = build.ZERO if build.is_const(others, 0) else spread(site, others, ORIGIN)
        return build.union(_each_way(ways, steps, lambda way: across(way, walls)), free)

    return build.share(convert(pattern, STEPS), lambda steps: build.share(barred, lambda walls: all_ways(steps, walls)))
