"""A map: named places wherever they lie, and links at any angle, with what they carry."""

from collections.abc import Iterable, Iterator, Mapping

from _rulespec.render import palette
from _rulespec.render.layout import Layout, Link, Point
from _rulespec.render.palette import Look
from _rulespec.render.styled import strokes
from _rulespec.render.styled.canvas import Box, Canvas
from _rulespec.render.styled.lines import Line, clipped, length, measure
from _rulespec.render.styled.tiles import Tile, draw_tile
from _rulespec.render.styled.walls import bar_ink

LONGEST_NAME = 18
# The most columns and rows between the nearest two places, so that a small map does not sprawl.
FARTHEST = 22, 7
# A crowded map is drawn at the first of these multiples of the room at which no two labels meet.
ZOOMS = (1, 1.25, 1.5, 2, 3)
_GROUND = f"bg:{palette.SQUARES[0]}"


class Labels:
    """Finds room for texts among others. It `is_crowded` once one had to lie on another."""

    def __init__(self, taken: Iterable[Box], lines: Iterable[Point] = ()) -> None:
        self.taken, self.lines, self.is_crowded = set[Point](), set(lines), False
        for box in taken:
            self.put([box])

    def put(self, choices: Iterable[Box]) -> Box:
        """Takes the first of the boxes that cover the least of other texts, and then of the lines."""
        best = min(choices, key=lambda box: (len(_points(box, 1) & self.taken), len(_points(box) & self.lines)))
        self.is_crowded |= bool(_points(best) & self.taken)
        self.taken |= _points(best)
        return best


def _points(box: Box, margin: int = 0) -> set[Point]:
    columns = range(box.x - margin, box.x + box.width + margin)
    return {(x, y) for x in columns for y in range(box.y, box.y + box.height)}


