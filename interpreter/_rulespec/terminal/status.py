"""The game in words: who is to move, the scores, the panels, the steps and the players' notes."""

from functools import partial

from _rulespec.model import Observation
from _rulespec.model.scene import Legend, Scene
from _rulespec.model.wording import called, tally, verdict
from _rulespec.render import palette
from _rulespec.render.faces import letter_of, stone_face
from _rulespec.render.stacks import spelled, stack_at
from _rulespec.render.styled.lines import Line, safe
from _rulespec.session import changes
from _rulespec.session.accounts import Account
from _rulespec.session.saves import HUMAN
from _rulespec.session.session import Session

# A line of a panel that is longer than this is prose.
PROSE = 60
PEEKED = "A player has peeked."


def headline(observation: Observation, for_scripts: bool = False) -> str:
    """Says who is to move, or how the game ended. `for_scripts`, names are as the rule file declares them."""

    def named(name: str) -> str:
        return name if for_scripts else called(observation.rules, name)

    if observation.player:
        return f"{named(observation.player)} to move"
    result = ": ".join(filter(None, ["Game over", verdict(observation, named)]))
    return result + (f" ({named(observation.ending).replace('_', ' ')})" if observation.ending else "")


def outcome(observation: Observation) -> str:
    """Gives the headline of a finished game, with its scores."""
    scores = tally(observation, partial(called, observation.rules))
    return f"{headline(observation)} · {scores}" if scores else headline(observation)


def player_line(
    session: Session, legend: Legend, player: str, scores: changes.Scores, with_stones: bool = False
) -> Line:
    """Shows a player's chip or stone, name, kind of seat and score."""
    seat, is_alone = session.seat_of(player), session.seats.count(HUMAN) == 1
    chip = palette.player_style(legend.players, player), f" {letter_of(legend, player)} "
    if with_stones and (stone := stone_face(legend, player)):
        chip = f"{stone.style} bg:{palette.SQUARES[0]}", f" {stone.short} "
    who = f" ({str(seat).partition(':')[0]})" if seat != HUMAN else " (you)" if is_alone else ""
    line = [chip, ("", f" {legend.names[player]}"), (palette.FAINT, who)]
    return line + [(palette.STRONG, f" {'/'.join(map(str, terms))}") for terms in [scores.get(player)] if terms]


def panel_items(scene: Scene, player: str) -> list[Line]:
    """Shows a player's panel, or for "" the table's. Before a colon is a value's label, or the heading of prose."""
    items: list[Line] = []
    for text in scene.panels.get(player, ()):
        label, colon, rest = text.partition(": ")
        style = "" if not colon else palette.STRONG if len(text) > PROSE else palette.FAINT
        items.append([(style, label + colon), ("", rest)])
    return items


def stacks_line(scene: Scene) -> str:
    """Spells out the stacks whose pieces are not all alike."""
    mixed = [cell for cell in sorted(scene.covered) if len(set(stack_at(scene, cell))) > 1]
    stacks = ", ".join(f"{scene.topology.name_of(cell, scene.viewer)} {spelled(scene, cell)}" for cell in mixed)
    return f"From the top: {stacks}" if stacks else ""


def step_line(account: Account) -> str:
    """Tells of a step as it is typed."""
    before, step, _ = account
    if step is None:
        return f"{before.player} chooses in secret"
    names = {rule.name for rule in before.rules.program.moves if rule.priority != "fallback"}
    is_telling = step.name not in str(step) and (len(names) > 1 or not step.parts)
    return f"{before.player} plays {step}" + (f" ({step.name})" if is_telling else "")


def notes_on(session: Session, index: int) -> list[str]:
    """Gives the notes that were pinned to the step which led to that position, each on one line."""
    return [safe(f"Note by {pin.by}: {' '.join(pin.text.split())}") for pin in session.pins if pin.step == index]
