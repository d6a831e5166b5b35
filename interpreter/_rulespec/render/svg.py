"""Draws a scene as SVG."""

import html
import math
import re
from collections.abc import Iterator

from _rulespec.model.scene import Mark, Scene
from _rulespec.render import faces
from rulespec.diagnostics import printable, shortened, width_of
from rulespec.program import offsets
from rulespec.program.masks import members

MARGIN, LINE, SLOTS_IN_A_ROW = 20, 18, 10
SMALL_CELL, LARGE_CELL = 36, 58
SQUARES, LIT, INK, FAINT, BACK = ("#e3cfa8", "#f1e4c8"), "#8fd19e", "#222222", "#666666", "#4f6d7a"
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def picture(scene: Scene, with_words: bool = True) -> str:
    """Draws the board and the zones, and beneath them the vars and who is to play."""
    sheet = _Sheet(scene)
    sheet.draw_board()
    for part in scene.topology.zones:
        sheet.draw_zone(part.name, part.cells)
    for line in (*scene.variables, scene.standing) if with_words else ():
        sheet.write_line(line)
    width, height = math.ceil(sheet.width), math.ceil(sheet.height + 8)
    frame = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif"'
    paper = '<rect width="100%" height="100%" rx="6" fill="#ffffff"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {frame}>{paper}{"".join(sheet.parts)}</svg>'


def _element(tag: str, content: str = "", **attributes: float | str) -> str:
    written = (f'{k.replace("_", "-")}="{v if isinstance(v, str) else round(v, 1)}"' for k, v in attributes.items())
    return f"<{tag} {' '.join(written)}>{html.escape(_NOT_XML.sub('?', printable(content)))}</{tag}>"


def _text(x: float, y: float, text: str, size: float, fill: str, anchor: str = "middle") -> str:
    return _element("text", text, x=x, y=y + 0.35 * size, font_size=size, fill=fill, text_anchor=anchor)


class _Sheet:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.grid, self.has_cards = scene, scene.topology.grid, scene.legend.has_cards
        self.lit = {cell for cell, mark in scene.marks.items() if mark is Mark.LIT}
        self.side = LARGE_CELL if self.has_cards else SMALL_CELL
        self.parts: list[str] = []
        self.width, self.height = 2.0 * MARGIN, 4.0

    def centre(self, cell: int) -> tuple[float, float]:
        grid = self.grid
        row, column = divmod(cell, grid.width)
        across, down = column + row / 2 * grid.hex, (grid.height - 1 - row) * (math.sqrt(0.75) if grid.hex else 1)
        return MARGIN + (across + 0.5) * self.side, 10 + (down + 0.5) * self.side

    def draw_board(self) -> None:
        grid, side = self.grid, self.side
        if not grid.size:
            return
        links = self.scene.topology.links
        for link in links:
            (x1, y1), (x2, y2) = map(self.centre, link)
            self.parts.append(_element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=FAINT, stroke_width=2))
        for cell in members(grid.cells):
            self.parts += [self.ground(cell, bool(links)), *self.piece(cell, *self.centre(cell))]
        for row, label in enumerate(self.scene.topology.row_labels):
            x, y = self.centre(row * grid.width)
            self.parts.append(_text(x - side / 2 - 9, y, label, 11, FAINT))
        for column, label in enumerate(self.scene.topology.column_labels):
            x, y = self.centre(column)
            self.parts.append(_text(x, y + side / 2 + 10, label, 11, FAINT))
        self.width, self.height = self.centre(grid.size - 1)[0] + side / 2 + 10, self.centre(0)[1] + side / 2 + MARGIN

    def ground(self, cell: int, is_a_point: bool) -> str:
        grid, side, (x, y) = self.grid, self.side, self.centre(cell)
        fill = LIT if cell in self.lit else SQUARES[grid.hex or is_a_point or sum(divmod(cell, grid.width)) % 2]
        if grid.hex:
            turns, reach = (math.tau * corner / 6 for corner in range(6)), side / math.sqrt(3)
            corners = " ".join(f"{x + reach * math.sin(a):.1f},{y + reach * math.cos(a):.1f}" for a in turns)
            return _element("polygon", points=corners, fill=fill, stroke=FAINT)
        if is_a_point:
            return _element("circle", cx=x, cy=y, r=side * 0.22, fill=fill, stroke=FAINT)
        return _element("rect", x=x - side / 2, y=y - side / 2, width=side, height=side, fill=fill, stroke="#c9b48a")

    def draw_zone(self, name: str, slots: range) -> None:
        used = [slot for slot in slots if slot in self.scene.figures]
        self.write_line(name if used else f"{name}: empty", FAINT)
        top = self.height
        for place, slot in enumerate(used):
            row, column = divmod(place, SLOTS_IN_A_ROW)
            x, y = MARGIN + (column + 0.5) * self.side, top + (row + 0.5) * self.side
            self.parts += self.piece(slot, x, y)
            self.width, self.height = max(self.width, x + self.side / 2 + 10), y + self.side / 2

    def write_line(self, text: str, fill: str = INK) -> None:
        text = shortened(text, 120)
        self.parts.append(_text(MARGIN, self.height + LINE / 2, text, 13, fill, "start"))
        self.width, self.height = max(self.width, MARGIN + 7.2 * width_of(text) + 10), self.height + LINE

    def piece(self, cell: int, x: float, y: float) -> Iterator[str]:
        if not (figure := self.scene.figures.get(cell)):
            if cell in self.lit:
                yield _element("circle", cx=x, cy=y, r=3, fill=INK)
            return
        piece, face, half = figure.piece, faces.face_of(self.scene.legend, figure), self.side * 0.43
        ink, fill = ("#ffffff", BACK) if piece.kind is None else re.findall("#[0-9a-f]{6}", face.style)
        is_turned_down = piece.kind is not None and not piece.face_up
        look = {"fill": fill, "stroke": INK} | ({"stroke_dasharray": "4 3", "opacity": "0.6"} if is_turned_down else {})
        if self.has_cards:
            yield _element("rect", "", x=x - half, y=y - half, width=2 * half, height=2 * half, rx=6, **look)
        else:
            yield _element("circle", "", cx=x, cy=y, r=half, **look)
        rows = [shortened(row, 16) for row in (face.rows if self.has_cards else [face.short]) if row]
        for index, row in enumerate(rows):
            size = min(14, 3.1 * half / max(1, width_of(row)))
            yield _text(x, y + (index - (len(rows) - 1) / 2) * 14, row, size, ink)
        for arrow in (name for name in face.arrows if name in offsets.COMPASS):
            east, north = offsets.vector_of(offsets.COMPASS.index(arrow))
            yield _text(x + east * (half - 7), y - north * (half - 7), faces.ARROWS[arrow], 13, ink)
