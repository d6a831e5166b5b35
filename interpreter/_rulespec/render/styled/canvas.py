"""A sheet of character cells that grows as it is written on, and remembers where each thing was drawn."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from _rulespec.render.styled.lines import Line, safe
from rulespec.diagnostics import width_of

# What can be pointed at: a cell or a slot by its number, or a word of a menu.
Target = int | str
_BLANK = ("", " ")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


class Canvas:
    """Rows of styled characters. A wide one is followed by a cell with no text.

    Each target has one box in `places`, where the cursor finds it. It can also be clicked in its `reaches`.
    """

    def __init__(self, lines: list[Line] | None = None) -> None:
        self.rows: list[Line] = [[] for _ in lines or ()]
        self.places: dict[Target, Box] = {}
        self.reaches: list[tuple[Target, Box]] = []
        for y, line in enumerate(lines or ()):
            self.write_line(0, y, line)

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @property
    def height(self) -> int:
        return len(self.rows)

    def write(self, x: int, y: int, text: str, style: str = "") -> int:
        """Writes text, and gives the column after it."""
        cells: Line = []
        for character in safe(text):
            width = 1 if character.isascii() else width_of(character)
            if width:
                cells += [(style, character), (style, "")][:width]
            elif cells:
                base = -1 if cells[-1][1] else -2
                cells[base] = (style, cells[base][1] + character)
        self._put(x, y, cells)
        return x + len(cells)

    def write_line(self, x: int, y: int, line: Line) -> None:
        for style, text in line:
            x = self.write(x, y, text, style)

    def name(self, target: Target, box: Box) -> None:
        """Remembers one more box in which the target is drawn."""
        if self.places.setdefault(target, box) != box:
            self.reaches.append((target, box))

    def _put(self, x: int, y: int, cells: Line) -> None:
        self.rows += [[] for _ in range(y + 1 - len(self.rows))]
        row = self.rows[y]
        row += [_BLANK] * (x - len(row))
        row[x : x + len(cells)] = cells

    def paste(self, other: "Canvas", x: int, y: int, window: Box | None = None) -> None:
        """Pastes the other canvas, or the part of it that shows through the window."""
        left, top, width, height = window or Box(0, 0, other.width, other.height)
        for offset, row in enumerate(other.rows[top : top + height]):
            cells = row[left : left + width]
            if cells and not cells[0][1]:
                cells[0] = _BLANK
            if cells and len(row) > left + width and not row[left + width][1]:
                cells[-1] = _BLANK
            self._put(x, y + offset, cells)

        def showing(boxes: Iterable[tuple[Target, Box]]) -> Iterator[tuple[Target, Box]]:
            for target, box in boxes:
                west, north = max(box.x, left), max(box.y, top)
                east, south = min(box.x + box.width, left + width), min(box.y + box.height, top + height)
                if west < east and north < south:
                    yield target, Box(x + west - left, y + north - top, east - west, south - north)

        self.places.update(showing(other.places.items()))
        self.reaches += showing(other.reaches)

    def target_at(self, x: int, y: int) -> Target | None:
        return next((target for target, box in (*self.places.items(), *self.reaches) if box.holds(x, y)), None)

    def lines(self) -> list[Line]:
        return [
            [(style, "".join(text for _, text in cells)) for style, cells in groupby(row, itemgetter(0))]
            for row in self.rows
        ]
