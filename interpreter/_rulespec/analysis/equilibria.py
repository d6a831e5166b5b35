"""Solves a game with secrets, and words the way to play it."""

import time
from typing import NamedTuple

from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Observation, Rules
from _rulespec.model.rules import written
from _rulespec.model.scene import figures_in
from _rulespec.model.unfolding import can_forget
from _rulespec.players.equilibrium import equilibrium
from _rulespec.players.game_tree import estimated_size, game_tree, key_of
from rulespec.errors import RulespecError

NODES_IN_A_MEGABYTE = 2000


class Decision(NamedTuple):
    """An information state: who chooses, what they know in a few words, and each step's probability."""

    player: str
    knows: str
    steps: dict[str, float]


class Strategy(NamedTuple):
    value: dict[str, float]
    exploitability: float
    rounds: int
    positions: int
    decisions: list[Decision]


def strategy(rules: Rules, choice: EngineChoice, megabytes: int, seconds: float | None) -> Strategy:
    """Finds an equilibrium. When the time is up, it gives the nearest so far."""
    if can_forget(rules):
        raise RulespecError(f"{rules.title} cannot be solved: an equilibrium needs players who never `forget`")
    most, deadline, known = megabytes * NODES_IN_A_MEGABYTE, time.monotonic() + (seconds or float("inf")), {}

    def is_late() -> bool:
        return time.monotonic() > deadline

    def note(observation: Observation) -> None:
        known[key_of(observation)] = observation.seat, len(observation.history), _knowledge(observation)

    tree = game_tree(rules, most, is_late, note) if estimated_size(rules, most) <= 2 * most else None
    if tree is None:
        why = "the time was up" if is_late() else f"it has more than the {most:,} that fit in {megabytes:,} MB"
        raise RulespecError(
            f"a game with secrets is solved by going through all its positions, and for {rules.title} {why}"
        )
    found = equilibrium(tree, len(rules.players), choice, is_late)
    decisions = [
        Decision(rules.players[seat], knows, {text: it for text, (it, _) in found.steps[key].items()})
        for key, (seat, _, knows) in sorted(known.items(), key=lambda pair: pair[1])
    ]
    values = dict(zip(rules.players, found.values, strict=True))
    return Strategy(values, found.exploitability, found.rounds, len(tree.parents), decisions)


def _knowledge(observation: Observation) -> str:
    """Lists the pieces that the player has seen, the vars that are theirs alone, and what has happened."""
    rules, figures = observation.rules, figures_in(observation, forgiving=True)
    seen = (cell for cell in figures if not observation.unseen >> cell & 1)
    parts = [f"{rules.topology.name_of(cell, observation.viewer)} {figures[cell].label.strip('[]')}" for cell in seen]
    for name, value in observation.variables.items():
        if (field := rules.components.variables[name]).is_secret and field.per_player:
            parts.append(f"{name} {written(value[observation.viewer])}")
    story = [
        word for it in observation.chapter.from_the_start() for word in (it.step, *it.lines(rules.components)) if word
    ]
    return "; ".join(filter(None, [", ".join(parts), f"after {' '.join(story)}" if story else "at the start"]))
