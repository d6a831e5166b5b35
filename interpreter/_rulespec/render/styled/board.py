"""The board: squares, hexes, or points and their links."""

from collections.abc import Mapping

from _rulespec.render import palette
from _rulespec.render.columns import padded
from _rulespec.render.layout import Layout, Point
from _rulespec.render.palette import Look
from _rulespec.render.styled import strokes
from _rulespec.render.styled.canvas import Box, Canvas
from _rulespec.render.styled.chart import Labels, Roads
from _rulespec.render.styled.lines import measure
from _rulespec.render.styled.scales import Scale
from _rulespec.render.styled.tiles import Tile, draw_card, draw_heading, draw_tile
from _rulespec.render.styled.walls import draw_walls, has_corners


def margin_of(row_labels: list[str]) -> int:
    """Counts the columns that the labels of the rows take."""
    return max((measure(label) + 1 for label in row_labels if label), default=0)


class Board:
    def __init__(self, layout: Layout, scale: Scale) -> None:
        self.layout, self.scene, self.grid, self.scale = layout, layout.scene, layout.grid, scale
        self.links, self.has_walls = layout.links, bool(layout.sightings)
        self.is_lined = self.scene.is_lined and not (self.grid.hex or self.links or scale.has_cards or self.has_walls)
        self.has_squares = not (self.grid.hex or self.links or self.is_lined or self.scene.fences or self.has_walls)
        # Such a row is shared by the cells above it and below it.
        is_roomy = scale.down == scale.tall + 1 and not scale.has_cards
        self.has_seams = self.has_walls or (is_roomy and (self.grid.hex or self.has_squares))
        self.margin = margin_of(layout.row_labels)
        self.width = self.corner(layout.rows[-1][-1])[0] + scale.inner + 2 + self.has_walls
        self.floor = self.corner(layout.rows[0][0])[1] + scale.tall + self.has_seams
        self.height = self.floor + any(layout.column_labels)

    def corner(self, cell: int) -> Point:
        column, row = self.layout.spots[cell]
        lean = row * self.scale.across // 2 if self.grid.hex else 0
        return (
            self.margin + self.has_walls + lean + column * self.scale.across,
            self.has_seams + (self.layout.height - 1 - row) * self.scale.down,
        )

    def draw(self, tiles: Mapping[int, Tile], looks: Mapping[int, Look], is_unboxed: bool) -> Canvas:
        canvas, (inner, across, down, has_cards, above, below) = Canvas(), self.scale
        cells = sorted(self.layout.cells, key=lambda cell: self.corner(cell)[::-1])
        grounds = {cell: self._ground(cell, looks.get(cell)) for cell in cells}
        self._draw_coordinates(canvas)
        if self.has_squares and not has_cards:
            self._draw_squares(canvas, grounds)
        elif self.grid.hex and self.has_seams:
            self._draw_combs(canvas, cells)
        elif not has_cards or self.links or self.scene.fences or self.has_walls:
            self._draw_felt(canvas, grounds)
        for cell in cells:
            x, y = self.corner(cell)
            is_shared, tall = across < inner + 2, self.scale.tall + (self.has_seams and not self.has_walls)
            canvas.places[cell] = Box(x + is_shared, y, min(across, inner + 2), tall)
        self._draw_links(canvas, tiles, looks)
        lines = self._lines()
        for style, points in ((palette.RULED, lines), (palette.FENCE, self._fences())):
            for (x, y), character in points.items():
                canvas.write(x, y, character, f"{style} bg:{palette.SQUARES[0]}")
        # Beside round stones, a hexagon would pass for one.
        plain = "⬡" if self.grid.hex and not self.has_seams and not is_unboxed else "·"
        plain = " " if self.has_walls and (self.grid.hex or not has_corners(self.scene)) else plain
        # Neighbours may share the column of a mark, and then the cursor's must be drawn last.
        for cell in sorted(cells, key=lambda cell: cell in looks and looks[cell].frame == palette.HEAVY):
            (x, y), tile, look, shade = self.corner(cell), tiles[cell], looks.get(cell), self._shade(cell)
            if not has_cards:
                dot = shade or (palette.RULED, lines.get(self._middle(cell), plain))
                draw_tile(canvas, x, y, inner, tile, look, grounds[cell], dot, above, below)
                continue
            draw_card(canvas, x, y + above, inner, tile.face, look, grounds[cell], shade[1] if shade else "")
            if above:
                note = f"{tile.note} ×{tile.height}".strip() if tile.beneath else tile.note
                draw_heading(canvas, x, y, inner + 2, tile._replace(note=note), f"bg:{grounds[cell]}")
        if self.has_walls:
            outlines = {cell: Box(x - 1, y - 1, across, down) for cell in cells for x, y in [self.corner(cell)]}
            draw_walls(canvas, self.layout, outlines, tiles, looks)
        return canvas

    def _middle(self, cell: int) -> Point:
        x, y = self.corner(cell)
        return x + (self.scale.inner + 1) // 2, y + self.scale.above + self.scale.has_cards

    def _shade(self, cell: int) -> tuple[str, str] | None:
        shades = self.scene.shades
        if self.is_lined and shades.get(cell) == "":
            return palette.FENCE, palette.STAR_POINT
        return palette.shade_of(self.scene.legend.players, shades[cell]) if cell in shades else None

    def _ground(self, cell: int, look: Look | None) -> str:
        if look and look.ground:
            return look.ground
        if self.has_walls and not self.grid.hex and has_corners(self.scene):
            return palette.UNSHADED
        if self.scene.shades and self.has_squares:
            return palette.SQUARES[0] if cell in self.scene.shades else palette.UNSHADED
        is_chequered = self.has_squares and not self.scale.has_cards and self.scale.across > self.scale.inner + 1
        return palette.SQUARES[is_chequered and sum(divmod(cell, self.grid.width)) % 2]

    def _lines(self) -> dict[Point, str]:
        pairs = self.layout.neighbours() if self.is_lined else ()
        return strokes.joined(((self._middle(cell), self._middle(other)) for cell, other in pairs), strokes.LIGHT)

    def _fences(self) -> dict[Point, str]:
        across, down = self.scale.across, self.scale.down
        sides, slants, right = [], {}, self.width - 1
        for cell, other in self.layout.parted():
            (x, y), (other_x, other_y) = self.corner(cell), self.corner(other)
            east, south = x + across - 1, y + down - 1
            if self.grid.hex and y == other_y:
                slants[other_x - (self.scale.has_cards or self.has_walls), self._middle(cell)[1]] = "┃"
            elif self.grid.hex:
                slants[(self._middle(cell)[0] + self._middle(other)[0]) // 2, south] = "▞" if other_x > x else "▚"
            elif y == other_y:
                sides.append(((east, max(0, y - 1)), (east, min(south, self.floor - 1))))
            else:
                sides.append(((max(self.margin, x - 1), south), (min(east, right), south)))
        return strokes.joined(sides, strokes.HEAVY) | slants

    def _draw_coordinates(self, canvas: Canvas) -> None:
        for row, label in zip(self.layout.rows, self.layout.row_labels, strict=True):
            first = next((cell for cell in row if self.grid.cells >> cell & 1), row[0])
            x = self.corner(first)[0] - self.has_walls if self.grid.hex else self.margin
            if label:
                label = padded(label, self.margin - 1, is_flush_right=True)
                canvas.write(x - self.margin, self._middle(first)[1], label, palette.FAINT)
        for cell, label in zip(self.layout.rows[0], self.layout.column_labels, strict=True):
            if label:
                canvas.write(self._middle(cell)[0] - (measure(label) - 1) // 2, self.floor, label, palette.FAINT)

    def _draw_squares(self, canvas: Canvas, grounds: dict[int, str]) -> None:
        width, tall = self.scale.inner + 2, self.scale.tall
        for cell, ground in grounds.items():
            x, y = self.corner(cell)
            is_shared = self.scale.across < width
            for row in range(y, y + tall):
                canvas.write(x, row, " " * width, f"bg:{palette.SQUARES[0] if is_shared else ground}")
            if self.has_seams:
                below = self.layout.beside(cell, 0, -1)
                canvas.write(
                    x, y + tall, "▀" * width, f"fg:{ground}" + ("" if below is None else f" bg:{grounds[below]}")
                )
                if self.layout.beside(cell, 0, 1) is None:
                    canvas.write(x, y - 1, "▄" * width, f"fg:{ground}")

    def _draw_combs(self, canvas: Canvas, cells: list[int]) -> None:
        across, tall, style = self.scale.across, self.scale.tall, f"{palette.RULED} bg:{palette.SQUARES[0]}"
        for cell in cells:
            x, y = self.corner(cell)
            x -= self.has_walls
            for row in range(y, y + tall):
                canvas.write(x, row, f"│{' ' * (across - 1)}│", style)
            canvas.write(x + 1, y - 1, f"╱{' ' * (across - 3)}╲", style)
            canvas.write(x + 1, y + tall, f"╲{' ' * (across - 3)}╱", style)

    def _draw_felt(self, canvas: Canvas, grounds: dict[int, str]) -> None:
        style = f"bg:{palette.SQUARES[0]}"
        if self.links or self.is_lined or self.scene.fences or self.has_walls:
            for y in range(self.floor):
                canvas.write(self.margin, y, " " * (self.width - self.margin), style)
        for cell, ground in grounds.items():
            x, y = self.corner(cell)
            for row in range(y, y + self.scale.tall):
                canvas.write(x, row, " " * (self.scale.inner + 2), f"bg:{ground}" if self.has_walls else style)

    def _draw_links(self, canvas: Canvas, tiles: Mapping[int, Tile], looks: Mapping[int, Look]) -> None:
        if all(link.edge is None for link in self.links):
            for link in self.links:
                self._draw_link(canvas, self._middle(link.start), self._middle(link.end), link.is_one_way)
            return
        roads = Roads(self.layout, {cell: self._middle(cell) for cell in self.layout.cells}, tiles, 1)
        roads.label(Labels(canvas.places.values()))
        roads.draw_lines(canvas, looks)
        roads.draw_labels(canvas, looks)

    def _draw_link(self, canvas: Canvas, start: Point, end: Point, is_one_way: bool) -> None:
        (x, y), east, south = start, end[0] - start[0], end[1] - start[1]
        stroke = "│" if not east else "─" if not south else "╲" if east * south > 0 else "╱"
        steps = abs(south) or abs(east)
        for step in range(1, steps):
            canvas.write(
                x + round(east * step / steps),
                y + south * step // steps,
                strokes.arrow(start, end) if is_one_way and step == steps // 2 else stroke,
                f"{palette.RULED} bg:{palette.SQUARES[0]}",
            )
