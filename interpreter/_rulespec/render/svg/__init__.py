"""Draws a scene as SVG."""

import math
from collections.abc import Iterator

from _rulespec.model.scene import Scene
from _rulespec.render.layout import wrapping
from _rulespec.render.stacks import spelled
from _rulespec.render.svg import borders
from _rulespec.render.svg.pieces import figure_at, is_plain_to_see, stack
from _rulespec.render.svg.plan import MARGIN, Plan
from _rulespec.render.svg.shapes import FAINT, INK, LIT, SHADE, SQUARES, VARS, element, segment, tag, written
from rulespec.diagnostics import shortened, width_of

LINE, SLOTS_IN_A_ROW = 18, 10


def picture(scene: Scene, with_words: bool = True) -> str:
    """Draws the board and the zones, and beneath them the vars and who is to play."""
    sheet = _Sheet(scene)
    sheet.draw_board()
    for part in scene.topology.zones:
        sheet.draw_zone(part.name, scene.slots[part.name])
    for line in sheet.asides:
        sheet.write_line(line, FAINT)
    for line in (*scene.variables, scene.standing) if with_words else ():
        sheet.write_line(line)
    width, height = math.ceil(sheet.width), math.ceil(sheet.height + 8)
    frame = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif"'
    paper = '<rect width="100%" height="100%" rx="6" fill="#ffffff"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {frame}>{paper}{"".join(sheet.parts)}</svg>'


class _Sheet(Plan):
    """A picture being drawn. `asides` are what the drawing leaves untold."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.parts: list[str] = []
        self.asides = [line for line in [wrapping(scene)] if line]
        self.asides += (
            f"{scene.topology.shown(cell, scene.viewer)}, from the top: {spelled(scene, cell)}"
            for cell in scene.covered
            if not is_plain_to_see(self, cell)
        )
        self.width, self.height = 2.0 * MARGIN, 4.0

    def draw_board(self) -> None:
        layout, side, is_map = self.layout, self.side, bool(self.grid.names)
        if not self.grid.size:
            return
        lines = list(layout.neighbours()) if self.scene.is_lined and not (self.grid.hex or layout.links) else []
        plain = {frozenset(link[:2]) for link in layout.links if link.edge is None and not is_map}
        lines += (pair for pair in self.scene.topology.links if frozenset(pair) in plain)
        self.parts += (segment(self.centre(start), self.centre(end), FAINT, 2) for start, end in lines)
        roads = [link for link in layout.links if is_map or link.edge is not None]
        self.parts += (part for link in roads for part in borders.road(self, link))
        for cell in layout.cells:
            self.parts += self.ground(cell, bool(lines or roads or is_map))
        self.parts += (self.fence(*pair) for pair in layout.parted())
        self.parts += (*borders.seams(self), *borders.walls(self))
        for cell in layout.cells:
            self.parts += stack(self, cell, *self.centre(cell))
        self.parts += (part for link in roads for part in borders.load(self, link))
        self.parts += (part for cell in layout.cells for part in self.heading(cell))
        gap = self.rim
        for row, label in zip(layout.rows, layout.row_labels, strict=True):
            x, y = self.centre(row[0])
            self.parts += [written(x - side / 2 - 9 - gap, y, label, 11, FAINT)] * bool(label)
        for cell, label in zip(layout.rows[0], layout.column_labels, strict=True):
            x, y = self.centre(cell)
            self.parts += [written(x, y + side / 2 + 10 + gap, label, 11, FAINT)] * bool(label)
        xs, ys = zip(*map(self.centre, layout.cells if is_map else layout.spots), strict=True)
        self.width, self.height = (
            max(xs) + (3 * MARGIN if is_map else side / 2 + 10 + gap),
            max(ys) + side / 2 + MARGIN + gap,
        )

    def heading(self, cell: int) -> Iterator[str]:
        """Writes a cell's own name and its vars: on a map under it and beside it, and otherwise in its corners."""
        (x, y), caption, reach = self.centre(cell), self.scene.captions.get(cell, ""), self.side * 0.36
        if self.grid.names:
            yield from tag(x, y + self.side * (0.43 if cell in self.scene.figures else 0.22) + 10, caption, 12, INK)
        else:
            yield from tag(
                x if self.grid.hex else x - reach + 2.5 * width_of(caption) - 2, y - reach, caption, 9, FAINT
            )
        note = self.scene.notes.get(cell, "")
        aside = reach * (cell in self.scene.figures or bool(self.grid.names))
        yield from tag(x + aside * 0.85, y - aside * 0.85, note, 11 if aside else 15, VARS)

    def ground(self, cell: int, is_a_point: bool) -> Iterator[str]:
        grid, shades = self.grid, self.scene.shades
        is_light = (
            grid.hex or is_a_point or bool(shades) or bool(self.layout.sightings) or sum(divmod(cell, grid.width)) % 2
        )
        yield self.shape(cell, is_a_point, fill=LIT if cell in self.lit else SQUARES[is_light])
        if cell in shades and cell not in self.lit:
            tint = self.tint(shades[cell], SHADE)
            # White barely shows on the board's own colour.
            yield self.shape(cell, is_a_point, fill=tint, fill_opacity="1" if tint == "#eeeeee" else "0.35")

    def shape(self, cell: int, is_a_point: bool, **paint: str) -> str:
        side, (x, y) = self.side, self.centre(cell)
        if self.grid.hex:
            turns, reach = (math.tau * corner / 6 for corner in range(6)), side / math.sqrt(3)
            corners = " ".join(f"{x + reach * math.sin(a):.1f},{y + reach * math.cos(a):.1f}" for a in turns)
            return element("polygon", "", points=corners, stroke=FAINT, **paint)
        if is_a_point:
            return element("circle", "", cx=x, cy=y, r=side * 0.22, stroke=FAINT, **paint)
        return element("rect", "", x=x - side / 2, y=y - side / 2, width=side, height=side, stroke="#c9b48a", **paint)

    def fence(self, cell: int, other: int) -> str:
        """Draws the edge that two cells share."""
        (x, y), (other_x, other_y) = self.centre(cell), self.centre(other)
        half = 0.5 / math.sqrt(3) if self.grid.hex else 0.5
        east, south, x, y = (other_y - y) * half, (x - other_x) * half, (x + other_x) / 2, (y + other_y) / 2
        return segment((x - east, y - south), (x + east, y + south), INK, 3)

    def draw_zone(self, name: str, slots: tuple[int, ...]) -> None:
        self.write_line(name if slots else f"{name}: empty", FAINT)
        top = self.height
        for place, slot in enumerate(slots):
            row, column = divmod(place, SLOTS_IN_A_ROW)
            x, y = MARGIN + (column + 0.5) * self.side, top + (row + 0.5) * self.side
            self.parts += figure_at(self, self.scene.figures[slot], x, y, self.side * 0.43)
            self.width, self.height = max(self.width, x + self.side / 2 + 10), y + self.side / 2

    def write_line(self, text: str, fill: str = INK) -> None:
        text = shortened(text, 120)
        self.parts.append(written(MARGIN, self.height + LINE / 2, text, 13, fill, "start"))
        self.width, self.height = max(self.width, MARGIN + 7.2 * width_of(text) + 10), self.height + LINE
