"""Which cells stand out on the screen, and the words that explain them."""

from collections import defaultdict

from _rulespec.model.step import Move
from _rulespec.render import palette
from _rulespec.render.faces import described
from _rulespec.render.palette import Mark
from _rulespec.render.styled.canvas import Target
from _rulespec.render.styled.lines import Line
from _rulespec.session import changes
from _rulespec.terminal import status
from _rulespec.terminal.screen.controller import Scene, Screen
from rulespec.program.masks import members
from rulespec.program.notation import cell_name


def marked_pieces(screen: Screen) -> tuple[changes.Pieces, dict[Target, Mark]]:
    """The pieces to draw: those of a stage, of a preview, or of the state."""
    scene = screen.scene
    if screen.stages:
        stage = screen.stages[screen.stage]
        return changes.pieces_in(stage.view), status.stage_marks(stage)
    pieces, marks = scene.pieces, {**({} if scene.picker.picked else scene.marks)}
    for cell, mark in _offered(scene).items():
        is_covered = mark is palette.MOVABLE and cell in marks
        marks[cell] = marks[cell] if is_covered else mark
    marks |= dict.fromkeys(scene.picker.picked, palette.SELECTED)
    if screen.lit:
        marks = dict.fromkeys(screen.lit, palette.LIT)
    elif (move := screen.intended) and (after := scene.preview(move)):
        # Zones stay as they are, or their cards would slide away from under the mouse.
        size = scene.view.game._program.components.grid.size
        pieces = {cell: piece for cell, piece in changes.pieces_in(after).items() if cell < size}
        pieces |= {cell: piece for cell, piece in scene.pieces.items() if cell >= size}
        marks |= dict.fromkeys(changes.changed_cells(scene.pieces, pieces) - {*scene.picker.picked}, palette.FORESEEN)
    if screen.cursor is not None and (screen.cursor not in scene.picker.picked or screen.intended):
        under = marks.get(screen.cursor)
        marks[screen.cursor] = palette.CURSOR._replace(centre=under.centre if under else "")
    return pieces, marks


def _offered(scene: Scene) -> dict[Target, Mark]:
    picker = scene.picker
    options = {cell: routes for cell, routes in picker.options().items() if isinstance(cell, int)}
    board = members(scene.view.game._program.components.grid.cells)
    # Where any empty cell will do, or any face-down one, marking them all would say nothing.
    for plenty in ({cell for cell in board if cell not in scene.pieces}, set(members(scene.view._unseen))):
        if not picker.picked and len(options) > max(1, len(plenty) * 0.8) and plenty >= options.keys():
            return {}
    return {
        cell: palette.destination(picker.names.index(routes[0].move.name))
        if picker.picked or picker.completed_by(cell)
        else palette.MOVABLE
        for cell, routes in options.items()
    }


def tip(screen: Screen) -> str:
    """For the empty prompt."""
    if screen.is_handing_over:
        return ""
    if screen.stages:
        return "Enter or a click goes on; Esc skips to the end"
    return "Enter or → steps on, ← back; or type `help`" if screen.replaying else "click, Tab, or type a move or `help`"


def guide(screen: Screen) -> Line:
    """What is being waited for."""
    scene = screen.scene
    if busy := [job.label for job in (*screen.jobs, screen.thinking) if job]:
        return [(palette.ACCENT, "… ".join(busy) + "…"), (palette.FAINT, "  Esc stops it" * bool(screen.jobs))]
    if screen.replaying:
        return [(palette.STRONG, f"Step {screen.session.index} of {len(screen.session.moves)}")]
    if scene.view.over:
        return [(palette.ACCENT, status.outcome(scene.view)), (palette.FAINT, "  `new` starts another")]
    line: Line = [(palette.STRONG, scene.picker.question())]
    shown = {mark.left for mark in _offered(scene).values()}
    for kind, name in enumerate(scene.picker.names if len(scene.picker.names) > 1 else ()):
        mark = palette.destination(kind)
        if mark.left in shown:
            line += [("", "  "), (f"fg:{mark.ink} bg:{mark.ground} bold", f" {mark.centre} "), ("", f" {name}")]
    return line


def caption(screen: Screen) -> Line:
    """What the step under the cursor would change, or else what lies there."""
    scene, components = screen.scene, screen.session.game._program.components
    if move := screen.intended:
        outlook = _outlook(scene, move)
        return [(palette.ACCENT, f"{move}: "), ("", outlook)] if outlook else []
    if not isinstance(screen.cursor, int):
        return []
    name = cell_name(components, screen.cursor, scene.view._seat)
    return [(palette.FAINT, f"{name}: {described(components, scene.pieces.get(screen.cursor))}")]


def _outlook(scene: Scene, move: Move) -> str:
    after, components = scene.preview(move), scene.view.game._program.components
    if after is None:
        return "what it brings is not known until you play it"
    pieces, cells = changes.pieces_in(after), defaultdict(list)
    for cell in sorted(changes.changed_cells(scene.pieces, pieces)):
        cells[described(components, pieces.get(cell))].append(cell_name(components, cell, after._seat))
    parts = [f"{' '.join(names)} → {what}" for what, names in cells.items()]
    for player, terms in changes.public_scores(after).items():
        if terms and player in scene.scores and (gain := terms[0] - scene.scores[player][0]):
            parts.append(f"{player} {gain:+}")
    parts += [status.headline(after)] * after.over
    return "; ".join(parts)
