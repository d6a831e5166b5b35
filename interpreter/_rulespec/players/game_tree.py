"""Every way that a game with secrets can go, and what the player knows at each decision."""

import random
import zlib
from collections.abc import Callable

import attrs

from _rulespec.engines.simulator import Stop
from _rulespec.model import Observation, Position, Rules
from _rulespec.model.unfolding import Chance, begun, stepped

GAMES_TO_JUDGE_BY, LONGEST_GAME = 100, 200


@attrs.define
class GameTree:
    """Each node has its parent, and the option or the probability that leads to it.

    `states` are the information states with a choice, by their digests: each with its seat, its first option, and its
    steps' texts.
    """

    parents: list[int] = attrs.Factory(list)
    options: list[int] = attrs.Factory(list)
    likelihoods: list[float] = attrs.Factory(list)
    payoffs: dict[int, list[int]] = attrs.Factory(dict)
    states: dict[str, tuple[int, int, list[str]]] = attrs.Factory(dict)
    option_count: int = 0


def key_of(observation: Observation) -> str:
    offered = zlib.crc32(" ".join(step.text for step in observation.legal_steps()).encode(errors="replace"))
    return f"{observation.seat}{observation.digest.hex()}{offered:08x}"


def estimated_size(rules: Rules, most: int) -> float:
    """Estimates the number of nodes by Knuth's method, from the choices along some random games.

    It is infinite once one of those is too long, or alone makes it many times the most.
    """
    chance, total = random.Random(0), 0.0
    for _ in range(GAMES_TO_JUDGE_BY):
        node, width, steps = begun(rules), 1, 0
        while isinstance(node, Chance) or not node.over:
            if isinstance(node, Chance):
                node, width = node.after(chance.choice([*(ways := node.ways())])), width * len(ways)
            else:
                legal, total = node.legal_steps(), total + width
                node, width, steps = stepped(node, chance.choice(legal)), width * len(legal), steps + 1
            if width > most * GAMES_TO_JUDGE_BY or steps > LONGEST_GAME:
                return float("inf")
        total += width
    return total / GAMES_TO_JUDGE_BY


def game_tree(
    rules: Rules, most: int, stop: Stop | None = None, meet: Callable[[Observation], object] = id
) -> GameTree | None:
    """Builds the tree, unless it has too many nodes or is told to stop. It `meet`s each information state."""
    tree = GameTree()
    pending: list[tuple[Chance | Position, int, int, float, int]] = [(begun(rules), 0, -1, 1.0, 0)]
    while pending:
        here, parent, option, likelihood, depth = pending.pop()
        node = len(tree.parents)
        if isinstance(here, Chance) and node and option < 0:
            # Chance that follows chance is all one node.
            pending += ((here.after(way), parent, -1, likelihood * it, depth) for way, it in here.ways().items())
            continue
        if node > most or depth > LONGEST_GAME or (stop and stop()):
            return None
        tree.parents.append(parent)
        tree.options.append(option)
        tree.likelihoods.append(likelihood)
        if isinstance(here, Chance):
            pending += ((here.after(way), node, -1, it, depth) for way, it in here.ways().items())
        elif here.over:
            tree.payoffs[node] = list(here.payoffs.values())
        elif len(legal := here.legal_steps()) == 1:
            pending.append((stepped(here, legal[0]), node, -1, 1.0, depth + 1))
        else:
            if (key := key_of(observation := Observation.of(here))) not in tree.states:
                tree.states[key] = here.asked, tree.option_count, [step.text for step in legal]
                tree.option_count += len(legal)
                meet(observation)
            first = tree.states[key][1]
            pending += ((stepped(here, step), node, at, 1.0, depth + 1) for at, step in enumerate(legal, first))
    return tree
