"""Plays two sets of rules through the same steps. Where they part is a fault, which the search can find and shrink."""

import functools
from collections.abc import Collection, Hashable, Mapping

from _rulespec.engines.plain.metered import Meter
from _rulespec.model import Options, Position, Rules, Step
from _rulespec.model.state_diff import KINDS, PLAY, StateDiff
from _rulespec.testing.search.options import Editions, OptionSpace
from _rulespec.testing.search.tree import Arena, Case, Fault, Side, TreeNode
from rulespec.diagnostics import Diagnostic, listed
from rulespec.errors import RulesError

SIDES = ("old", "new")
STEPS_NAMED = 8
# What a side comes to: None if the step is not legal there.
Outcome = Position | RulesError | None


class _Offer(dict[str, Step]):
    """The steps to try. Where some are legal on one side only, those are all that is worth trying."""

    def __init__(self, old: dict[str, Step], new: dict[str, Step], shuns_new_steps: bool) -> None:
        self.sides = old, new
        if old.keys() == new.keys():
            super().__init__(old)
        elif shuns_new_steps and new.keys() - old.keys():
            # A new step may take an old one's place, as in a draw of three cards, so that is no difference either.
            super().__init__((text, step) for text, step in old.items() if text in new)
        else:
            super().__init__((text, step) for text, step in (new | old).items() if (text in old) != (text in new))


class Comparison(Arena):
    """The arena of `rulespec diff`. A node holds the old rules' position, and the new rules' beside it.

    Only the kinds of difference that it `heeds` are faults. Play goes on past the others, and `overlooked` keeps the
    shortest game that showed each. If it `shuns_new_steps`, it plays none that only the new rules allow.
    """

    def __init__(self, old: Rules, new: Rules, heeds: Collection[str] = KINDS, shuns_new_steps: bool = False) -> None:
        super().__init__(OptionSpace(old, new), Meter())
        self.heeds, self.shuns_new_steps = heeds, shuns_new_steps
        self.overlooked: dict[str, TreeNode] = {}
        self.old, self.new = Editions(old, self.meter), Editions(new, self.meter)
        self._diff = functools.cache(StateDiff)

    def start(self, options: Options, seed: int) -> TreeNode:
        node = TreeNode(self, self.old.rules, Case(options, seed))
        if self.old.allows(options) and self.new.allows(options):
            outcomes: list[Outcome] = []
            for editions in (self.old, self.new):
                try:
                    rules = editions.get(options)
                    node.rules = rules if editions is self.old else node.rules
                    outcomes.append(Position.set_up(rules, seed))
                except RulesError as error:
                    outcomes.append(error)
            self._judge(node, *outcomes)
        return node

    def offer(self, node: TreeNode) -> Mapping[str, Step]:
        if node.faults or not node.beside:
            return {}
        sides, errors = [], {}
        for side, position in zip(SIDES, (node.position, node.beside), strict=True):
            try:
                sides.append(position.offered())
            except RulesError as error:
                errors[side] = error
        if len(errors) == 1:
            node.faults = (_breaks_down(*errors.popitem(), in_steps=True),)
        return _Offer(sides[0], sides[1], self.shuns_new_steps) if len(sides) == len(SIDES) else {}

    def advance(self, node: TreeNode, step: Step, onward: TreeNode) -> None:
        offer, outcomes = node.steps(), list[Outcome]()
        assert isinstance(offer, _Offer) and node.beside
        for position, steps in zip((node.position, node.beside), offer.sides, strict=True):
            try:
                outcomes.append(position.successor(steps[step.text].candidate) if step.text in steps else None)
            except RulesError as error:
                outcomes.append(error)
        if all(outcomes):
            self._judge(onward, *outcomes)
            return
        onward.reached, onward.beside = map(_position, outcomes)
        only = {side: [text for text in offer if text in steps] for side, steps in zip(SIDES, offer.sides, strict=True)}
        facts = {f"only {side}": listed(texts, most=STEPS_NAMED) for side, texts in only.items() if texts}
        message = f"`{onward.step}` is legal only under the {SIDES[not outcomes[0]]} rules"
        onward.faults = (Fault(PLAY, Diagnostic(message), facts=facts if len(offer) > 1 else {}),)

    def _judge(self, node: TreeNode, old: Outcome, new: Outcome) -> None:
        node.reached, node.beside = _position(old), _position(new)
        self.meter.spent += 10
        if node.reached and node.beside:
            self._compare(node, node.reached, node.beside)
        elif node.reached or node.beside:
            side, error = ("old", old) if isinstance(old, RulesError) else ("new", new)
            assert isinstance(error, RulesError)
            node.faults = (_breaks_down(side, error),)

    def _compare(self, node: TreeNode, old: Position, new: Position) -> None:
        known = self.overlooked
        kinds = [kind for kind in KINDS if kind in self.heeds or kind not in known or node.depth < known[kind].depth]
        if difference := self._diff(old.rules, new.rules).weightiest(old, new, kinds):
            self.meter.spent += 10 * node.rules.components.cell_count
            if difference.kind in self.heeds:
                message = f"the new rules give {difference.words}"
                node.faults = (Fault(difference.kind, Diagnostic(message), facts=difference.facts),)
            else:
                known[difference.kind] = node

    def heed_overlooked(self) -> tuple[Fault, TreeNode] | None:
        """Heeds from now on the weightiest kind that it overlooked, and gives a game that shows it."""
        for kind in KINDS:
            if kind in self.overlooked:
                self.heeds = (*self.heeds, kind)
                node = self.replay(self.overlooked.pop(kind).case())
                return node.faults[0], node
        return None

    def sides(self, root: TreeNode) -> list[Side]:
        both = root.rules, self.new.get(root.start.options)
        return [Side(rules, slots) for rules, slots in zip(both, self._diff(*both).alike_slots(), strict=True)]

    def key(self, node: TreeNode) -> Hashable:
        return node.position.key(), node.beside and node.beside.key()

    def has_chance(self, start: TreeNode) -> bool:
        return super().has_chance(start) or bool(start.reached and start.beside and start.beside.uses_chance)


def adds_a_step(node: TreeNode) -> bool:
    """Tells whether the last step of that game is legal only under the new rules."""
    offer = node.parent and node.parent.steps()
    return isinstance(offer, _Offer) and node.step not in offer.sides[0]


def _position(outcome: Outcome) -> Position | None:
    return None if isinstance(outcome, RulesError) else outcome


def _breaks_down(side: str, error: RulesError, in_steps: bool = False) -> Fault:
    cause = error.diagnostics[0]
    facts = {str(cause.span or "error"): cause.message}
    return Fault(PLAY, Diagnostic(f"only the {side} rules break down"), facts=facts, in_steps=in_steps)
