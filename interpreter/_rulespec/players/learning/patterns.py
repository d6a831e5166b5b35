"""Lays out from the rules the patterns that a learner has weights for: an n-tuple network.

On a board they are lines and blocks of cells, as large as the variety of pieces allows; where that is great, pairs of
cells that a move pattern joins; on a small board, random walks too; and along links, short paths. A *placed* pattern
has weights of its own, and shares them only with its images under the game's symmetries. A *roving* one has the same
weights wherever it lies, so it learns sooner. The slots of a zone all share theirs. Vars and counts stand alone and in
pairs.

Where a pattern's weights lie follows from its shape and its sites' names alone, so it finds them again after an edit.
"""

import math
import random
import zlib
from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product

from _rulespec.engines.reaches import reaches
from _rulespec.engines.sites import Sites
from _rulespec.model import Rules
from _rulespec.players.learning.survey import Survey
from _rulespec.players.learning.weights import ALPHA_BETA, TABLE_SIZE, Cells, Pattern, Weights
from rulespec.program import offsets
from rulespec.program.masks import members
from rulespec.program.offsets import Vector

# How many ways the cells of a large pattern may be filled, and of a small one.
MANY_WAYS, FEW_WAYS = 20_000, 200
BLOCKS, LONGEST_LINE, LONGEST_ROVING_LINE = ((3, 3), (2, 4), (2, 3), (2, 2)), 8, 6
LONGEST_PATH, MOST_PATHS, MOST_IN_A_RING = 4, 1000, 8
# On a larger board, too few games come by each place for large placed patterns to learn.
MOST_CELLS_FOR_PLACED = 70
# A board this small gets so many winding patterns too, of so many cells.
MOST_CELLS_FOR_WALKS, WALKS, CELLS_OF_A_WALK = 48, 72, 8
# How many pairs of vars and counts there are: with so few cells that they are most of the game, and with more.
FEW_CELLS, MOST_PAIRS, FEW_PAIRS = 20, 120, 10


def _first_weight(*key: object) -> int:
    return zlib.crc32(repr(key).encode()) % TABLE_SIZE


