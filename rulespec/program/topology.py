"""The places of a game as players know them: their names, their rows and columns, and the links between them."""

from string import ascii_lowercase
from typing import NamedTuple

from rulespec.diagnostics import shortened
from rulespec.errors import PositionError
from rulespec.program.components import Components
from rulespec.program.notation import cell_name


class ZonePart(NamedTuple):
    """A shared zone, or one player's part of a `per player` zone."""

    zone: str
    holder: str | None
    cells: range

    @property
    def name(self) -> str:
        return f"{self.holder}.{self.zone}" if self.holder else self.zone


class Topology:
    """Names the board's cells, holes too, and then the zones' slots. `rows` run from north to south."""

    def __init__(self, components: Components) -> None:
        self.grid = grid = components.grid
        self.names = [cell_name(components, cell) for cell in range(components.cell_count)]
        self.cells = {name: cell for cell, name in enumerate(self.names)}
        self.rows = [range(row * grid.width, (row + 1) * grid.width) for row in reversed(range(grid.height))]
        self.column_labels = list(ascii_lowercase[: grid.width])
        self.row_labels = [str(row + 1) for row in range(grid.height)]
        self.links = sorted({pair for pairs in components.links.values() for pair in pairs})
        self.zones = [
            ZonePart(zone.name, holder, range(zone.first + seat * zone.size, zone.first + (seat + 1) * zone.size))
            for zone in components.zones.values()
            for seat, holder in enumerate([each.name for each in components.players] if zone.per_player else [None])
        ]

    def name_of(self, cell: int, viewer: str | None) -> str:
        """Names a cell as that player would, whose own slots need no name in front."""
        return self.names[cell].removeprefix(f"{viewer}.") if viewer else self.names[cell]

    def find(self, name: str, viewer: str) -> int:
        """Finds the cell that this player means by the name. Raises PositionError if there is none."""
        text = str(name).strip()
        for spelling in (text, f"{viewer}.{text}", text.lower()):
            if spelling in self.cells:
                return self.cells[spelling]
        extent = f"they go from {self.names[0]} to {self.names[-1]}" if self.names else "it has no board and no zones"
        raise PositionError(f"this game has no cell called `{shortened(text)}`; {extent}")
