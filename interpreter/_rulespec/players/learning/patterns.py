"""Picks the patterns that a learner has weights for: an n-tuple network, laid out from the rules.

On a board they are lines and blocks of cells, as large as the variety of pieces allows, and pairs of cells that a
move pattern or a link joins. A *placed* pattern has weights of its own, and shares them only with its images under the
game's symmetries. A *roving* one has the same weights wherever it lies, so it learns sooner. The slots of a zone all
share theirs. Vars and counts stand alone and in pairs.

Where a pattern's weights lie follows from its shape and its sites' names alone, so it finds them again after an edit.
"""

import math
import zlib
from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product

from _rulespec.engines.reaches import reaches
from _rulespec.engines.sites import Sites
from _rulespec.model import Rules
from _rulespec.players.learning.survey import Survey
from _rulespec.players.learning.weights import NEIGHBOURS, TABLE_SIZE, Pattern
from rulespec.program import offsets
from rulespec.program.masks import members

Cells = tuple[int, ...]
# How many ways the cells of a large pattern may be filled, and of a small one.
MANY_WAYS, FEW_WAYS = 20_000, 200
LONGEST_LINE, MOST_PAIRS = 8, 120
# On a larger board, too few games come by each place for large placed patterns to learn.
MOST_CELLS_FOR_PLACED = 70
BLOCKS = ((3, 3), (2, 4), (2, 3), (2, 2))
TUNE = {"felt": 1}


