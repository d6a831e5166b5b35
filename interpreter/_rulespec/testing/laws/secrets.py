"""A player's legal steps are the same in every position that fits what they know."""

import random
from collections.abc import Iterable, Mapping

from _rulespec.model import Step
from _rulespec.model.leaks import culprit
from _rulespec.testing.search.tree import Fault, TreeNode
from rulespec.diagnostics import Diagnostic, listed
from rulespec.errors import RulesError

SHUFFLES = 6
STEPS_NAMED = 8
HINT = "this depends on a piece that the player has not seen"


def leak_at(node: TreeNode, steps: Mapping[str, Step], shuffles: Iterable[int]) -> Fault | None:
    position, components = node.position, node.rules.components
    unseen = position.unseen_by(position.asked).bit_count()
    for shuffle in shuffles if unseen > 1 else ():
        node.arena.meter.spent += 20 + unseen * (8 + len(components.kinds) + len(components.attributes))
        imagined, player = position.redealt(position.asked, random.Random(shuffle).shuffle), position.player
        message = f"the legal steps give away a secret to {player}"
        try:
            others = imagined.offered()
        except RulesError as error:
            facts = {f"in a state that looks the same to {player}": error.diagnostics[0].message}
            return Fault("leak", Diagnostic(message, error.diagnostics[0].span, HINT), facts=facts, in_steps=True)
        if others.keys() != steps.keys():
            sides = {
                "legal here, but not in a state that looks the same": [step for step in steps if step not in others],
                "legal in a state that looks the same, but not here": [step for step in others if step not in steps],
            }
            facts = {label: listed(texts, most=STEPS_NAMED) for label, texts in sides.items() if texts}
            return Fault("leak", Diagnostic(message, culprit(position, imagined), HINT), facts=facts, in_steps=True)
    return None
