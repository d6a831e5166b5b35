"""Writes the game so far as an `example` block, ready to paste into its rule file."""

import textwrap

from _rulespec.model.manual import written
from _rulespec.session import changes
from _rulespec.session.session import Session
from rulespec.program.components import GENERATOR
from rulespec.program.notation import cell_name

STEPS_WIDTH = 64
MOST_CELLS_LISTED = 12


def write_example(session: Session, title: str) -> str:
    game, view = session.game, session.view()
    program = game._program
    settings = ", ".join(f"{name} = {written(value)}" for name, value in game._chosen.items())
    body = []
    if program.chance_in_play or session.states[0]._data[GENERATOR] != session.seed:
        body.append(f"seed {session.seed}")
    if session.position is not None:
        body.append(f"position {_quoted(session.position)}")
    steps = " ".join(":".join(step.split()) for step in view.steps)
    lines = textwrap.wrap(steps, STEPS_WIDTH, break_long_words=False, break_on_hyphens=False)
    body += [f"moves {_quoted(line)}" for line in lines]
    if view.over:
        body += ["expect over", f"expect winner == {view.winner or 'nothing'}"]
    else:
        body.append(f"expect me == {view.player}")
    body += [f"expect score({name}) == {terms[0]}" for name, terms in changes.public_scores(view).items() if terms]
    pieces = changes.pieces_in(view)
    for name in game.players if program.components.grid.size and not view._unseen else ():
        cells = [cell for cell, piece in pieces.items() if piece.owner == name]
        if 0 < len(cells) <= MOST_CELLS_LISTED and max(cells) < program.components.grid.size:
            body.append(f"expect pieces({name}) == {{{', '.join(cell_name(program.components, c) for c in cells)}}}")
    header = f"example {_quoted(title)}{f' with {settings}' if settings else ''}:"
    return "\n    ".join([header, *body])


def _quoted(text: str) -> str:
    return '"' + text.translate(str.maketrans('"“”„', "''''")) + '"'
