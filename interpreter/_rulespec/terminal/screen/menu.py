"""The choices that are not cells, with as much of their documentation as there is room for."""

from _rulespec.render import palette
from _rulespec.render.styled.canvas import Box, Canvas, Target
from _rulespec.render.styled.lines import clipped, measure, wrapped


def draw_menu(menu: dict[str, str], labels: dict[str, str], cursor: Target | None, width: int, rows: int) -> Canvas:
    """Draws a list in full; or one line for each word; or the words run on, with the current one explained below.

    `menu` has each word's documentation, and `labels` what is written for it.
    """
    size = max(map(measure, labels.values()), default=0) + 2
    is_list = any(menu.values()) and size < width // 2
    if is_list and len(menu) <= rows and (whole := _listed(menu, labels, cursor, size, width)).height <= rows:
        return whole
    explanations = {text: wrapped([("", text)], width) for text in set(menu.values()) if text}
    below = min(rows - 1, max(map(len, explanations.values()), default=0))
    if is_list and len(menu) + 1 + below <= rows:
        brief = {word: clipped(text, width - size - 1) for word, text in menu.items()}
        canvas = _listed(brief, labels, cursor, size, width)
        canvas.rows.append([])
    else:
        canvas = _run_on(labels, cursor, width, rows - below)
    # Always as tall as the longest, so that nothing moves under the mouse.
    explanation = [*explanations.get(menu.get(str(cursor), ""), []), *[[]] * below][:below]
    canvas.paste(Canvas(explanation), 0, canvas.height)
    return canvas


def draw_button(canvas: Canvas, x: int, y: int, word: str, is_current: bool) -> None:
    canvas.write(x, y, f"[{word}]" if is_current else f" {word} ", "reverse bold" if is_current else palette.ACCENT)


def _listed(menu: dict[str, str], labels: dict[str, str], cursor: Target | None, size: int, width: int) -> Canvas:
    canvas = Canvas()
    for word, documentation in menu.items():
        y, text = canvas.height, wrapped([("", documentation)], width - size - 1)
        draw_button(canvas, 0, y, labels[word], word == cursor)
        canvas.paste(Canvas(text), size + 1, y)
        canvas.places[word] = Box(0, y, width, len(text))
    return canvas


def _run_on(labels: dict[str, str], cursor: Target | None, width: int, rows: int) -> Canvas:
    """Draws the words one after another: only the page that the cursor is on."""
    boxes, x, y = dict[Target | None, Box](), 0, 0
    for word, label in labels.items():
        size = measure(label) + 2
        x, y = (0, y + 1) if x and x + size > width else (x, y)
        boxes[word] = Box(x, y, size, 1)
        x += size + 1
    canvas, top = Canvas(), boxes[cursor].y // rows * rows if cursor in boxes else 0
    for word, label in labels.items():
        if top <= (box := boxes[word]).y < top + rows:
            draw_button(canvas, box.x, box.y - top, label, word == cursor)
            canvas.places[word] = Box(box.x, box.y - top, box.width, 1)
    return canvas
