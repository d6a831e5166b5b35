"""Lays out the screen above the prompt: the table, the panel beside it, and a strip of words beneath."""

from itertools import chain

from _rulespec.model.observation import WATCHER
from _rulespec.model.wording import called
from _rulespec.render import palette
from _rulespec.render.styled.board import margin_of
from _rulespec.render.styled.canvas import Box, Canvas
from _rulespec.render.styled.lines import Line, centred, wrapped
from _rulespec.render.styled.table import draw_table
from _rulespec.session import accounts
from _rulespec.terminal import status
from _rulespec.terminal.messages import message_lines
from _rulespec.terminal.screen import marking, panel
from _rulespec.terminal.screen.controller import Screen
from _rulespec.terminal.screen.menu import draw_menu
from rulespec.errors import RulesError

NARROWEST_PANEL, PANEL_FOR_PROSE, WIDEST_PANEL = 22, 30, 48
NARROWEST_TABLE = 24
GUTTER = 3
SHORTEST_STRIP = 3
# The strip starts no higher than this while there is room, so that a small board leaves the log some lines.
PANEL_ROWS = 14
# With no table, the panel has this many, so that the menu stays in place while dice come and go.
LONE_PANEL_ROWS = 18
ROWS_ABOVE_A_MENU = 4
ROWS_FOR_A_PANEL_BENEATH = 8


def draw_frame(screen: Screen, width: int, height: int, colour: bool) -> Canvas:
    try:
        frame = _hand_over(screen, width, height) if screen.is_handing_over else _game(screen, width, height, colour)
    except RulesError as error:
        # A `shown` or a score can fail only now. The prompt still works, and so does mending the file.
        frame = Canvas(message_lines(str(screen.session.discreet(error)), "", width))
    fitted = Canvas()
    fitted.paste(frame, 0, 0, Box(0, 0, width, height))
    return fitted


