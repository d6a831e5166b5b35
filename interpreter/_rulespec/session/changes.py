"""What a step did, stage by stage, and what one would do. All of it as one player may know it."""

from typing import Any, NamedTuple

from _rulespec.engines.plain.engine import pairs
from _rulespec.model import pieces
from _rulespec.model.history import Chapter
from _rulespec.model.observation import View
from _rulespec.model.pieces import Piece
from _rulespec.model.position import State
from _rulespec.model.step import Move
from rulespec.errors import RulespecError
from rulespec.program import code
from rulespec.program.components import ASKED, ENDING, FILLED, GENERATOR
from rulespec.program.masks import members
from rulespec.program.notation import write_wording
from rulespec.program.types import CELL, NOWHERE

Pieces = dict[int, Piece]
Scores = dict[str, tuple[int, ...]]
# A preview is shown only if it is the same in this many imagined states.
PREVIEW_SAMPLES = 8


class Stage(NamedTuple):
    """The table at a moment when the rules said something, and the cells that they named."""

    view: View
    changed: set[int]
    named: set[int]
    lines: list[str]


def pieces_in(view: View) -> Pieces:
    components, unseen = view.game._program.components, view._unseen
    found = (
        (cell, pieces.UNSEEN if unseen >> cell & 1 else pieces.piece_at(components, view._data, cell))
        for cell in members(view._data[FILLED])
    )
    return {cell: piece for cell, piece in found if piece}


def changed_cells(before: Pieces, after: Pieces) -> set[int]:
    return {cell for cell in before.keys() | after.keys() if before.get(cell) != after.get(cell)}


def chosen_cells(state: State, move: Move) -> set[int]:
    actions = ((state.game._engine.nodes[index].action, answer) for index, answer in pairs(move._spelling.candidate))
    return {
        cell for action, cell in actions if isinstance(action, code.Choose) and action.type == CELL and not action.given
    }


def public_scores(view: View) -> Scores:
    """Empty while the player has a piece unseen, since a score might tell what it is."""
    if view.scores is not None or view._unseen:
        return view.scores or {}
    try:
        return view.sample().scores
    except RulespecError:
        return {}


def stages_of(state: State, move: Move, viewer: str) -> list[Stage]:
    """Empty unless the step tells a story: several `say`s, with the pieces changing between them."""
    game = state.game
    stages: list[Stage] = []
    last = pieces_in(state.view(viewer))
    heard: list[code.Emit] = []

    def hear(event: code.Emit, data: list[Any], values: tuple[Any, ...]) -> None:
        nonlocal last
        if event.keyword != "say":
            return
        moment = list(data)
        moment[ASKED] = moment[ENDING] = NOWHERE
        view = State(game, tuple(moment), Chapter(), None).view(viewer)
        before, last = last, pieces_in(view)
        types = [part for part in event.wording if not isinstance(part, str)]
        named = {value for type_, value in zip(types, values, strict=True) if type_ == CELL and value != NOWHERE}
        is_next_round = event in heard and event is not heard[-1]
        if before != last or not stages or is_next_round or bool(named) != bool(stages[-1].named):
            heard.clear()
            stages.append(Stage(view, changed_cells(before, last), set(), []))
        heard.append(event)
        stages[-1].named.update(named)
        stages[-1].lines.append(write_wording(game._program.components, event.wording, values))

    after = game._engine.play(state._data, move._spelling.candidate, hear)
    acts = sum(bool(stage.changed) for stage in stages[1:])
    return stages if acts >= (1 if after[ENDING] >= 0 else 2) else []


def foresee(view: View, move: Move) -> View | None:
    """The view after a step, unless that hangs on chance or on a secret. It never looks at the true state."""
    outcomes = []
    try:
        for seed in range(PREVIEW_SAMPLES if view._unseen else 1):
            imagined = view.sample(seed)
            after = imagined._after(move)
            if after._data[GENERATOR] != imagined._data[GENERATOR]:
                return None
            stages = stages_of(imagined, move, view.viewer) if after.log else []
            outcomes.append(stages[0].view if stages else after.view(view.viewer))
            if (outcomes[-1].text(), outcomes[-1].results) != (outcomes[0].text(), outcomes[0].results):
                return None
    except RulespecError:
        return None
    return outcomes[0]
