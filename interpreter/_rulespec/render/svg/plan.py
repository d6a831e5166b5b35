"""Where things lie in a picture."""

import math

from _rulespec.model.scene import Mark, Scene
from _rulespec.render import palette
from _rulespec.render.layout import Layout, wrapping
from _rulespec.render.stacks import marked_with
from _rulespec.render.svg.shapes import (
    LIT,
    WALL,
    Spot,
    colours,
)

MARGIN, SMALL_CELL, LARGE_CELL = 20, 36, 58
# On a map: how far apart the nearest two places are, and the most that the whole may measure.
MAP_STEP, WIDEST_MAP = 110, 1100


class Plan:
    """`side` is a cell's width, and `step` how far it is to the next. `rim` is kept free round the board."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.grid, self.has_cards = scene, scene.topology.grid, scene.legend.has_cards
        self.layout, self.lit = Layout(scene), marked_with(scene, Mark.LIT)
        has_towers = scene.is_stacking and not scene.window
        is_large = self.has_cards or (not self.grid.names and (has_towers or scene.has_notes))
        self.side = LARGE_CELL if is_large else SMALL_CELL
        self.rim = 14 if self.layout.sightings and self.grid.hex else 4 * bool(self.layout.sightings or wrapping(scene))
        self.step, self.origin = float(self.side), (MARGIN + self.rim + self.side / 2, 10 + self.rim + self.side / 2)
        if self.grid.names:
            self._fit_map()
        elif any(link.edge is not None for link in self.layout.links):
            self.step *= 2

    def _fit_map(self) -> None:
        spots = [self.layout.spots[cell] for cell in self.layout.cells]
        self.step = min(MAP_STEP / self.layout.nearest, WIDEST_MAP / max(self.layout.width, self.layout.height))
        west, north = min(x for x, _ in spots), self.layout.height - 1 - max(y for _, y in spots)
        self.origin = 3 * MARGIN - west * self.step, 2 * MARGIN - north * self.step

    def centre(self, cell: int, east: float = 0, north: float = 0) -> Spot:
        """Finds the middle of a cell, or the point that many cells from it."""
        column, row, is_hex = self.layout.spots[cell][0] + east, self.layout.spots[cell][1] + north, self.grid.hex
        across, down = column + row / 2 * is_hex, (self.layout.height - 1 - row) * (math.sqrt(0.75) if is_hex else 1)
        return self.origin[0] + across * self.step, self.origin[1] + down * self.step

    def tint(self, player: str | None, otherwise: str) -> str:
        return colours(palette.player_style(self.scene.legend.players, player))[1] if player else otherwise

    def bar(self, place: int) -> str:
        """Gives the colour of the bar on an edge, a corner or a link; or "" if there is none to draw."""
        if place in self.lit:
            return LIT
        return self.tint(self.scene.figures[place].piece.owner, WALL) if place in self.scene.figures else ""
