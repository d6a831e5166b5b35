"""Small changes to a table, aimed at where they are likely to matter: beside other pieces, or in line with them."""

import functools
from collections.abc import Callable, Sequence

from _rulespec.model.tables import Front, Table, values_near
from _rulespec.testing.drawing.picks import LARGE, Pick, one_of
from _rulespec.testing.drawing.survey import Sample, Survey
from rulespec.program.chance import mixed
from rulespec.program.grid import Grid
from rulespec.program.masks import members
from rulespec.program.types import NUMBER

DIRECTIONS = [(east, north) for east in (-1, 0, 1) for north in (-1, 0, 1) if east or north]
Edit = Callable[[Table, int, int], Table]


def packed(survey: Survey, table: Table) -> Table:
    """Closes the gaps in the zones."""
    if not survey.rules.topology.zones:
        return table
    goals = {cell: cell for cell in table.pieces}
    for zone in survey.rules.topology.zones:
        goals.update(zip((cell for cell in zone.cells if cell in goals), zone.cells, strict=False))
    covers = {goals[cell]: cover for cell, cover in table.covers.items() if cell in goals}
    return table._replace(pieces={goals[cell]: front for cell, front in table.pieces.items()}, covers=covers)


@functools.lru_cache(1 << 12)
def _ray(grid: Grid, cell: int, direction: tuple[int, int]) -> list[int]:
    row, column = divmod(cell, grid.width)
    places = ((row + n * direction[1], column + n * direction[0]) for n in range(1, max(grid.width, grid.height)))
    cells = (r * grid.width + c for r, c in places if 0 <= r < grid.height and 0 <= c < grid.width)
    return [other for other in cells if grid.cells >> other & 1]


def _ranked(cells: Sequence[int], number: int) -> int:
    """Picks a cell in such a way that the number still means it when others are gone."""
    return min(cells, key=lambda cell: mixed((cell + 1) * LARGE + number))


