"""The game in words: who is to move, the scores, the vars and the log."""

from collections.abc import Iterator

from _rulespec.model import Observation
from _rulespec.model.rules import written
from _rulespec.model.scene import legend_of
from _rulespec.render import palette
from _rulespec.render.faces import initials
from _rulespec.render.styled.lines import Line
from _rulespec.session import changes
from _rulespec.session.saves import HUMAN
from _rulespec.session.session import Session
from rulespec.diagnostics import listed

MEMBERS_SHOWN = 3
PEEKED = "A player has peeked."


def headline(observation: Observation) -> str:
    if not observation.over:
        return f"{observation.player} to move"
    winners = [name for name, result in observation.results.items() if result == "win"]
    losers = [name for name, result in observation.results.items() if result == "loss"]
    if winners:
        result = f"{listed(winners)} {'wins' if len(winners) == 1 else 'win'}"
    else:
        result = f"{listed(losers)} {'loses' if len(losers) == 1 else 'lose'}" if losers else "a draw"
    return f"Game over: {result}" + (f" ({observation.ending.replace('_', ' ')})" if observation.ending else "")


def outcome(observation: Observation) -> str:
    """Gives the headline of a finished game, with its scores."""
    scores = [f"{name} {terms[0]}" for name, terms in (observation.scores or {}).items() if terms]
    return f"{headline(observation)} · {', '.join(scores)}" if scores else headline(observation)


def player_line(session: Session, player: str, scores: changes.Scores) -> Line:
    """Shows a player's chip, name, kind of seat and score."""
    players, seat = session.rules.players, session.seat_of(player)
    letters = legend_of(session.rules.components).letters
    chip = letters[players.index(player)] if letters else initials(player, players)
    is_alone = session.seats.count(HUMAN) == 1
    who = f" ({str(seat).partition(':')[0]})" if seat != HUMAN else " (you)" if is_alone else ""
    line = [(palette.player_style(players, player), f" {chip} "), ("", f" {player}"), (palette.FAINT, who)]
    return line + [(palette.STRONG, f" {'/'.join(map(str, terms))}") for terms in [scores.get(player)] if terms]


def variables(observation: Observation, player: str | None) -> list[Line]:
    """Shows one player's vars, or the shared ones."""
    return [
        [(palette.FAINT, f"{name} "), ("", _written(value[player] if player else value))]
        for name, value in observation.variables.items()
        if isinstance(value, dict) == (player is not None)
    ]


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return "{" + (", ".join(map(str, value)) if len(value) <= MEMBERS_SHOWN else f"{len(value)} of them") + "}"
    return "-" if value is None else written(value)


def step_line(session: Session, index: int) -> str:
    """Tells of the step that leads on from that position."""
    step, player = session.steps[index], session.positions[index].player
    names = {rule.name for rule in session.rules.program.moves if rule.priority != "fallback"}
    is_telling = step.name not in str(step) and (len(names) > 1 or not step.parts)
    return f"{player} plays {step}" + (f" ({step.name})" if is_telling else "")


def log_backward(session: Session, index: int) -> Iterator[Line]:
    for number in range(index, -1, -1):
        yield from ([("italic", line)] for line in reversed(session.positions[number].said))
        if number:
            player, step = session.positions[number - 1].player, session.steps[number - 1]
            yield [(palette.FAINT, f"{number:>{len(str(index))}} "), ("", f"{player} "), (palette.STRONG, str(step))]
