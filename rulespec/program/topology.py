"""The places of a game as players know them: their names, their rows and columns, and the links between them."""

from itertools import takewhile
from string import ascii_lowercase
from typing import NamedTuple

from rulespec.diagnostics import shortened
from rulespec.errors import PositionError
from rulespec.program.components import Components
from rulespec.program.grid import Grid
from rulespec.program.masks import members
from rulespec.program.notation import cell_name, shown_name


class ZonePart(NamedTuple):
    """A shared zone, or one player's part of a `per player` zone."""

    zone: str
    holder: str | None
    cells: range

    @property
    def name(self) -> str:
        return f"{self.holder}.{self.zone}" if self.holder else self.zone


def _shared_start(names: list[str]) -> str:
    return "".join(letters[0] for letters in takewhile(lambda it: len({*it}) == 1, zip(*names, strict=False)))


def _labels(grid: Grid, seen: list[dict[int, str]]) -> tuple[list[str], list[str]] | None:
    """Labels the columns and the rows, if every player's name for each cell is the two labels, in either order."""
    if not seen:
        return None if grid.names else (list(ascii_lowercase[: grid.width]), [str(n + 1) for n in range(grid.height)])
    names = {divmod(cell, grid.width)[::-1]: seen[0].get(cell) or grid.name_of(cell) for cell in members(grid.cells)}
    sides = grid.width, grid.height
    for first, second in ((0, 1), (1, 0)) if all(own == seen[0] for own in seen) else ():
        heads = [_shared_start([n for at, n in names.items() if at[first] == line]) for line in range(sides[first])]
        tails = {at[second]: name.removeprefix(heads[at[first]]) for at, name in names.items()}
        if all(heads[at[first]] and name == heads[at[first]] + tails[at[second]] for at, name in names.items()):
            labels = heads, [tails.get(line, "") for line in range(sides[second])]
            return labels[first], labels[second]
    return None


class Topology:
    """Names the board's cells, holes too, its edges and corners, and then the slots. `rows` run from north to south.

    Where the names that players see are not a column's label and a row's, it `has_captions`: cells show their own.
    Then the labels are those of step text, or else empty.
    """

    def __init__(self, components: Components) -> None:
        self.grid = grid = components.grid
        self.names = [cell_name(components, cell) for cell in range(components.cell_count)]
        self.cells = {name: cell for cell, name in enumerate(self.names)}
        self.rows = [range(row * grid.width, (row + 1) * grid.width) for row in reversed(range(grid.height))]
        shown = _labels(grid, components.looks.cell_names)
        labels, self.has_captions = shown or _labels(grid, components.cell_names), shown is None
        self.column_labels, self.row_labels = labels or ([""] * grid.width, [""] * grid.height)
        self.borders = dict(enumerate(components.borders, grid.size))
        self._components, self._known = components, dict[int, dict[str, int]]()
        self.links = sorted({pair for pairs in components.links.values() for pair in pairs})
        self.zones = [
            ZonePart(zone.name, holder, range(zone.first + seat * zone.size, zone.first + (seat + 1) * zone.size))
            for zone in components.zones.values()
            for seat, holder in enumerate([each.name for each in components.players] if zone.per_player else [None])
        ]

    def name_of(self, cell: int, viewer: str | None) -> str:
        """Names a cell as that player would, whose own slots need no name in front."""
        return cell_name(self._components, cell, self._seat(viewer))

    def shown(self, cell: int, viewer: str | None) -> str:
        """Names a cell as that player is shown it."""
        return shown_name(self._components, cell, self._seat(viewer))

    def _seat(self, viewer: str | None) -> int | None:
        return next((seat for seat, player in enumerate(self._components.players) if player.name == viewer), None)

    def known(self, seat: int) -> dict[str, int]:
        """Gives the cell that this player means by each name. The grid's own names hold unless others take them."""
        if seat not in self._known:
            parts, cells = self._components, range(len(self.names))
            known = {self.grid.name_of(cell): cell for cell in cells[: self.grid.size]}
            known |= {name: cell for cell, border in self.borders.items() for name in border.names}
            # On a hole, the grid's name is of less use than any other.
            for cell in sorted(cells, key=lambda cell: not self.grid.holes >> cell & 1):
                known |= dict.fromkeys((shown_name(parts, cell, seat), cell_name(parts, cell, seat)), cell)
            self._known[seat] = self.cells | known
        return self._known[seat]

    def find(self, name: str, viewer: str) -> int:
        """Finds the cell that this player means by the name. Raises PositionError if there is none."""
        text, known = str(name).strip(), self.known(self._seat(viewer) or 0)
        for spelling in (text, text.lower()):
            if spelling in known:
                return known[spelling]
        extent = f"they go from {self.names[0]} to {self.names[-1]}" if self.names else "it has no board and no zones"
        raise PositionError(f"this game has no cell called `{shortened(text)}`; {extent}")