class Editor:
    """The edits of one draw. Each takes a table and two numbers, which say what changes and where."""

    def __init__(self, pick: Pick, survey: Survey, sample: Sample) -> None:
        self.survey, self.grid, self.focus = survey, survey.rules.components.grid, sample.cells
        self.loose = [sort for sort in survey.fronts if sort not in survey.counted]
        ways = ("across", "across", "across", "near") if self.focus else ("usual", "any", "near", "near", "across")
        self.spread = one_of(pick, ways) if self.grid.size else "usual"

    def edits(self) -> list[Edit]:
        """Lists the edits that make sense in this game, the more useful ones several times."""
        survey = self.survey
        weights: dict[Edit, int] = {
            self.add: 3 * bool(self.loose),
            self.move: 2 * (survey.fixed != set(survey.fronts)),
            self.deal: len(survey.rules.topology.zones) > 1,
            self.set_var: bool(survey.values),
            self.set_attribute: bool(survey.attributes),
            self.pour: bool(survey.attributes),
        }
        return [edit for edit, weight in weights.items() for _ in range(weight)]

    def _place(self, table: Table, front: Front, where: int) -> int | None:
        """Finds a cell for a piece. One that play has never shown on the board stays off it."""
        cells: Sequence[int] = self.survey.haunts[front[:2]]
        if cells[0] < self.grid.size and self.spread != "usual":
            on_the_board = [cell for cell in table.pieces if cell < self.grid.size]
            cells = members(self.grid.cells)
            if self.spread != "any" and on_the_board:
                hubs = members(self.focus & self.grid.cells) or [_ranked(on_the_board, where)]
                rays = {(hub, way): _ray(self.grid, hub, way) for hub in hubs for way in DIRECTIONS}
                if self.spread == "near":
                    cells = [cell for ray in rays.values() for cell in ray[: 1 + where % 3 // 2]]
                else:
                    cells = self._across(table, rays, front) or [cell for ray in rays.values() for cell in ray]
        cells = [cell for cell in cells if not (self.focus >> cell & 1 and cell < self.grid.size)]
        return cells[where // 3 % len(cells)] if cells else None

    def _across(self, table: Table, rays: dict[tuple[int, tuple[int, int]], list[int]], front: Front) -> list[int]:
        """Lists the cells from which a piece would face one that is always there, across a hub."""
        counted = {cell for cell, other in table.pieces.items() if other[:2] in self.survey.counted}
        if front[:2] in self.survey.counted:
            return []
        facing = (rays[hub, (-way[0], -way[1])] for (hub, way), ray in rays.items() if counted.intersection(ray))
        return [cell for ray in facing for cell in ray]

    def _put(self, table: Table, pieces: dict[int, Front], cell: int) -> Table:
        """Takes those pieces, and turns the one on that cell as play has shown there."""
        covers = {other: cover for other, cover in table.covers.items() if other in pieces and other != cell}
        if cover := (table.covers if cell in table.pieces else self.survey.covers).get(cell):
            covers[cell] = cover
        return packed(self.survey, table._replace(pieces=pieces, covers=covers))

    def add(self, table: Table, what: int, where: int) -> Table:
        """Puts a piece on a cell, in place of any that can be spared."""
        fronts = self.survey.fronts[self.loose[what % len(self.loose)]]
        front = fronts[mixed(where + what) % len(fronts)]
        cell = self._place(table, front, where)
        if cell is None or (cell in table.pieces and table.pieces[cell][:2] in self.survey.counted):
            return table
        return self._put(table, {**table.pieces, cell: front}, cell)

    def move(self, table: Table, what: int, where: int) -> Table:
        """Moves a piece, or swaps two. Half the time it is one that cannot be added, if there is any."""
        sorts = {cell: front[:2] for cell, front in table.pieces.items() if not self.focus >> cell & 1}
        free = [cell for cell, sort in sorts.items() if sort not in self.survey.fixed]
        counted = [cell for cell in free if sorts[cell] in self.survey.counted]
        if not free:
            return table
        origin = _ranked(counted if counted and what % 4 else free, what)
        goal = self._place(table, table.pieces[origin], where)
        if goal is None or goal == origin or (goal in table.pieces and goal not in free):
            return table
        pieces = dict(table.pieces)
        if goal in pieces:
            pieces[origin], pieces[goal] = pieces[goal], pieces[origin]
        else:
            pieces[goal] = pieces.pop(origin)
        return self._put(table, pieces, goal)

    def deal(self, table: Table, what: int, where: int) -> Table:
        """Moves the pieces of a zone, or all but a few, to another in which play has shown such pieces."""
        zones = self.survey.rules.topology.zones
        origin, goal = zones[what % len(zones)].cells, zones[where % len(zones)].cells
        leaving = [cell for cell in origin if cell in table.pieces][what // len(zones) % 3 :]
        room = [cell for cell in goal if cell not in table.pieces and goal != origin]
        pieces, covers = dict(table.pieces), dict(table.covers)
        for cell, place in zip(leaving, room, strict=False):
            if goal[0] in self.survey.haunts[pieces[cell][:2]] and not self.focus >> cell & 1:
                pieces[place] = pieces.pop(cell)
                covers.pop(cell, None)
                if cover := self.survey.covers[goal[0]]:
                    covers[place] = cover
        return packed(self.survey, table._replace(pieces=pieces, covers=covers))

    def set_var(self, table: Table, what: int, where: int) -> Table:
        index = what % len(table.values)
        values = self.survey.values[index]
        value = values[where % len(values)]
        return table._replace(values=(*table.values[:index], value, *table.values[index + 1 :]))

    def set_attribute(self, table: Table, what: int, where: int) -> Table:
        if not (cells := [cell for cell, front in table.pieces.items() if front.kind in self.survey.attributes]):
            return table
        cell = _ranked(cells, where)
        choices = self.survey.attributes[table.pieces[cell].kind]
        values = choices[index := what % len(choices)]
        return _with_attribute(table, cell, index, values[mixed(where + what) % len(values)])

    def pour(self, table: Table, what: int, where: int) -> Table:
        """Moves all or half of a number from one piece to another, which keeps any total."""
        rules = self.survey.rules
        kinds = [list(kind.attributes.values()) for kind in rules.components.kinds.values()]
        numbers = [field for field in rules.components.attributes.values() if field.type == NUMBER]
        field = numbers[what % len(numbers)] if numbers else None
        places = {
            cell: index
            for cell, front in table.pieces.items()
            for index, own in enumerate(kinds[front.kind])
            if field and own.name == field.name
        }
        if len(places) < 2:
            return table
        origin = _ranked(list(places), what)
        held = {cell: table.pieces[cell].attributes[index] for cell, index in places.items()}
        others = [cell for cell in places if cell != origin]
        goal = _ranked(others, where) if where % 3 else max(others, key=held.__getitem__)
        amount = held[origin] >> where % 2
        poured = table
        for cell, value in ((origin, held[origin] - amount), (goal, held[goal] + amount)):
            if value not in values_near(rules, kinds[table.pieces[cell].kind][places[cell]], [value]):
                return table
            poured = _with_attribute(poured, cell, places[cell], value)
        return poured


def _with_attribute(table: Table, cell: int, index: int, value: int) -> Table:
    front = table.pieces[cell]
    attributes = (*front.attributes[:index], value, *front.attributes[index + 1 :])
    return table._replace(pieces={**table.pieces, cell: front._replace(attributes=attributes)})
