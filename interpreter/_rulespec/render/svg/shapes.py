"""The elements of a picture, and its colours."""

import html
import re
from collections.abc import Iterator

from rulespec.diagnostics import printable, shortened, width_of

SQUARES, LIT, INK, FAINT, BACK = ("#e3cfa8", "#f1e4c8"), "#8fd19e", "#222222", "#666666", "#4f6d7a"
SHADE, WALL, VARS, PAPER = "#7a5c2e", "#6b4420", "#0b5c8a", "#ffffff"
Spot = tuple[float, float]
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def element(name: str, content: str = "", **attributes: float | str) -> str:
    pairs = (f'{k.replace("_", "-")}="{v if isinstance(v, str) else round(v, 1)}"' for k, v in attributes.items())
    return f"<{name} {' '.join(pairs)}>{html.escape(_NOT_XML.sub('?', printable(content)))}</{name}>"


def written(x: float, y: float, text: str, size: float, fill: str, anchor: str = "middle") -> str:
    return element("text", text, x=x, y=y + 0.35 * size, font_size=size, fill=fill, text_anchor=anchor)


def tag(x: float, y: float, text: str, size: float, fill: str) -> Iterator[str]:
    """Writes text on a ground of its own, so that it can be read over lines and pieces."""
    if text := shortened(text, 24):
        width, height = size * (0.58 * width_of(text) + 0.5), size + 3
        frame = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
        yield element("rect", "", rx=4, fill=PAPER, opacity="0.88", **frame)
        yield written(x, y, text, size, fill)


def segment(start: Spot, end: Spot, ink: str, width: int) -> str:
    (x1, y1), (x2, y2) = start, end
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=ink, stroke_width=width, stroke_linecap="round")


def toward(start: Spot, end: Spot, part: float) -> Spot:
    return start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part


def colours(style: str) -> list[str]:
    """Gives a style's ink and its ground."""
    return re.findall("#[0-9a-f]{6}", style)
