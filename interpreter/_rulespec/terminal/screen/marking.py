"""Which cells stand out on the screen, and the words that explain them."""

from collections import defaultdict

import attrs

from _rulespec.model import Observation, Step
from _rulespec.model.scene import Destination, Mark, Marks, Scene, scene_of
from _rulespec.model.wording import called
from _rulespec.render import palette
from _rulespec.render.stacks import told
from _rulespec.render.styled.lines import Line
from _rulespec.session import changes
from _rulespec.session.perspective import Perspective
from _rulespec.terminal import status
from _rulespec.terminal.screen.controller import Screen
from rulespec.program.masks import members


def marked_scene(screen: Screen) -> Scene:
    """Gives the scene to draw: that of a stage, of a preview, or of the position."""
    perspective, picked = screen.perspective, screen.perspective.picker.picked
    scene = attrs.evolve(perspective.scene, open_slots={*perspective.picker.every_cell(), *screen.lit})
    if screen.stages:
        stage = screen.stages[screen.stage]
        return attrs.evolve(scene_of(stage.observation), open_slots=scene.open_slots, marks=stage.marks)
    marks = {} if picked else dict(perspective.marks)
    offered = _offered(perspective).items()
    marks |= {cell: mark for cell, mark in offered if mark is not Mark.MOVABLE or cell not in marks}
    marks |= {cell: Mark.SELECTED for cell in picked if isinstance(cell, int)}
    if screen.lit:
        marks = dict.fromkeys(screen.lit, Mark.LIT)
    elif (step := screen.intended) and (after := perspective.preview(step)):
        # Zones stay as they are, or their cards would slide away from under the mouse.
        later, slots = scene_of(after), {slot for zone in scene.topology.zones for slot in zone.cells}
        figures = {cell: figure for cell, figure in later.figures.items() if cell not in slots}
        figures |= {cell: figure for cell, figure in scene.figures.items() if cell in slots}
        marks |= dict.fromkeys(_changed(perspective, after).difference(picked, slots), Mark.FORESEEN)
        scene = attrs.evolve(scene, figures=figures, covered=later.covered, notes=later.notes)
    cursor = screen.cursor if screen.cursor not in picked or screen.intended else None
    return attrs.evolve(scene, marks=marks, cursor=cursor if isinstance(cursor, int) else None)


def _changed(perspective: Perspective, after: Observation) -> set[int]:
    return changes.changed_cells(changes.contents_of(perspective.observation), changes.contents_of(after))


def _offered(perspective: Perspective) -> Marks:
    picker, scene = perspective.picker, perspective.scene
    options = {cell: routes for cell, routes in picker.options().items() if isinstance(cell, int)}
    empty = {cell for cell in members(scene.topology.grid.cells) if cell not in scene.figures}
    borders = scene.topology.borders.keys() - scene.figures.keys()
    # Where any empty cell or border will do, or any face-down piece, marking them all would say nothing.
    for plenty in (empty, borders, set(members(perspective.observation.unseen))):
        if not picker.picked and len(options) > max(1, len(plenty) * 0.8) and plenty >= options.keys():
            return {}
    own = {cell for cell, figure in scene.figures.items() if figure.piece.owner == scene.viewer}
    # Where there is only one move, a piece of one's own is something to pick, even if that is the whole step.
    pieces = own if len(picker.names) == 1 and not picker.position.is_in_turn else set()
    # An empty cell has no piece to underline.
    starts = {cell for cell in empty & options.keys() if options[cell][0].picks[0].is_one_of_several}
    return {
        cell: Destination(picker.names.index(routes[0].step.name))
        if picker.picked or cell in starts or (picker.completed_by(cell) and cell not in pieces)
        else Mark.MOVABLE
        for cell, routes in options.items()
    }


def tip(screen: Screen) -> str:
    """Gives the words for the empty prompt."""
    if screen.is_handing_over:
        return ""
    if screen.stages:
        return "Enter or a click goes on; Esc skips to the end"
    return "Enter or → steps on, ← back; or type `help`" if screen.replaying else "click, Tab, or type a move or `help`"


def guide(screen: Screen) -> Line:
    """Says what is being waited for."""
    perspective = screen.perspective
    if busy := [job.label for job in (*screen.jobs, screen.thinking) if job]:
        return [(palette.ACCENT, "… ".join(busy) + "…"), (palette.FAINT, "  Esc stops it" if screen.jobs else "")]
    if screen.replaying:
        return [(palette.STRONG, f"Step {screen.session.index} of {len(screen.session.steps)}")]
    if perspective.observation.over:
        return [(palette.ACCENT, status.outcome(perspective.observation)), (palette.FAINT, "  `new` starts another")]
    line: Line = [(palette.STRONG, perspective.picker.question())]
    if perspective.picker.finished():
        line += [(palette.FAINT, "  Pick the last one again if that is all.")]
    if perspective.picker.left_out:
        line += [(palette.FAINT, f"  {perspective.picker.left_out:,} more can only be typed")]
    shown = {palette.look_of(mark) for mark in _offered(perspective).values()}
    for number, name in enumerate(perspective.picker.names if len(perspective.picker.names) > 1 else ()):
        if (look := palette.look_of(Destination(number))) in shown:
            line += [("", "  "), (f"fg:{look.ink} bg:{palette.SQUARES[0]} bold", f" {look.centre} ")]
            line += [("", f" {called(screen.session.rules, name)}")]
    return line


def caption(screen: Screen) -> Line:
    """Says what the step under the cursor would change, or else what lies there."""
    perspective, scene = screen.perspective, screen.perspective.scene
    if step := screen.intended:
        outlook = _outlook(perspective, step) if perspective.has_previews else ""
        return [(palette.ACCENT, f"{step}: "), ("", outlook)] if outlook else []
    if not isinstance(screen.cursor, int):
        return []
    name = scene.topology.name_of(screen.cursor, scene.viewer)
    shown = dict.fromkeys([name, scene.captions.get(screen.cursor, name)])
    return [(palette.FAINT, f"{', '.join(shown)}: {told(scene, screen.cursor)}")]


def _outlook(perspective: Perspective, step: Step) -> str:
    after, scene = perspective.preview(step), perspective.scene
    if after is None:
        return "what it brings is not known until you play it"
    later, cells = scene_of(after), defaultdict(list)
    for cell in sorted(_changed(perspective, after)):
        cells[told(later, cell)].append(scene.topology.name_of(cell, scene.viewer))
    parts = [f"{' '.join(names)} → {what}" for what, names in cells.items()]
    for player, terms in changes.public_scores(after).items():
        if terms and player in perspective.scores and (gain := terms[0] - perspective.scores[player][0]):
            parts.append(f"{scene.legend.names[player]} {gain:+}")
    if after.over:
        parts.append(status.headline(after))
    return "; ".join(parts)
