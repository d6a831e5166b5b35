"""Finds how the computer is to play a game with secrets. That is done once for each set of rules, and kept on disk."""

import json
import random
from contextlib import suppress
from typing import NamedTuple

from _rulespec.engines.cache import cached
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.digest import digest_of
from _rulespec.model import Observation, Position, Rules
from _rulespec.model.unfolding import can_forget
from _rulespec.players.equilibrium import Equilibrium, equilibrium
from _rulespec.players.game_tree import estimated_size, game_tree
from rulespec.errors import RulespecError

OPEN, EQUILIBRIUM, DEALING, INFERENCE = "search", "equilibrium", "dealing", "inference"
MOST_NODES = 100_000
GAMES_TO_JUDGE_BY, LONGEST_GAME, LOOKS_AT_A_GAME = 3, 150, 4


class Method(NamedTuple):
    """`name` is OPEN where nothing is hidden. With DEALING, play tells nothing of the unseen pieces, so a search can
    deal them anew by itself, which is far quicker than INFERENCE.
    """

    name: str
    equilibrium: Equilibrium | None = None


def method_for(rules: Rules, choice: EngineChoice) -> Method:
    if not rules.has_secrets:
        return Method(OPEN)

    def find() -> bytes:
        return json.dumps(_found(rules, choice)).encode()

    key = digest_of(rules.program), choice.engine == "core"
    name, fields = json.loads(cached("methods", key, find))
    return Method(name, fields and Equilibrium(*fields))


def _found(rules: Rules, choice: EngineChoice) -> Method:
    # If the rules go wrong, the real game will say so when it gets there.
    with suppress(RulespecError):
        is_small = not can_forget(rules) and estimated_size(rules, MOST_NODES) <= MOST_NODES
        if tree := game_tree(rules, MOST_NODES) if is_small else None:
            return Method(EQUILIBRIUM, equilibrium(tree, len(rules.players), choice))
    with suppress(RulespecError):
        hides_only_pieces = not rules.program.has_private_facts and rules.components.together is None
        if hides_only_pieces and all(_is_dealt_blind(rules, seed) for seed in range(GAMES_TO_JUDGE_BY)):
            return Method(DEALING)
    return Method(INFERENCE)


def _is_dealt_blind(rules: Rules, seed: int) -> bool:
    chance, line = random.Random(seed), [Position.start(rules, seed)]
    while not line[-1].over and len(line) <= LONGEST_GAME:
        line.append(line[-1].after(chance.choice(line[-1].legal_steps())))
    looks = line[-2 :: -(1 + len(line) // LOOKS_AT_A_GAME)][::-1]
    return all(
        Observation(position, seat).sampler.is_dealt_blind() for position in looks for seat in range(len(rules.players))
    )
