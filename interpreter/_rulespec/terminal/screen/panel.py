"""The panel beside the table: who is to move, what the rules tell of each player, the dice, and the log."""

from _rulespec.model.scene import Scene, scene_of
from _rulespec.render import palette
from _rulespec.render.layout import wrapping
from _rulespec.render.styled.dice import dice_lines
from _rulespec.render.styled.lines import Line, clipped, flowed, wrapped
from _rulespec.terminal import status
from _rulespec.terminal.screen.controller import Screen

SHORTEST_LOG = 3
# How many rows each item of a panel may take: the first of these that leaves room for the log.
ITEM_ROWS = (None, 6, 5, 4, 3, 2)


def draw_panel(screen: Screen, width: int, height: int, colour: bool) -> list[Line]:
    for item_rows in ITEM_ROWS:
        lines = _head(screen, width, colour, item_rows)
        if (rows := height - len(lines) - 1) >= SHORTEST_LOG:
            break
    log = _log(screen, width, rows)
    if not log and not screen.session.index:
        return [*lines, [], *wrapped([(palette.FAINT, screen.session.rules.program.about)], width)]
    return [*lines, [(palette.FAINT, "─" * width)], *log]


def rows_wanted(screen: Screen, width: int) -> int:
    """Counts the rows for the whole of the panels, and a little of the log."""
    return len(_head(screen, width, False, None)) + 2 * SHORTEST_LOG


def _head(screen: Screen, width: int, colour: bool, item_rows: int | None) -> list[Line]:
    """Draws all that lies above the log."""
    session, perspective = screen.session, screen.perspective
    observation = screen.stages[screen.stage].observation if screen.stages else perspective.observation
    scene = scene_of(observation) if screen.stages else perspective.scene
    lines: list[Line] = [[(palette.STRONG, clipped(session.rules.title, width))]]
    lines += [[]] if screen.stages else wrapped([(palette.ACCENT, status.headline(observation))], width)
    lines += wrapped([(palette.WRONG, status.PEEKED)], width) if session.peeked else []
    for player in session.rules.players:
        pointer = (palette.ACCENT, "▸" if player == observation.player else " ")
        scores = {} if screen.stages else perspective.scores
        line = status.player_line(session, scene.legend, player, scores, with_stones=colour)
        lines += wrapped([pointer, *line, *_shade(scene, player)], width, 2)
        lines += flowed(status.panel_items(scene, player), width, 2, item_rows)
    lines += wrapped([(palette.FAINT, wrapping(scene))], width)[: None if wrapping(scene) else 0]
    return [*lines, *flowed(status.panel_items(scene, ""), width, 0, item_rows), *dice_lines(scene.dice, colour)]


def _shade(scene: Scene, player: str) -> Line:
    """Shows the sign of the cells that are shaded for the player, if there are any."""
    return [("", " "), palette.shade_of(scene.legend.players, player)] if player in scene.shades.values() else []


def _log(screen: Screen, width: int, rows: int) -> list[Line]:
    """Draws as many of the last entries as fit whole, or else the start of the very last."""
    index, log = screen.session.index, list[Line]()
    # What the stages have yet to tell is not in the log.
    for entry in screen.log.backward(index - bool(screen.stages)) if rows > 0 else ():
        lines = wrapped(entry, width, len(str(index)) + 1)
        if len(lines) + len(log) > rows:
            return log or lines[:rows]
        log[:0] = lines
    return log
