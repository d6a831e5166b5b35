"""The game in words: who is to move, the scores, the vars and the log."""

from collections.abc import Iterator

from _rulespec.model.manual import written
from _rulespec.model.observation import View
from _rulespec.render import palette
from _rulespec.render.faces import initials
from _rulespec.render.palette import Mark
from _rulespec.render.styled.canvas import Target
from _rulespec.render.styled.lines import Line
from _rulespec.session import changes
from _rulespec.session.saves import HUMAN
from _rulespec.session.session import Session
from rulespec.diagnostics import listed

MEMBERS_SHOWN = 3


def headline(view: View) -> str:
    if not view.over:
        return f"{view.player} to move"
    winners = [name for name, result in view.results.items() if result == "win"]
    losers = [name for name, result in view.results.items() if result == "loss"]
    if winners:
        result = f"{listed(winners)} {'wins' if len(winners) == 1 else 'win'}"
    else:
        result = f"{listed(losers)} {'loses' if len(losers) == 1 else 'lose'}" if losers else "a draw"
    return f"Game over: {result}" + (f" ({view.ending.replace('_', ' ')})" if view.ending else "")


def outcome(view: View) -> str:
    """The headline of a finished game, with its scores."""
    scores = [f"{name} {terms[0]}" for name, terms in (view.scores or {}).items() if terms]
    return headline(view) + f" · {', '.join(scores)}" * bool(scores)


def player_line(session: Session, player: str, scores: changes.Scores) -> Line:
    """Their chip, name, kind of seat and score."""
    players, seat = session.game.players, session.seat_of(player)
    kinds = [kind for kind in session.game._program.components.kinds.values() if not kind.neutral]
    letters = next((kind.letters for kind in kinds if kind.letters and not kind.shown), "")
    chip = letters[players.index(player)] if letters else initials(player, players)
    who = f" ({str(seat).partition(':')[0]})" if seat != HUMAN else " (you)" * (session.seats.count(HUMAN) == 1)
    line = [(palette.player_style(players, player), f" {chip} "), ("", f" {player}"), (palette.FAINT, who)]
    return line + [(palette.STRONG, f" {'/'.join(map(str, terms))}") for terms in [scores.get(player)] if terms]


def variables(view: View, player: str | None) -> list[Line]:
    """One player's vars, or the shared ones."""
    return [
        [(palette.FAINT, f"{name} "), ("", _written(value[player] if player else value))]
        for name, value in view.variables.items()
        if isinstance(value, dict) == (player is not None)
    ]


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return "{" + (", ".join(map(str, value)) if len(value) <= MEMBERS_SHOWN else f"{len(value)} of them") + "}"
    return "-" if value is None else written(value)


def step_line(session: Session, index: int) -> str:
    """Of the step that leads on from that state."""
    move, player = session.moves[index], session.states[index].player
    names = {rule.name for rule in session.game._program.moves if rule.priority != "fallback"}
    is_telling = move.name not in str(move) and (len(names) > 1 or not move._spelling.parts)
    return f"{player} plays {move}" + (f" ({move.name})" if is_telling else "")


def said(session: Session, index: int) -> list[str]:
    """What the rules said on the way into that state."""
    return session.states[index]._chapter.lines(session.game._program.components)


def log_backward(session: Session, index: int) -> Iterator[Line]:
    for number in range(index, -1, -1):
        yield from ([("italic", line)] for line in reversed(said(session, number)))
        if number:
            player, move = session.states[number - 1].player, session.moves[number - 1]
            yield [(palette.FAINT, f"{number:>{len(str(index))}} "), ("", f"{player} "), (palette.STRONG, str(move))]


def stage_marks(stage: changes.Stage) -> dict[Target, Mark]:
    return {cell: palette.PLAYED if cell in stage.named else palette.CHANGED for cell in stage.changed | stage.named}


def last_turn_marks(session: Session, now: changes.Pieces) -> dict[Target, Mark]:
    """The cells that the last player chose in their turn, and the others that changed."""
    states, start = session.states, session.index - 1
    if start < 0:
        return {}
    while start and (states[start - 1].player, states[start - 1].turns) == (states[start].player, states[start].turns):
        start -= 1
    before = changes.pieces_in(states[start].view(session.viewer))
    changed = changes.changed_cells(before, now) if before else set()
    marks: dict[Target, Mark] = dict.fromkeys(changed, palette.CHANGED)
    for index in range(start, session.index):
        marks |= dict.fromkeys(changes.chosen_cells(states[index], session.moves[index]), palette.PLAYED)
    return marks
