"""The board: squares, hexes, or points and their links, as large as there is room for."""

from collections.abc import Mapping
from typing import NamedTuple

from _rulespec.model.scene import Scene
from _rulespec.render import borders, palette
from _rulespec.render.faces import ARROWS, Face
from _rulespec.render.palette import Look
from _rulespec.render.styled import strokes
from _rulespec.render.styled.canvas import Box, Canvas
from _rulespec.render.styled.lines import measure
from _rulespec.render.styled.tiles import CARD_HEIGHT, card_width, draw_card, draw_chip
from rulespec.program import offsets
from rulespec.program.masks import members

WIDEST_CHIP = 5
NARROWEST_CARD = 7
_ARROWS = {offsets.vector_of(index): arrow for index, arrow in enumerate(ARROWS.values())}


class Scale(NamedTuple):
    """The columns that a piece takes, and how far it is to the next cell."""

    inner: int
    across: int
    down: int

    @property
    def has_cards(self) -> bool:
        return self.down >= CARD_HEIGHT


def scales(scene: Scene, faces: list[Face], colour: bool) -> list[Scale]:
    """Lists the scales that suit those faces, from the largest to the smallest."""
    chip = max((measure(face.short) for face in faces), default=1) or 1
    roomy = max(3, chip | 1)
    is_hex, is_linked = scene.topology.grid.hex, bool(scene.topology.links)
    if chip > WIDEST_CHIP or any(face.arrows for face in faces):
        card = max(NARROWEST_CARD, *map(card_width, faces)) | 1
        apart, close = Scale(card, card + 4 + is_hex, CARD_HEIGHT + 1), Scale(card, card + 2 + is_hex, CARD_HEIGHT)
        return [apart] if is_linked or scene.fences else [apart, close]
    # A fence needs a row and a column between the cells.
    if is_hex:
        return [Scale(roomy, roomy + 1, 2), Scale(chip | 1, (chip | 1) + 1, 1)][: 1 if scene.fences else 2]
    if scene.fences:
        return [Scale(roomy, roomy + 3, 2), Scale(chip | 1, (chip | 1) + 3, 2)]
    if is_linked:
        return [Scale(roomy, roomy + 3, 2), Scale(chip | 1, (chip | 1) + 3, 2), Scale(chip, chip + 1, 1)]
    small = [Scale(chip, chip + 2, 1), Scale(chip, chip + 1, 1)]
    if scene.is_lined:
        return [Scale(chip | 1, (chip | 1) + 3, 2), *small]
    return [Scale(roomy, roomy + 2, 2), *small] if colour else small


