"""Writes the game so far as an `example` block, ready to paste into its rule file."""

import textwrap

from _rulespec.model.rules import settings
from _rulespec.model.scene import figures_in
from _rulespec.session import changes
from _rulespec.session.session import Session

STEPS_WIDTH = 64
MOST_CELLS_LISTED = 12


def write_example(session: Session, title: str) -> str:
    rules, observation = session.rules, session.observation()
    size, names = rules.topology.grid.size, rules.topology.names
    options = ", ".join(settings(rules.chosen))
    body = []
    if session.positions[0].uses_chance:
        body.append(f"seed {session.seed}")
    if session.start_text is not None:
        body.append(f"position {_quoted(session.start_text)}")
    steps = " ".join(":".join(step.split()) for step in session.position.history)
    lines = textwrap.wrap(steps, STEPS_WIDTH, break_long_words=False, break_on_hyphens=False)
    body += [f"moves {_quoted(line)}" for line in lines]
    if observation.over:
        body += ["expect over", f"expect winner == {observation.winner or 'nothing'}"]
    else:
        body.append(f"expect me == {observation.player}")
    scores = changes.public_scores(observation)
    body += [f"expect score({name}) == {terms[0]}" for name, terms in scores.items() if terms]
    figures = figures_in(observation)
    for name in rules.players if size and not observation.is_partial else ():
        cells = [cell for cell, figure in figures.items() if figure.piece.owner == name]
        if 0 < len(cells) <= MOST_CELLS_LISTED and max(cells) < size:
            body.append(f"expect pieces({name}) == {{{', '.join(names[cell] for cell in cells)}}}")
    header = f"example {_quoted(title)}{f' with {options}' if options else ''}:"
    return "\n    ".join([header, *body])


def _quoted(text: str) -> str:
    return '"' + text.translate(str.maketrans('"“”„', "''''")) + '"'
