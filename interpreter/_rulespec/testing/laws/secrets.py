"""No secret is given away: by a player's legal steps, by who is asked, by a step's text, or by hiding too late."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

from _rulespec.model import Position, Step, giveaways
from _rulespec.model.figures import figure_at
from _rulespec.model.leaks import culprit
from _rulespec.model.scene import referee_scene
from _rulespec.testing.search.tree import Fault, TreeNode
from rulespec.diagnostics import Diagnostic, listed, shortened
from rulespec.errors import RulesError
from rulespec.program.masks import members

SHUFFLES = 6
STEPS_NAMED = 8
HINT = "this depends on a piece that the player has not seen"
# How often one line is looked into for one sort of leak, and the work of a step there.
LOOKS_AT_A_LINE, WORK_OF_A_STEP = 10, 100
# After so much work on one game, only lines that are new are looked into; and after thrice as much, none.
WORK_FOR_A_GAME = 2500
WORDS = {
    giveaways.STEPS: ("the legal steps give away a secret to {}", "offer the step anyway, and let it fail in the open"),
    giveaways.ASKED: ("whether this is asked gives away a secret to {}", "ask every time"),
    giveaways.NAMED: ("this step's text names a piece that {} has not seen", "write `secretly choose`"),
    giveaways.CHOSEN: ("this choice is told to {}, and so is the secret that it decides", "write `secretly choose`"),
    giveaways.HIDDEN_LATE: ("{} has seen these pieces: they were face up before this", "write `place ... face down`"),
}


def leak_at(node: TreeNode, steps: Mapping[str, Step], shuffles: Iterable[int]) -> Fault | None:
    position, components = node.position, node.rules.components
    unseen = position.unseen_by(position.asked).bit_count()
    for shuffle in shuffles if unseen > 1 and position.is_dealt_by_pools else ():
        node.arena.meter.spent += 20 + unseen * (8 + len(components.kinds) + len(components.attributes))
        imagined, player = position.redealt(position.asked, random.Random(shuffle).shuffle), position.player
        message = f"the legal steps give away a secret to {player}"
        try:
            others = imagined.offered()
        except RulesError as error:
            facts = {f"in a state that looks the same to {player}": error.diagnostics[0].message}
            return Fault("leak", Diagnostic(message, error.diagnostics[0].span, HINT), facts=facts, in_steps=True)
        if others.keys() != steps.keys() and (span := culprit(position, imagined)) not in node.rules.program.meant:
            sides = {
                "legal here, but not in a state that looks the same": [step for step in steps if step not in others],
                "legal in a state that looks the same, but not here": [step for step in others if step not in steps],
            }
            facts = {label: listed(texts, most=STEPS_NAMED) for label, texts in sides.items() if texts}
            return Fault("leak", Diagnostic(message, span, HINT), facts=facts, in_steps=True)
    return None


class Giveaways:
    """Looks for the leaks that only a game's history can show, a few times for each line."""

    def __init__(self) -> None:
        self._looks, self._work = Counter[Hashable](), 0

    def _is_due(self, key: Hashable) -> bool:
        if self._work > WORK_FOR_A_GAME * (1 if self._looks[key] else 3):
            return False
        self._looks[key] += 1
        return self._looks[key] <= LOOKS_AT_A_LINE or self._looks[key].bit_count() == 1

    def on_the_way(self, last: TreeNode, wanted: Fault | None = None) -> tuple[TreeNode, Fault] | None:
        """Finds the first on the way to a node; or if one is wanted, looks for that at the node alone."""
        before, after, self._work = None, Position.start(last.rules, last.start.seed), 0
        for node in last.path():
            step = after.steps_by_text()[node.step] if node.parent else None
            before, after = (after, after.after(step)) if step else (before, after)
            if wanted and node is not last:
                continue
            inquiry = giveaways.Inquiry(before, step, after, (lambda _: True) if wanted else self._is_due)
            found = next((it for it in inquiry.giveaways() if not wanted or it.sort == wanted.name), None)
            node.arena.meter.spent += WORK_OF_A_STEP * inquiry.work
            self._work += inquiry.work
            if found:
                return node, _fault(found)
        return None


def _told_apart(one: Position, other: Position) -> list[str]:
    """Words the two positions by the pieces and the vars in which they differ."""
    rules, sides = one.rules, (list[str](), list[str]())
    for side, (own, rival) in zip(sides, ((one, other), (other, one)), strict=True):
        for cell in (it for it in members(own.filled | rival.filled) if own.front_at(it) != rival.front_at(it)):
            label = figure_at(own, cell, forgiving=True).label.strip("[]") if own.front_at(cell) else "nothing"
            side.append(f"{label} on {rules.topology.names[cell]}")
        side += (line for line in referee_scene(own).variables if line not in referee_scene(rival).variables)
    return [
        listed(side, most=STEPS_NAMED) or shortened(it.text(), 200)
        for side, it in zip(sides, (one, other), strict=True)
    ]


def _fault(found: giveaways.Giveaway) -> Fault:
    (message, mend), player = WORDS[found.sort], found.one.rules.players[found.seat]
    hint = f"{mend}; or if it is meant, write `openly` before it"
    facts = dict(
        zip((f"{player} can tell this state", "from this one"), _told_apart(found.one, found.other), strict=True)
    )
    return Fault("leak", Diagnostic(message.format(player), found.span, hint), found.sort, facts)
