"""Draws a scene as plain text."""

import itertools
from collections.abc import Sequence

from _rulespec.model.scene import Mark, Scene, marked
from _rulespec.render.columns import aligned, padded
from rulespec.diagnostics import printable, width_of

PAGE_WIDTH = 100
GAP = "    "
# On a board too wide for the page, a piece that takes more than its share is drawn as a footnote.
SHORT_PIECE = 6


def draw(scene: Scene, with_board: bool = True) -> list[str]:
    """Draws the board, the zones, the vars and who is to play. A piece in brackets lies face down."""
    lines = board(scene) if with_board else []
    for part in scene.topology.zones:
        shown = (slot for slot in part.cells if slot in scene.figures or _differs(scene, slot))
        slots = range(part.cells.start, max(shown, default=part.cells.start) + 1)
        lines += wrapped(f"{part.name}:", " ".join(marked(_label(scene, s), _differs(scene, s)) for s in slots))
    for line in scene.variables:
        lines += wrapped(*line.partition(" ")[::2])
    return [printable(line) for line in (*lines, scene.standing)]


def board(scene: Scene) -> list[str]:
    """Draws the board alone. The cells that are lit are `#`, and those that differ are `<marked>`."""
    grid = scene.topology.grid
    if not grid.size:
        return []
    rows = [[_label(scene, cell) if grid.cells >> cell & 1 else "" for cell in row] for row in scene.topology.rows]
    notes: dict[str, str] = {}
    if sum(max(map(width_of, column)) + 2 for column in zip(*rows, strict=True)) > PAGE_WIDTH:
        room = max(SHORT_PIECE, PAGE_WIDTH // grid.width - 2)
        for row in rows:
            row[:] = [text if width_of(text) <= room else notes.setdefault(text, f"*{len(notes) + 1}") for text in row]
    rows.append(scene.topology.column_labels)
    widest = max(width_of(text) for row in rows for text in row)
    gap = " " if widest == 1 else "  "
    if any(_differs(scene, cell) for cell in range(grid.size)):
        # The marks take the place of the gaps.
        differs = [[_differs(scene, cell) for cell in row] for row in scene.topology.rows] + [[False] * grid.width]
        for row, flags in zip(rows, differs, strict=True):
            row[:] = [marked(text) if flag else f" {text} " for text, flag in zip(row, flags, strict=True)]
        widest, gap = widest + 2, " " if grid.hex and widest % 2 else ""
    if grid.hex:
        rows = [[padded(text, widest) for text in row] for row in rows]
    labels, lines = ["", *scene.topology.row_labels], []
    for number, cells in zip(range(grid.height, -1, -1), aligned(rows, gap), strict=True):
        # A hex cell touches the one to its north-west, so each row lies half a cell east of the row below.
        indent = " " * (number * (widest + len(gap)) // 2 if grid.hex else 0)
        lines.append(f"{indent}{labels[number]:>{len(labels[-1])}} {cells}".rstrip())
    return lines + [f"{mark} is {text}" for text, mark in notes.items()]


def _differs(scene: Scene, cell: int) -> bool:
    return scene.marks.get(cell) is Mark.DIFFERENT


def _label(scene: Scene, cell: int) -> str:
    return "#" if scene.marks.get(cell) is Mark.LIT else scene.figures[cell].label if cell in scene.figures else "."


def wrapped(label: str, text: str, width: int = PAGE_WIDTH) -> list[str]:
    """Breaks only at spaces, and indents the lines after the first."""
    lines = [label]
    for word in text.split():
        if width_of(f"{lines[-1]} {word}") > width and lines[-1] != label:
            lines.append(" ")
        lines[-1] += f" {word}" if lines[-1] else word
    return lines


def side_by_side(panels: Sequence[tuple[str, list[str]]]) -> list[str]:
    """Sets panels, each a title and its lines, beside each other; or one below the other if the page is too narrow."""
    columns = [[printable(title), *lines] for title, lines in panels]
    if sum(max(map(width_of, column)) + len(GAP) for column in columns) - len(GAP) > PAGE_WIDTH:
        return [line for column in columns for line in ("", *column)][1:]
    return aligned(itertools.zip_longest(*columns, fillvalue=""), GAP)


def indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]