class Board:
    def __init__(self, scene: Scene, scale: Scale) -> None:
        self.scene, self.topology, self.grid, self.scale = scene, scene.topology, scene.topology.grid, scale
        self.links = set(self.topology.links)
        self.is_lined = scene.is_lined and not (self.grid.hex or self.links or scale.has_cards)
        self.has_squares = not (self.grid.hex or self.links or self.is_lined or scene.fences)
        # Such a row is shared by the cells above it and below it.
        self.has_seams = scale.down == 2 and (self.grid.hex or self.has_squares)
        self.margin = len(str(self.grid.height)) + 1
        self.tile_height = CARD_HEIGHT if scale.has_cards else 1
        self.width = self.corner(self.grid.size - 1)[0] + scale.inner + 2
        self.height = self.corner(0)[1] + self.tile_height + self.has_seams + 1

    def corner(self, cell: int) -> tuple[int, int]:
        row, column = divmod(cell, self.grid.width)
        lean = row * self.scale.across // 2 if self.grid.hex else 0
        return (
            self.margin + lean + column * self.scale.across,
            self.has_seams + (self.grid.height - 1 - row) * self.scale.down,
        )

    def draw(self, faces: Mapping[int, Face], looks: Mapping[int, Look], is_unboxed: bool) -> Canvas:
        canvas, (inner, across, _) = Canvas(), self.scale
        cells = sorted(members(self.grid.cells), key=lambda cell: self.corner(cell)[::-1])
        grounds = {cell: self._ground(cell, looks.get(cell)) for cell in cells}
        self._draw_coordinates(canvas)
        if self.has_squares and not self.scale.has_cards:
            self._draw_squares(canvas, grounds)
        elif self.grid.hex and self.has_seams:
            self._draw_combs(canvas, cells)
        elif not self.scale.has_cards or self.links or self.scene.fences:
            self._draw_felt(canvas)
        for link in self.topology.links:
            self._draw_link(canvas, *link)
        lines = self._lines()
        for style, points in ((palette.RULED, lines), (palette.FENCE, self._fences())):
            for (x, y), character in points.items():
                canvas.write(x, y, character, f"{style} bg:{palette.SQUARES[0]}")
        for cell in cells:
            x, y = self.corner(cell)
            is_shared = across < inner + 2
            canvas.places[cell] = Box(x + is_shared, y, min(across, inner + 2), self.tile_height + self.has_seams)
        # Beside round stones, a hexagon would pass for one.
        plain = "⬡" if self.grid.hex and not self.has_seams and not is_unboxed else "·"
        # Neighbours may share the column of a mark, and then the cursor's must be drawn last.
        for cell in sorted(cells, key=lambda cell: cell in looks and looks[cell].frame == palette.HEAVY):
            (x, y), face, look, shade = self.corner(cell), faces.get(cell), looks.get(cell), self._shade(cell)
            if self.scale.has_cards:
                draw_card(canvas, x, y, inner, face, look, grounds[cell], shade[1] if shade else "")
                continue
            dot = lines.get(self._middle(cell), plain)
            draw_chip(canvas, x, y, inner, face, look, grounds[cell], shade or (palette.RULED, dot))
        return canvas

    def _middle(self, cell: int) -> strokes.Point:
        x, y = self.corner(cell)
        return x + (self.scale.inner + 1) // 2, y + self.tile_height // 2

    def _shade(self, cell: int) -> tuple[str, str] | None:
        shades = self.scene.shades
        if self.is_lined and shades.get(cell) == "":
            return palette.FENCE, palette.STAR_POINT
        return palette.shade_of(self.scene.legend.players, shades[cell]) if cell in shades else None

    def _ground(self, cell: int, look: Look | None) -> str:
        if look and look.ground:
            return look.ground
        if self.scene.shades and self.has_squares:
            return palette.SQUARES[0] if cell in self.scene.shades else palette.UNSHADED
        is_chequered = self.has_squares and not self.scale.has_cards and self.scale.across > self.scale.inner + 1
        return palette.SQUARES[is_chequered and sum(divmod(cell, self.grid.width)) % 2]

    def _lines(self) -> dict[strokes.Point, str]:
        pairs = borders.neighbours(self.scene) if self.is_lined else ()
        return strokes.joined(((self._middle(cell), self._middle(other)) for cell, other in pairs), strokes.LIGHT)

    def _fences(self) -> dict[strokes.Point, str]:
        _, across, down = self.scale
        sides, slants, right = [], {}, self.width - 1
        for cell, other in borders.parted(self.scene):
            (x, y), (other_x, other_y) = self.corner(cell), self.corner(other)
            east, south = x + across - 1, y + down - 1
            if self.grid.hex and y == other_y:
                slants[other_x - self.scale.has_cards, self._middle(cell)[1]] = "┃"
            elif self.grid.hex:
                slants[(self._middle(cell)[0] + self._middle(other)[0]) // 2, south] = "▞" if other_x > x else "▚"
            elif y == other_y:
                sides.append(((east, max(0, y - 1)), (east, min(south, self.height - 2))))
            else:
                sides.append(((max(self.margin, x - 1), south), (min(east, right), south)))
        return strokes.joined(sides, strokes.HEAVY) | slants

    def _draw_coordinates(self, canvas: Canvas) -> None:
        for row, label in enumerate(self.topology.row_labels):
            x, y = self.corner(min(members(self.grid.cells & self.grid.row(row)), default=row * self.grid.width))
            x = x if self.grid.hex else self.margin
            canvas.write(x - self.margin, y + self.tile_height // 2, label.rjust(self.margin - 1), palette.FAINT)
        for column, label in enumerate(self.topology.column_labels):
            x = self.corner(column)[0] + (self.scale.inner + 1) // 2
            canvas.write(x, self.height - 1, label, palette.FAINT)

    def _draw_squares(self, canvas: Canvas, grounds: dict[int, str]) -> None:
        width = self.scale.inner + 2
        for cell, ground in grounds.items():
            x, y = self.corner(cell)
            is_shared = self.scale.across < width
            canvas.write(x, y, " " * width, f"bg:{palette.SQUARES[0] if is_shared else ground}")
            if self.has_seams:
                below = grounds.get(cell - self.grid.width)
                canvas.write(x, y + 1, "▀" * width, f"fg:{ground} bg:{below}" if below else f"fg:{ground}")
                if cell + self.grid.width not in grounds:
                    canvas.write(x, y - 1, "▄" * width, f"fg:{ground}")

    def _draw_combs(self, canvas: Canvas, cells: list[int]) -> None:
        across, style = self.scale.across, f"{palette.RULED} bg:{palette.SQUARES[0]}"
        for cell in cells:
            x, y = self.corner(cell)
            canvas.write(x, y, f"│{' ' * (across - 1)}│", style)
            canvas.write(x + 1, y - 1, f"╱{' ' * (across - 3)}╲", style)
            canvas.write(x + 1, y + 1, f"╲{' ' * (across - 3)}╱", style)

    def _draw_felt(self, canvas: Canvas) -> None:
        style = f"bg:{palette.SQUARES[0]}"
        if self.links or self.is_lined or self.scene.fences:
            for y in range(self.height - 1):
                canvas.write(self.margin, y, " " * (self.width - self.margin), style)
        for cell in members(self.grid.cells):
            canvas.write(*self.corner(cell), " " * (self.scale.inner + 2), style)

    def _draw_link(self, canvas: Canvas, start: int, end: int) -> None:
        (x, y), (end_x, end_y) = self._middle(start), self._middle(end)
        east, south = end_x - x, end_y - y
        stroke = "│" if not east else "─" if not south else "╲" if east * south > 0 else "╱"
        steps = abs(south) or abs(east)
        for step in range(1, steps):
            is_arrow = step == steps // 2 and (end, start) not in self.links
            canvas.write(
                x + round(east * step / steps),
                y + south * step // steps,
                _ARROWS[(east > 0) - (east < 0), (south < 0) - (south > 0)] if is_arrow else stroke,
                f"{palette.RULED} bg:{palette.SQUARES[0]}",
            )