class Roads:
    """The links between those points. `chip` is the room to keep on each for a piece."""

    def __init__(self, layout: Layout, middles: Mapping[int, Point], tiles: Mapping[int, Tile], chip: int) -> None:
        self.scene, self.tiles, self.chip, self.middles = layout.scene, tiles, chip, middles
        self.paths = {link: self._path(link) for link in layout.links}
        self.boxes = dict[int, Box]()

    def _path(self, link: Link) -> dict[Point, str]:
        is_held = link.edge in self.scene.figures
        return strokes.curve(self.middles[link.start], self.middles[link.end], link.bow, is_held)

    def label(self, labels: Labels) -> None:
        """Finds room for what each link carries, as near to its middle as can be. The shortest have first pick."""
        labels.lines = set()
        for link, path in sorted(self.paths.items(), key=lambda item: len(item[1])):
            if link.edge is not None:
                points, width = [*path], self.chip + measure(self.tiles[link.edge].heading)
                inward = sorted(range(len(points)), key=lambda index: abs(2 * index + 1 - len(points)))
                choices = (Box(max(0, points[i][0] - width // 2), points[i][1], width, 1) for i in inward)
                self.boxes[link.edge] = labels.put(choices)

    def draw_lines(self, canvas: Canvas, looks: Mapping[int, Look]) -> None:
        drawn = dict[Point, str]()
        for link in sorted(
            self.paths, key=lambda link: (link.edge in self.scene.figures, link.edge == self.scene.cursor)
        ):
            path, ink = dict(self.paths[link]), self._ink(link.edge, looks)
            if link.is_one_way:
                path[[*path][len(path) * 2 // 3]] = strokes.arrow(self.middles[link.start], self.middles[link.end])
            for point, character in path.items():
                drawn[point] = strokes.crossed(drawn.get(point, ""), character)
                canvas.write(*point, drawn[point], f"{ink} {_GROUND}")
                if link.edge is not None:
                    canvas.reaches.append((link.edge, Box(*point, 1, 1)))

    def _ink(self, edge: int | None, looks: Mapping[int, Look]) -> str:
        scene = self.scene
        if edge is None:
            return palette.RULED
        if edge in scene.figures:
            return f"{bar_ink(scene, edge, looks.get(edge))} bold"
        if edge in looks:
            return f"fg:{looks[edge].ink}"
        return (
            palette.shade_of(scene.legend.players, scene.shades[edge])[0] if scene.shades.get(edge) else palette.RULED
        )

    def draw_labels(self, canvas: Canvas, looks: Mapping[int, Look]) -> None:
        for edge in sorted(self.boxes, key=lambda edge: bool(edge in looks and looks[edge].ground)):
            tile, look, box = self.tiles[edge], looks.get(edge), self.boxes[edge]
            ink = f"fg:{look.ink} bg:{look.ground or palette.SQUARES[0]} bold" if look else ""
            line: Line = [(ink, look.centre)] if look else []
            if tile.face:
                line = [(f"{_GROUND} {tile.face.style}" + " underline" * bool(look), tile.face.short)]
            line += tile.heading_line(_GROUND, palette.FENCE)
            if look and (look.ground or tile.face):
                line = [(ink, look.left.strip()), *line, (ink, look.right.strip())]
            canvas.write_line(max(0, box.x + (box.width - length(line) + 1) // 2), box.y, line)
            canvas.places[edge] = box


def draw_map(
    layout: Layout, tiles: Mapping[int, Tile], looks: Mapping[int, Look], chip: int, room: tuple[int, int]
) -> Canvas:
    """Draws a map to fit the room, or larger if its labels would meet. `chip` is the width of the widest piece."""
    scene, inner = layout.scene, max([chip, *(tiles[cell].least_width for cell in layout.cells)])
    names = {cell: tiles[cell]._replace(caption=clipped(tiles[cell].caption, LONGEST_NAME)) for cell in layout.cells}
    for zoom in ZOOMS:
        middles, size = _spread(layout, inner, [measure(tile.heading) for tile in names.values()], room, zoom)
        boxes = {cell: Box(x - (inner + 1) // 2, y, inner + 2, 1) for cell, (x, y) in middles.items()}
        roads = Roads(layout, middles, tiles, chip)
        labels = Labels(boxes.values(), (point for path in roads.paths.values() for point in path))
        named = {cell: labels.put(_around(boxes[cell], measure(names[cell].heading), size)) for cell in names}
        roads.label(labels)
        if not labels.is_crowded:
            break
    canvas = Canvas([[(_GROUND, " " * size[0])]] * size[1])
    roads.draw_lines(canvas, looks)
    for cell, box in named.items():
        canvas.write_line(box.x, box.y, names[cell].heading_line(_GROUND, f"{palette.NAME} bold"))
        canvas.reaches.insert(0, (cell, box))
    roads.draw_labels(canvas, looks)
    for cell, box in boxes.items():
        look, tile = looks.get(cell), tiles[cell]._replace(caption="", note="")
        dot = palette.shade_of(scene.legend.players, scene.shades[cell]) if cell in scene.shades else palette.PLACE
        canvas.write(box.x, box.y, " " * box.width, _GROUND)
        draw_tile(canvas, box.x, box.y, inner, tile, look, (look and look.ground) or palette.SQUARES[0], dot)
        canvas.places[cell] = box
    return canvas


def _spread(
    layout: Layout, inner: int, names: list[int], room: tuple[int, int], zoom: float
) -> tuple[dict[int, Point], Point]:
    """Gives where each place lies, and the size of the whole."""
    spots = [layout.spots[cell] for cell in layout.cells]
    margins, lines, size = (max(inner // 2 + 2, max(names) // 3), 1), [], []
    for axis, values in enumerate(([x for x, _ in spots], [-y for _, y in spots])):
        low, span = min(values), max(values) - min(values)
        extent = zoom * min(span * FARTHEST[axis] / layout.nearest, max(room[axis] - 2 * margins[axis] - 1, span))
        lines.append([margins[axis] + round((value - low) * extent / (span or 1)) for value in values])
        size.append(max(lines[-1]) + margins[axis] + 1)
    return dict(zip(layout.cells, zip(*lines, strict=True), strict=True)), (max(size[0], *names), size[1])


def _around(box: Box, width: int, size: Point) -> Iterator[Box]:
    """Yields where the name of the place in that box could go."""
    middle = box.x + (box.width - width) // 2
    for x in (middle, box.x + 1, box.x + box.width - 1 - width):
        for y in (box.y - 1, box.y + 1):
            yield Box(max(0, min(x, size[0] - width)), y, width, 1)
    for x in (box.x + box.width + 1, box.x - width - 1):
        if 0 <= x <= size[0] - width:
            yield Box(x, box.y, width, 1)
