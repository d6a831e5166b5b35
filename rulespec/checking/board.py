"""The board: its grid or its map, its seams and holes, and its edges and corners."""

from typing import TypeVar

import attrs

from rulespec import limits
from rulespec.builtins.registry import Place
from rulespec.checking import expressions, links
from rulespec.checking.context import Checker
from rulespec.diagnostics import did_you_mean, listed, shortened
from rulespec.errors import each, mistake
from rulespec.program import borders
from rulespec.program.components import Stacks
from rulespec.program.grid import Grid
from rulespec.program.masks import mask_of
from rulespec.program.types import CELLS
from rulespec.syntax import tree

T = TypeVar("T")

SEAMS = {"east": 0, "west": 0, "north": 1, "south": 1}
BORDERS = {"edges": borders.EDGE, "corners": borders.CORNER}
# A gap of two each way, and room for a piece.
SMALLEST_ENDLESS_SIDE = 3


def size_of(checker: Checker, expression: tree.Expression, most: int, what: str, least: int = 1) -> int:
    size = expressions.constant_number(checker.context(Place.CONSTANT), expression)
    if not least <= size <= most:
        raise mistake(expression.span, f"{what} {least} to {most:,}, not {size}")
    return size


def _declared(checker: Checker) -> tree.Board | None:
    definition = checker.spec.single("board")
    return definition.declaration if definition and isinstance(definition.declaration, tree.Board) else None


def check_board(checker: Checker) -> None:
    components, board = checker.components, _declared(checker)
    checker.grid = components.grid = grid = _grid(checker, board) if board else Grid()
    if board is None:
        links.check_links(checker, all_have_edges=False)
        return
    if without := board.trait("without"):
        holes = expressions.typed(checker.context(Place.HOLES), without.values[0], CELLS)
        grid = attrs.evolve(grid, holes=grid.holes | expressions.known(holes, without.values[0].span).value)
    if along := board.trait("along"):
        grid = attrs.evolve(
            grid, holes=grid.holes | grid.cells & ~links.points(checker.context(Place.HOLES), *along.values)
        )
    checker.grid = components.grid = grid
    sorts = _words(board.trait("with"), *(({"edges": borders.EDGE}, "a map") if board.sites else (BORDERS, "a board")))
    if not board.sites:
        components.borders, components.contacts = borders.lay_out(
            grid, tuple(it for it in BORDERS.values() if it in sorts)
        )
    links.check_links(checker, all_have_edges=bool(board.sites and sorts))
    components.cell_count = components.first_slot
    if components.cell_count > limits.CELLS_AND_SLOTS:
        raise mistake(board.span, f"a game has at most {limits.CELLS_AND_SLOTS:,} cells, edges and corners in all")


def _grid(checker: Checker, board: tree.Board) -> Grid:
    if board.sites:
        return _map(checker, board)
    is_endless, seams = bool(board.trait("endless")), board.trait("wrapping")
    what, least = ("an endless table's side is", SMALLEST_ENDLESS_SIDE) if is_endless else ("a board's side is", 1)
    sides = each(board.size, lambda side: size_of(checker, side, limits.BOARD_SIDE, what, least))
    width, height = sides or [limits.BOARD_SIDE] * 2
    for trait in (trait for trait in board.traits if is_endless and trait.keyword in ("wrapping", "without", "along")):
        raise mistake(trait.span, f"an endless table is the same everywhere, so it cannot say `{trait.keyword}`")
    joined = _words(seams, SEAMS, "a board") or ([0, 1] if seams or is_endless else [])
    return Grid(width, height, board.hex, wraps=(0 in joined, 1 in joined), is_endless=is_endless)


def _words(trait: tree.Trait | None, meanings: dict[str, T], what: str) -> list[T]:
    def meaning(word: tree.Expression) -> T:
        if trait and (text := word.span.text) not in meanings:
            hint = did_you_mean(text, meanings, f"write {listed([f'`{each}`' for each in meanings], 'or')}")
            raise mistake(word.span, f"{what} cannot be `{trait.keyword} {shortened(text)}`", hint)
        return meanings[word.span.text]

    return each(trait.values if trait else (), meaning)


def _map(checker: Checker, board: tree.Board) -> Grid:
    for trait in (trait for trait in board.traits if trait.keyword in ("wrapping", "endless")):
        raise mistake(trait.span, f"a map cannot be `{trait.keyword}`", "join its far places with `links`")
    taken: dict[tuple[int, int], tree.Site] = {}

    def settle(site: tree.Site) -> None:
        x, y = each(
            (site.column, site.row), lambda it: size_of(checker, it, limits.BOARD_SIDE, "a map's places lie at")
        )
        if (other := taken.setdefault((x - 1, y - 1), site)) is not site:
            raise mistake(site.span, f"`{other.name.text}` is at {x}, {y} too", notes=[(other.span, "it is here")])

    each(board.sites, settle)
    width, height = (max(axis) + 1 for axis in zip(*taken, strict=True))
    names = {y * width + x: site.name.text for (x, y), site in taken.items()}
    return Grid(width, height, board.hex, Grid(width, height).cells & ~mask_of(names), names=names)


def check_stacks(checker: Checker) -> None:
    """Gives a stacking board the slots for its covered pieces, which come after all others."""
    components, board = checker.components, _declared(checker)
    if not (stacking := board and board.trait("stacking")):
        return
    sizes = [size_of(checker, most, limits.COVERED_PIECES, "stacks can cover") for most in stacking.values]
    size = max(sizes, default=limits.USUAL_COVERED_PIECES)
    components.stacks = Stacks(components.cell_count, size, *(components.allocate(1) for _ in range(3)))
    components.cell_count += size + 1
    if components.cell_count > limits.CELLS_AND_SLOTS:
        raise mistake(stacking.span, f"a game has at most {limits.CELLS_AND_SLOTS:,} cells and slots in all")