class Layout:
    """One game's patterns. With no `radix`, it has a digit for each thing that a cell was seen to hold."""

    def __init__(self, rules: Rules, sites: Sites, survey: Survey, radix: int | None) -> None:
        self._rules, self._sites, self._survey, self._grid = rules, sites, survey, rules.components.grid
        self._radix = radix or max(2, len(survey.contents))
        self._live = [cell for cell in members(rules.components.places) if cell in survey.live]
        self._large, self._small = (max(2, int(math.log(ways, self._radix))) for ways in (MANY_WAYS, FEW_WAYS))
        linked = [*rules.topology.links, *((one, other) for one, other, _ in rules.components.contacts)]
        self._links: dict[int, list[int]] = {}
        for one, other in sorted({*linked, *((other, one) for one, other in linked)}):
            self._links.setdefault(one, []).append(other)
        self._compass = [(x, y) for x, y in offsets.vectors(offsets.ALL_DIRECTIONS) if not (self._grid.hex and x == y)]

    def weights(self, search: str, swing: float, table: memoryview) -> Weights:
        survey, sites, weighs_steps = self._survey, self._sites, search != ALPHA_BETA
        # Where the rules flood and pieces leave the board, the room around a group may matter.
        has_groups = weighs_steps and bool(sites.floods) and survey.empties
        has_groups &= not (self._links or self._rules.has_secrets)
        placed, roving = self._on_the_board(weighs_steps, has_groups)
        walks = self._walks() if self.has_walks and not weighs_steps else []
        patterns = tuple(
            (
                *(self._shared(cells, seat, False) for cells in placed),
                *(self._shared(cells, seat, True) for cells in roving),
                *(self._shared(cells, seat, False, by_seat=True) for cells in walks),
                *self._off_the_board(seat),
            )
            for seat in range(len(self._rules.players))
        )
        sides = [step for step in self._compass if self._grid.hex or 0 in step]
        cells = range(sites.cells if weighs_steps else 0)
        rings = tuple(map(self._ring, cells))
        joins = (self._beside(cell, offsets.vectors(sites.floods) or sides) for cell in cells)
        joined = tuple(tuple(other for other in near if other >= 0) for near in joins)
        return Weights(search, swing, self._radix, patterns, rings, joined, has_groups, *survey[-2:], table)

    def _beside(self, cell: int, steps: list[Vector]) -> list[int]:
        """Lists the cells that one is linked to or touches; or else where those steps lead, with -1 for nowhere."""
        origin = (cell < self._grid.size) << cell
        reached = (self._grid.spread(offsets.pattern_of([step]), origin).bit_length() - 1 for step in steps)
        return self._links.get(cell) or [*reached]

    def _ring(self, cell: int) -> Pattern:
        near = self._beside(cell, self._compass)[:MOST_IN_A_RING]
        return _first_weight([other >= 0 for other in near]), cell, *(other for other in near if other >= 0)

    def _on_the_board(self, weighs_steps: bool, has_groups: bool) -> tuple[list[Cells], list[Cells]]:
        """Gives the sites of the placed patterns, and of the roving ones."""
        singles: list[Cells] = [(cell,) for cell in self._live]
        again = self._sites.count
        if self._links:
            return [*singles, *self._paths()], singles
        if self._large < 4:
            pairs = self._laid([(0, 0), step] for step in [*self._compass, *reaches(self._rules.program)])
            if not self._survey.has_details:
                # Beside a hint, pairs cost alpha-beta more depth than they are worth.
                return singles, [*singles, *(pairs if weighs_steps or not self._rules.program.has_hint else ())]
            # Two pieces with all their details seldom meet twice, so at least one is taken by its outline.
            pairs = [(one + a, other + b) for one, other in pairs for a, b in ((0, again), (again, 0), (again, again))]
            return [(cell + again,) for cell in self._live], [*singles, *pairs]
        small, blocks = [*singles, *self._blocks(self._small)], self._blocks(self._large)
        if has_groups:
            return small, [*(tuple(cell + again for cell in cells) for cells in small), *blocks]
        if len(self._live) > MOST_CELLS_FOR_PLACED:
            return small, [*self._lines(min(self._large, LONGEST_ROVING_LINE)), *blocks]
        placed = [*small, *self._lines(self._large), *blocks]
        if self.has_walks and not weighs_steps:
            return [*placed, *self._lines(self._small)], []
        return placed, self._lines(self._small)

    @property
    def has_walks(self) -> bool:
        """Whether alpha-beta gets winding patterns, which see further than a block does."""
        return not self._links and self._large >= CELLS_OF_A_WALK and 0 < len(self._live) <= MOST_CELLS_FOR_WALKS

    def _walks(self) -> list[Cells]:
        """Gives the cells of some random walks, each with its images."""
        chance, images = random.Random(0), {each.cells for each in self._survey.symmetries}
        found = set[Cells]()
        for _ in range(WALKS // len(images)):
            cells = {cell := chance.choice(self._live)}
            for _ in range(20 * CELLS_OF_A_WALK):
                if len(cells) < CELLS_OF_A_WALK:
                    cell = chance.choice([it for it in self._beside(cell, self._compass) if it >= 0] or [cell])
                    cells.add(cell)
            found |= {tuple(sorted(image[cell] for cell in cells)) for image in images}
        return sorted(found)

    def _laid(self, shapes: Iterable[list[Vector]]) -> list[Cells]:
        """Lays each shape wherever it fits on the grid, and keeps the cells of it that ever change."""
        grid, found = self._grid, dict[Cells, None]()
        for shape, row, column in product(shapes, range(grid.height), range(grid.width)):
            columns = [(column + east) % grid.width if grid.wraps[0] else column + east for east, _ in shape]
            rows = [(row + north) % grid.height if grid.wraps[1] else row + north for _, north in shape]
            if all(0 <= x < grid.width for x in columns) and all(0 <= y < grid.height for y in rows):
                cells = {y * grid.width + x for x, y in zip(columns, rows, strict=True)}
                found[tuple(sorted(cells & self._survey.live))] = None
        return [cells for cells in found if len(cells) > 1]

    def _lines(self, length: int) -> list[Cells]:
        length = min(length, LONGEST_LINE, self._grid.width, self._grid.height)
        return self._laid([(east * on, north * on) for on in range(length)] for east, north in self._compass)

    def _blocks(self, most_cells: int) -> list[Cells]:
        for sides in BLOCKS:
            blocks = self._laid([*product(range(width), range(height))] for width, height in (sides, sides[::-1]))
            if blocks and max(map(len, blocks)) <= most_cells:
                return blocks
        return []

    def _paths(self) -> list[Cells]:
        paths: list[Cells] = [(cell,) for cell in self._links]
        for length in range(2, min(self._large, LONGEST_PATH) + 1):
            longer = [(*path, on) for path in paths for on in self._links[path[-1]] if on not in path]
            if length > 2 and not 0 < len(longer) <= 2 * MOST_PATHS:
                break
            paths = longer
        found = dict.fromkeys(tuple(sorted(self._survey.live.intersection(path))) for path in paths)
        return [cells for cells in found if len(cells) > 1]

    def _shared(self, sites: Cells, seat: int, is_roving: bool, by_seat: bool = False) -> Pattern:
        """Finds a pattern's weights: those of its least image, as the first seat that the game looks alike from.

        `by_seat`, each seat has its own. Though the rules treat two alike, who began decides who runs out of steps.
        """
        seats, width, count = len(self._rules.players), self._grid.width or 1, self._sites.count
        images = []
        for symmetry in (each for each in self._survey.symmetries if not (by_seat and each.shift)):
            ordered = sorted(sites, key=lambda site: symmetry.cells[site % count])
            places = [(*divmod(symmetry.cells[site % count], width), site // count) for site in ordered]
            south, west, _ = places[0] if is_roving else (0, 0, 0)
            shape = [(y - south, x - west, is_again) for y, x, is_again in places]
            images.append(((seat + symmetry.shift) % seats, shape, ordered))
        *key, ordered = min(images)
        return _first_weight(is_roving, *key), *ordered

    def _off_the_board(self, seat: int) -> Iterator[Pattern]:
        players, live = self._rules.players, self._survey.live
        alike = min((seat + symmetry.shift) % len(players) for symmetry in self._survey.symmetries)
        for part in self._rules.topology.zones:
            holder = part.holder and (players.index(part.holder) - seat) % len(players)
            yield from ((_first_weight(alike, part.zone, holder), cell) for cell in part.cells if cell in live)
        names = dict(enumerate(self._sites.names, self._sites.cells))
        pairs = combinations([site for site in names if site in live], 2)
        for chosen in (*zip(names), *islice(pairs, MOST_PAIRS if len(self._live) < FEW_CELLS else FEW_PAIRS)):
            yield _first_weight(alike, *map(names.get, chosen)), *chosen