class Layout:
    def __init__(self, rules: Rules, sites: Sites, survey: Survey, radix: int) -> None:
        self._rules, self._sites, self._survey, self._grid = rules, sites, survey, rules.components.grid
        self._live = [cell for cell in members(rules.components.places) if cell in survey.live]
        self._large, self._small = (max(2, int(math.log(ways, radix))) for ways in (MANY_WAYS, FEW_WAYS))
        joined = [*rules.topology.links, *((one, other) for one, other, _ in rules.components.contacts)]
        self._joined: dict[int, list[int]] = {}
        for one, other in sorted({*joined, *((other, one) for one, other in joined)}):
            self._joined.setdefault(one, []).append(other)

    def rings(self) -> tuple[Pattern, ...]:
        """Gives a pattern of each cell and its neighbours: those that it is linked to or touches, or else on the grid."""
        grid, found = self._grid, list[Pattern]()
        compass = [step for step in offsets.vectors(offsets.ALL_DIRECTIONS) if not (grid.hex and step[0] == step[1])]
        for cell in range(self._sites.cells):
            near = self._joined.get(cell) or [self._moved(cell, step) for step in compass]
            near = near[:NEIGHBOURS]
            found.append((_first_weight([other >= 0 for other in near]), cell, *(other for other in near if other >= 0)))
        return tuple(found or [(0,)])

    def joins(self) -> tuple[Cells, ...]:
        """Lists the cells that each is joined to: by links, by the rules' floods, or else by a side."""
        compass = offsets.ALL_DIRECTIONS & ~offsets.pattern_of([(1, 1), (-1, -1)]) if self._grid.hex else offsets.ORTHOGONAL
        steps = offsets.vectors(self._sites.floods or compass)
        beside = (self._joined.get(cell) or [self._moved(cell, step) for step in steps] for cell in range(self._sites.cells))
        return tuple(tuple(other for other in near if other >= 0) for near in beside)

    @property
    def has_groups(self) -> bool:
        """Whether the rules flood, and pieces leave the board, so that the room around a group may matter."""
        return bool(self._sites.floods) and self._survey.loses_pieces and not (self._joined or self._rules.has_secrets)

    def patterns(self) -> tuple[tuple[Pattern, ...], ...]:
        placed, roving = self._on_the_board()
        seats = range(len(self._rules.players))
        return tuple(
            (
                *(self._shared(cells, seat, False) for cells in placed),
                *(self._shared(cells, seat, True) for cells in roving),
                *self._off_the_board(seat),
            )
            for seat in seats
        )

    def _moved(self, cell: int, step: offsets.Vector) -> int:
        is_on_the_grid = cell < self._grid.size
        return self._grid.spread(offsets.pattern_of([step]), is_on_the_grid << cell).bit_length() - 1

    def _laid(self, shapes: Iterable[list[offsets.Vector]]) -> list[Cells]:
        """Lays each shape wherever it fits on the grid, and keeps the cells of it that ever change."""
        grid, found = self._grid, dict[Cells, None]()
        for shape, row, column in product(shapes, range(grid.height), range(grid.width)):
            places = [(column + east, row + north) for east, north in shape]
            places = [(x % grid.width if grid.wraps[0] else x, y % grid.height if grid.wraps[1] else y) for x, y in places]
            if all(0 <= x < grid.width and 0 <= y < grid.height for x, y in places):
                found[tuple(sorted({y * grid.width + x for x, y in places} & self._survey.live))] = None
        return [cells for cells in found if len(cells) > 1]

    def _lines(self, length: int) -> list[Cells]:
        ways = [(1, 0), (0, 1), (1, -1), *([] if self._grid.hex else [(1, 1)])]
        length = min(length, LONGEST_LINE, self._grid.width, self._grid.height)
        return self._laid([(east * on, north * on) for on in range(length)] for east, north in ways)

    def _blocks(self, most_cells: int) -> list[Cells]:
        for width, height in BLOCKS:
            blocks = self._laid([*product(range(one), range(other))] for one, other in ((width, height), (height, width)))
            if blocks and max(map(len, blocks)) <= most_cells:
                return blocks
        return []

    def _linked(self, length: int) -> list[Cells]:
        paths: list[Cells] = [(cell,) for cell in self._joined]
        for _ in range(length - 1):
            paths = [(*path, on) for path in paths for on in self._joined[path[-1]] if on not in path]
        found = dict.fromkeys(tuple(sorted(self._survey.live.intersection(path))) for path in paths)
        return [cells for cells in found if len(cells) > 1]

    def _on_the_board(self) -> tuple[list[Cells], list[Cells]]:
        """Gives the cells of the placed patterns, and of the roving ones."""
        singles = [(cell,) for cell in self._live]
        if self._joined:
            return [*singles, *self._linked(min(self._large, 3 if len(self._joined) > 40 else 4))], singles
        if "board" in TUNE:
            return TUNE["board"](self, singles)
        if self._large < 4:
            near = offsets.vectors(offsets.ALL_DIRECTIONS)
            pairs = self._laid([(0, 0), step] for step in dict.fromkeys([*near, *reaches(self._rules.program)]))
            if self._survey.outlines < self._survey.variety and TUNE.get("outline", 1):
                on = self._sites.count
                pairs = [(one + a, other + b) for one, other in pairs for a, b in TUNE.get("mix", ((0, on), (on, 0)))]
                return [(cell + on,) for cell in self._live], [*singles, *pairs]
            return singles, [*singles, *pairs]
        small = [*singles, *self._blocks(self._small)]
        if self.has_groups and TUNE.get("felt"):
            felt = [tuple(cell + self._sites.count for cell in cells) for cells in (*singles, *self._blocks(self._small))]
            return small, [*felt, *self._blocks(self._large)]
        if len(self._live) > MOST_CELLS_FOR_PLACED:
            return small, [*self._lines(min(self._large, 6)), *self._blocks(self._large)]
        return [*small, *self._lines(self._large), *self._blocks(self._large)], self._lines(self._small)

    def _shared(self, cells: Cells, seat: int, is_roving: bool) -> Pattern:
        """Finds a pattern's weights: those of its least image, as the first seat that the game looks alike from."""
        seats, width, count = len(self._rules.players), self._grid.width or 1, self._sites.count
        images = []
        for symmetry in self._survey.symmetries:
            ordered = sorted(cells, key=lambda site: symmetry.cells[site % count])
            places = [(*divmod(symmetry.cells[site % count], width), site // count) for site in ordered]
            south, west, _ = places[0] if is_roving else (0, 0, 0)
            shape = [(y - south, x - west, is_outline) for y, x, is_outline in places]
            images.append(((seat + symmetry.shift) % seats, shape, ordered))
        *key, ordered = min(images)
        return _first_weight(is_roving, *key), *ordered

    def _off_the_board(self, seat: int) -> Iterator[Pattern]:
        players, sites = self._rules.players, self._sites
        alike = min((seat + symmetry.shift) % len(players) for symmetry in self._survey.symmetries)
        for part in self._rules.topology.zones:
            holder = part.holder and (players.index(part.holder) - seat) % len(players)
            first = _first_weight(alike, part.zone, holder)
            yield from ((first, cell) for cell in part.cells if cell in self._survey.live)
        names = {site: name for site, name in enumerate(sites.names, sites.cells)}
        live = [site for site in names if site in self._survey.live]
        for chosen in (*combinations(names, 1), *islice(combinations(live, 2), MOST_PAIRS if len(self._live) < 20 else TUNE.get("pairs", 10))):
            yield _first_weight(alike, *map(names.get, chosen)), *chosen


def _first_weight(*key: object) -> int:
    return zlib.crc32(repr(key).encode()) % TABLE_SIZE