def _hand_over(screen: Screen, width: int, height: int) -> Canvas:
    session = screen.session
    numbers = accounts.told_with(session.line, session.index) if session.index else ()
    news = [session.account(number, WATCHER).sentence for number in numbers] or [session.rules.title]
    lines = [
        *((palette.FAINT, sentence) for sentence in news),
        ("", ""),
        (palette.ACCENT, f"Hand the keyboard to {called(session.rules, session.viewer)}."),
        ("", "Press Enter or click when nobody else can see."),
    ]
    return Canvas([[]] * ((height - len(lines)) // 2) + [[(style, centred(text, width))] for style, text in lines])


def _game(screen: Screen, width: int, height: int, colour: bool) -> Canvas:
    has_panel = width >= NARROWEST_TABLE + GUTTER + NARROWEST_PANEL
    # Cells that show their names cannot be drawn smaller, so the gutter gives way.
    gutter = 1 if screen.perspective.scene.captions else GUTTER
    room = width - gutter - NARROWEST_PANEL if has_panel else width, max(1, height - SHORTEST_STRIP)
    has_prose = has_panel and any(len(text) > status.PROSE for text in chain(*screen.perspective.scene.panels.values()))
    table = _table(screen, (width - GUTTER - PANEL_FOR_PROSE, room[1]) if has_prose else room, colour)
    if has_panel and room[0] < table.width <= width and room[1] - table.height >= ROWS_FOR_A_PANEL_BENEATH:
        return _stacked(screen, table, width, height, colour)
    table_rows = min(table.height, room[1])
    strip = _strip(screen, width, height, height - max(table_rows, ROWS_ABOVE_A_MENU))
    if not has_panel:
        headline = status.headline(screen.perspective.observation)
        strip.write(0, strip.height, headline + " · peeked" * screen.session.peeked, palette.STRONG)
    left = min(table.width + GUTTER, room[0] + gutter) if table.width else 0
    columns = min(width - left, WIDEST_PANEL) if table.width else width
    usual = PANEL_ROWS if table.width else LONE_PANEL_ROWS
    panel_rows = max(usual, panel.rows_wanted(screen, columns)) if has_panel else 0
    top = max(0, min(max(table_rows + 1, panel_rows), height - max(strip.height, SHORTEST_STRIP)))
    frame = Canvas()
    _paste_scrolled(frame, table, screen, room[0], min(top, room[1]))
    if has_panel:
        lines = panel.draw_panel(screen, columns, top - (not table.width), colour)
        frame.paste(Canvas(lines), left, 0, Box(0, 0, columns, top))
    frame.paste(strip, 0, top)
    return frame


def _stacked(screen: Screen, table: Canvas, width: int, height: int, colour: bool) -> Canvas:
    """Puts the panel beneath a wide, low table, which would have to scroll beside it."""
    strip, frame = _strip(screen, width, height, height - table.height), Canvas()
    top = max(0, min(table.height + PANEL_ROWS, height - max(strip.height, SHORTEST_STRIP)))
    _paste_scrolled(frame, table, screen, width, min(top, table.height))
    if (rows := top - table.height) > 0:
        frame.paste(Canvas(panel.draw_panel(screen, width, rows, colour)), 0, table.height, Box(0, 0, width, rows))
    frame.paste(strip, 0, top)
    return frame


def _table(screen: Screen, room: tuple[int, int], colour: bool) -> Canvas:
    scene, picker = marking.marked_scene(screen), screen.perspective.picker
    is_all_words = not screen.perspective.scene.figures and not picker.every_cell() and picker.names
    table = Canvas() if is_all_words else draw_table(scene, room, colour, is_unboxed=colour)
    screen.places = table.places
    return table


def _paste_scrolled(frame: Canvas, table: Canvas, screen: Screen, width: int, height: int) -> None:
    """Pastes the part of the table that fits. The coordinates stay in sight and arrows show where there is more."""
    topology = screen.session.rules.topology
    foot = int(not topology.zones and any(topology.column_labels) and table.height > height > 1)
    side = 0 if topology.zones or topology.grid.hex else min(width - 1, margin_of(topology.row_labels))
    columns, rows = width - side, height - foot
    x, y = screen.table_x, screen.table_y
    if screen.to_reveal is not None and (box := table.places.get(screen.to_reveal)):
        x = min(max(x, box.x + box.width + 1 - width), box.x - side - 1)
        y = min(max(y, box.y + box.height - rows), box.y - 1 if rows > box.height else box.y)
    most_x, most_y = max(0, table.width - width), max(0, table.height - height)
    x, y = max(0, min(x, most_x)), max(0, min(y, most_y))
    screen.table_x, screen.table_y, screen.to_reveal = x, y, None
    frame.paste(table, 0, 0, Box(0, y, side, rows))
    frame.paste(table, side, 0, Box(x + side, y, columns, rows))
    frame.paste(table, side, rows, Box(x + side, table.height - 1, columns, foot))
    edge = min(table.width, width)
    arrows = ((y, 0, "▲"), (y < most_y, rows - 1, "▼"), (x, rows // 2 - 1, "◀"), (x < most_x, rows // 2, "▶"))
    for has_more, row, arrow in arrows:
        if has_more and row >= 0:
            frame.write(edge, row, arrow, palette.ACCENT)


def _strip(screen: Screen, width: int, height: int, spare: int) -> Canvas:
    """Draws the words beneath the table. `spare` is how many rows they can have without covering it."""
    notices = [line for text, style in screen.notices for line in message_lines(text, style, width)]
    screen.is_reading = len(notices) > max(spare, SHORTEST_STRIP, height // 2)
    if screen.is_reading:
        return _page(screen, notices, width, height)
    if screen.stages:
        stage = screen.stages[screen.stage]
        progress = (palette.ACCENT, f"{screen.stage + 1}/{len(screen.stages)} ")
        return Canvas([*wrapped([progress, (palette.STRONG, " ".join(stage.lines))], width), *notices])
    menu = screen.perspective.picker.menu()
    if len(notices) + 2 > spare and not menu:
        return Canvas([marking.guide(screen), *notices] if len(notices) < max(spare, SHORTEST_STRIP) else notices)
    strip = Canvas([marking.guide(screen)])
    # Any other word is a step's text, which is shown as it is typed.
    labels = {word: called(screen.session.rules, word) if word.isidentifier() else word for word in menu}
    if finished := screen.perspective.picker.finished():
        labels[finished.text] = f"Done: {finished.text}"
    strip.paste(draw_menu(menu, labels, screen.cursor, width, max(1, spare - 2 - len(notices))), 0, 1)
    strip.paste(Canvas([marking.caption(screen), *notices]), 0, strip.height)
    return strip


def _page(screen: Screen, lines: list[Line], width: int, height: int) -> Canvas:
    rows = max(1, height - 1)
    screen.notice_y = top = max(0, min(screen.notice_y, len(lines) - rows))
    place = f"lines {top + 1} to {top + rows} of {len(lines)}; the arrows scroll; " if len(lines) > rows else ""
    return Canvas([*lines[top : top + rows], [(palette.FAINT, centred(f" {place}Esc closes ", width, "─"))]])
