"""Draws a scene as plain text."""

import itertools
from collections import defaultdict
from collections.abc import Sequence

import attrs

from _rulespec.model.scene import Mark, Scene, marked
from _rulespec.render.columns import aligned, padded
from _rulespec.render.layout import Layout, Point, typed_captions, wrapping
from _rulespec.render.stacks import marked_with, spelled
from _rulespec.render.styled.canvas import Canvas
from _rulespec.render.styled.lines import centred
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
    if not scene.topology.grid.size:
        return []
    scene = attrs.evolve(scene, captions=typed_captions(scene))
    layout, lit, differing = Layout(scene), marked_with(scene, Mark.LIT), marked_with(scene, Mark.DIFFERENT)
    texts = {place: _contents(scene, place, place in lit) for place in (*layout.cells, *scene.topology.borders)}
    notes: dict[str, str] = {}
    if layout.grid.names:
        lines = _map(layout, {cell: marked(texts[cell], cell in differing) for cell in layout.cells})
    else:
        rows = [[texts.get(cell, "") for cell in row] for row in reversed(layout.rows)]
        if sum(max(map(width_of, column)) + 2 for column in zip(*rows, strict=True)) > PAGE_WIDTH:
            room = max(SHORT_PIECE, PAGE_WIDTH // layout.width - 2)
            for row in rows:
                row[:] = [it if width_of(it) <= room else notes.setdefault(it, f"*{len(notes) + 1}") for it in row]
        lines = _walled(layout, rows, differing, lit) if layout.sightings else _rows(layout, rows, differing)
    lines += (f"{mark} is {text}" for text, mark in notes.items())
    return lines + _listed_borders(layout, texts, differing) + [line for line in [wrapping(scene)] if line]


def _contents(scene: Scene, place: int, is_lit: bool) -> str:
    """Writes a place's own name, its whole stack and its vars: `12:x/o(3)`."""
    text = "#" if is_lit else spelled(scene, place) or "."
    text = f"{text}({scene.notes[place]})" if place in scene.notes else text
    return f"{scene.captions[place]}:{text}" if place in scene.captions else text


def _rows(layout: Layout, rows: list[list[str]], differing: set[int]) -> list[str]:
    is_hex, rows = layout.grid.hex, [*rows, layout.column_labels]
    widest = max(width_of(text) for row in rows for text in row)
    gap = " " if widest == 1 else "  "
    if not differing.isdisjoint(layout.spots):
        # The marks take the place of the gaps.
        differs = [[cell in differing for cell in row] for row in reversed(layout.rows)] + [[False] * layout.width]
        rows = [
            [marked(text) if flag else f" {text} " for text, flag in zip(row, flags, strict=True)]
            for row, flags in zip(rows, differs, strict=True)
        ]
        widest, gap = widest + 2, " " if is_hex and widest % 2 else ""
    if is_hex:
        rows = [[padded(text, widest) for text in row] for row in rows]
    labels, lines = ["", *layout.row_labels], []
    margin = max(map(width_of, labels))
    for number, cells in zip(range(layout.height, -1, -1), aligned(rows, gap), strict=True):
        # A hex cell touches the one to its north-west, so each row lies half a cell east of the row below.
        indent = " " * (number * (widest + len(gap)) // 2 if is_hex else 0)
        lines.append(f"{indent}{padded(labels[number], margin, is_flush_right=True)} {cells}".rstrip())
    return lines if any(layout.column_labels) else lines[:-1]


def _walled(layout: Layout, rows: list[list[str]], differing: set[int], lit: set[int]) -> list[str]:
    """Draws a board with a row and a column between its cells, for its edges and corners."""
    scene, canvas, margin = layout.scene, Canvas(), max(map(width_of, layout.row_labels)) + 1
    across = (max(width_of(text) for row in (*rows, layout.column_labels) for text in row) | 1) + 3

    def corner(cell: int) -> Point:
        column, row = layout.spots[cell]
        return margin + (2 * column + row * layout.grid.hex) * across // 2, 2 * (layout.height - 1 - row)

    for row, texts, label in zip(layout.rows, reversed(rows), layout.row_labels, strict=True):
        x, y = corner(row[0])
        canvas.write(x - margin, y + 1, padded(label, margin - 1, is_flush_right=True))
        for cell, text in zip(row, texts, strict=True):
            canvas.write(corner(cell)[0] + 1, y + 1, centred(marked(text, cell in differing), across - 1))
    for cell, label in zip(layout.rows[0], layout.column_labels, strict=True):
        canvas.write(corner(cell)[0] + 1, 2 * layout.height + 1, centred(label, across - 1))
    joints, has_posts = layout.joints(), all(sighting.ends[1:] for sighting in layout.sightings)
    for sighting in layout.sightings:
        (x, y), (ends, points, sign) = corner(sighting.cell), layout.in_characters(sighting, across, 2)
        figure = scene.figures.get(sighting.place)
        if figure and sign == "+" and sighting.place not in joints:
            sign = figure.label if width_of(figure.label) == 1 else "*"
        for east, south in ends if has_posts else ():
            canvas.write(x + east, y + south, "+")
        for east, south in points if figure or sighting.place in lit else ():
            canvas.write(x + east, y + south, "#" if sighting.place in lit else sign)
    lines = ["".join(text for _, text in line).rstrip() for line in canvas.lines()]
    return lines[not lines[0] : None if lines[-1] else -1]


def _map(layout: Layout, texts: dict[int, str]) -> list[str]:
    """Writes the places as they lie; or one after another, if the page is too narrow for that."""
    rows = [row for row in reversed(layout.rows) if any(cell in texts for cell in row)]
    columns = [column for column in zip(*rows, strict=True) if any(cell in texts for cell in column)]
    lines = aligned([texts.get(cell, "") for cell in row] for row in zip(*columns, strict=True))
    return lines if max(map(width_of, lines)) <= PAGE_WIDTH else wrapped("places:", ", ".join(texts.values()))


def _listed_borders(layout: Layout, texts: dict[int, str], differing: set[int]) -> list[str]:
    """Lists the links that a drawing lacks, and those edges and corners of which a bar does not tell all."""
    scene, names, found = layout.scene, layout.scene.topology.names, defaultdict[str, list[str]](list)
    pieces = {place: scene.figures[place] for place in scene.topology.borders if place in scene.figures}
    are_alike = len(set(pieces.values())) == 1 and not any(figure.piece.owner for figure in pieces.values())
    for place, border in scene.topology.borders.items():
        is_untold = place in scene.notes or place in scene.covered or (place in pieces and not are_alike)
        if border.links or is_untold or place in differing:
            entry = f"{names[place]}={texts[place]}"
            found[border.links or f"{border.sort}s"].append(marked(entry, place in differing))
    for link in layout.links if layout.grid.names else ():
        if link.edge is None:
            found["links"].append(f"{names[link.start]}{'->' if link.is_one_way else '-'}{names[link.end]}")
    return [line for title, entries in found.items() for line in wrapped(f"{title}:", ", ".join(entries))]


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
