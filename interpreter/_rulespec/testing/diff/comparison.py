"""Plays two sets of rules through the same steps. Where they part is a fault, which the search can find and shrink."""

from collections.abc import Hashable, Mapping

from _rulespec.engines.plain.runtime import Data
from _rulespec.model.rules import Game, Options
from _rulespec.model.state_diff import SCORE, StateDiff
from _rulespec.model.step import Move
from _rulespec.testing.search.effort import Meter
from _rulespec.testing.search.options import Editions, OptionSpace
from _rulespec.testing.search.tree import Arena, Case, Fault, TreeNode, essence, uses_chance
from rulespec.diagnostics import Diagnostic, listed
from rulespec.errors import RulesError

PLAY, SCORES = "play", "scores"
SIDES = ("old", "new")
STEPS_NAMED = 8
Outcome = Data | RulesError


class _Offer(dict[str, Move]):
    """The steps to try. Where some are legal on one side only, those are all that is worth trying."""

    def __init__(self, old: dict[str, Move], new: dict[str, Move]) -> None:
        self.sides = old, new
        if old.keys() == new.keys():
            super().__init__(old)
        else:
            super().__init__((text, move) for text, move in (new | old).items() if (text in old) != (text in new))


class Comparison(Arena):
    """A spot holds the old rules' state, and the new rules' beside it. A side that has no state there has ()."""

    def __init__(self, old: Game, new: Game) -> None:
        super().__init__(OptionSpace(old, new), Meter())
        self.old, self.new = Editions(old, self.meter), Editions(new, self.meter)
        self._diffs: dict[frozenset[object], StateDiff] = {}

    def diff(self, node: TreeNode) -> StateDiff:
        options = node.start.options
        key = frozenset(options.items())
        if key not in self._diffs:
            self._diffs[key] = StateDiff(self.old.get(options), self.new.get(options))
        return self._diffs[key]

    def start(self, options: Options, seed: int) -> TreeNode:
        node = TreeNode(self, self.old.game, Case(options, seed))
        if self.old.allows(options) and self.new.allows(options):
            outcomes: list[Outcome] = []
            for editions in (self.old, self.new):
                try:
                    game = editions.get(options)
                    node.game = game if editions is self.old else node.game
                    outcomes.append(game._engine.start(seed))
                except RulesError as error:
                    outcomes.append(error)
            self._judge(node, *outcomes)
        return node

    def offer(self, node: TreeNode) -> Mapping[str, Move]:
        if node.faults:
            return {}
        diff, sides, errors = self.diff(node), [], {}
        for side, game, data in zip(SIDES, (diff.old, diff.new), (node.data, node.beside), strict=True):
            try:
                sides.append(game._namer.moves(data))
            except RulesError as error:
                errors[side] = error
        if len(errors) == 1:
            node.faults = (_breaks_down(*errors.popitem(), in_steps=True),)
        return _Offer(*sides) if len(sides) == len(SIDES) else {}

    def advance(self, node: TreeNode, move: Move, onward: TreeNode) -> None:
        diff, offer, outcomes = self.diff(node), node.steps(), list[Outcome]()
        assert isinstance(offer, _Offer)
        for game, data, steps in zip((diff.old, diff.new), (node.data, node.beside), offer.sides, strict=True):
            try:
                legal = steps.get(onward.step)
                outcomes.append(game._engine.play(data, legal._spelling.candidate) if legal else ())
            except RulesError as error:
                outcomes.append(error)
        if () not in outcomes:
            self._judge(onward, *outcomes)
            return
        onward.data, onward.beside = map(_state, outcomes)
        only = {side: [text for text in offer if text in steps] for side, steps in zip(SIDES, offer.sides, strict=True)}
        facts = {f"only {side}": listed(texts, most=STEPS_NAMED) for side, texts in only.items() if texts}
        message = f"`{onward.step}` is legal only under the {SIDES[not outcomes[0]]} rules"
        onward.faults = (Fault(PLAY, Diagnostic(message), facts=facts if len(offer) > 1 else {}),)

    def _judge(self, node: TreeNode, old: Outcome, new: Outcome) -> None:
        node.data, node.beside = _state(old), _state(new)
        self.meter.spent += 10
        if node.data and node.beside:
            if difference := self.diff(node).difference(node.data, node.beside):
                kind = SCORES if difference == SCORE else PLAY
                node.faults = (Fault(kind, Diagnostic(f"the new rules give {difference}")),)
                self.meter.spent += 10 * node.game._program.components.cell_count
        elif node.data or node.beside:
            side, error = ("old", old) if isinstance(old, RulesError) else ("new", new)
            assert isinstance(error, RulesError)
            node.faults = (_breaks_down(side, error),)

    def key(self, node: TreeNode) -> Hashable:
        return node.key(), essence(self.diff(node).new, node.beside)

    def has_chance(self, start: TreeNode) -> bool:
        is_playable = bool(start.beside) and bool(start.data)
        return super().has_chance(start) or (
            is_playable and uses_chance(self.diff(start).new, start.beside, start.start.seed)
        )


def _state(outcome: Outcome) -> Data:
    return () if isinstance(outcome, RulesError) else outcome


def _breaks_down(side: str, error: RulesError, in_steps: bool = False) -> Fault:
    cause = error.diagnostics[0]
    facts = {str(cause.span or "error"): cause.message}
    return Fault(PLAY, Diagnostic(f"only the {side} rules break down"), facts=facts, in_steps=in_steps)
