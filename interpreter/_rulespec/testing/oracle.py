"""Plays one set of rules, and checks the file's invariants and the laws at each step."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from _rulespec.engines.plain.runtime import Data
from _rulespec.model.rules import Game, Options
from _rulespec.model.step import Move
from _rulespec.testing.assertions import breach_of
from _rulespec.testing.laws import endings, round_trips, secrets
from _rulespec.testing.search.effort import SECOND, Meter
from _rulespec.testing.search.options import Editions, OptionSpace
from _rulespec.testing.search.tree import Arena, Case, Fault, TreeNode
from rulespec.diagnostics import Diagnostic
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.components import CURRENT_MOVE, RESTING_AT
from rulespec.program.game import Invariant

# The checks that are too slow for every step, and the share of all the work that each may take.
SHARES = {"leaks": 0.15, "traps": 0.05, "round trips": 0.05}
HEAD_START = SECOND // 2


class Oracle(Arena):
    """Beside each spot it keeps the state in which the turn began."""

    def __init__(self, game: Game) -> None:
        super().__init__(OptionSpace(game), Meter())
        self.editions = Editions(game, self.meter)
        self._traps = endings.Traps()
        self._spent = dict.fromkeys(SHARES, 0)

    def start(self, options: Options, seed: int) -> TreeNode:
        node = TreeNode(self, self.editions.game, Case(options, seed))
        if not self.editions.allows(options):
            return node
        try:
            node.game = self.editions.get(options)
            node.data = node.game._engine.start(seed)
            self.meter.spent += 20 + len(node.data)
            node.faults = tuple(self._on_arrival(node, node.data))
        except RulesError as error:
            node.faults = (Fault("error", error.diagnostics[0]),)
        return node

    def advance(self, node: TreeNode, move: Move, onward: TreeNode) -> None:
        engine, turns = node.game._engine, list[tuple[Data, int, int]]()
        began = node.data if isinstance(engine.nodes[node.data[RESTING_AT]].action, code.Turn) else node.beside

        def hear(event: code.Emit, state: list[Any], values: tuple[Any, ...]) -> None:
            if event.keyword == "turn":
                turns.append((tuple(state), values[0], values[1]))

        try:
            onward.data = engine.play(node.data, move._spelling.candidate, hear)
        except RulesError as error:
            onward.faults = (Fault("error", error.diagnostics[0]),)
            return
        if onward.data[CURRENT_MOVE] >= 0:
            onward.beside = began
        for now, played, me in turns:
            self.turn_ended(onward, played, me, now, began)
        if self.wanted or onward.over:
            onward.faults += tuple(self._on_arrival(onward, began or node.data))

    def turn_ended(self, node: TreeNode, move: int, me: int, now: Data, began: Data) -> None:
        """`now` is the moment that it did, which a `play:` may have run on from."""
        for invariant in node.game._program.invariants:
            if move in invariant.moves and (fault := _breach(node, invariant, me, now, began)):
                node.faults += (fault,)

    def _on_arrival(self, node: TreeNode, began: Data) -> Iterator[Fault]:
        for invariant in node.game._program.invariants if node.over else ():
            seats = range(len(node.game.players) if invariant.at_end else 0)
            if fault := next(filter(None, (_breach(node, invariant, me, node.data, began) for me in seats)), None):
                yield fault
        if self.wanted is endings.REPETITION and endings.first_visit(node):
            yield endings.REPETITION
        elif self.wanted and self.wanted.kind == "law" and (fault := self._broken_law(str(self.wanted.name), node)):
            yield fault

    def _broken_law(self, name: str, node: TreeNode) -> Fault | None:
        return self._traps.trap_at(node) if name == endings.NAME else round_trips.broken_round_trip(name, node)

    def offer(self, node: TreeNode) -> Mapping[str, Move]:
        try:
            steps = node.game._namer.moves(node.data)
            if node.over:
                # The scores are shown at every end, also at one that they do not decide.
                for term in node.game._program.score:
                    for seat in range(len(node.game.players)):
                        node.game._engine.evaluate(term, node.data, seat)
                return steps
        except RulesError as error:
            node.faults += (Fault("error", error.diagnostics[0], in_steps=True),)
            return {}
        if not steps:
            node.faults += (Fault("stuck", node.state()._stuck(), in_steps=True),)
        elif self.wanted:
            self._look_for_leak(node, steps, range(secrets.SHUFFLES if self.wanted.kind == "leak" else 0))
        elif self._can_afford("leaks"):
            self._look_for_leak(node, steps, [node.depth % secrets.SHUFFLES])
        return steps

    def _look_for_leak(self, node: TreeNode, steps: Mapping[str, Move], shuffles: Iterable[int]) -> None:
        if steps and node.game._program.components.pools is not None:
            before = self.meter.spent
            node.faults += tuple(filter(None, [secrets.leak_at(node, steps, shuffles)]))
            self._spent["leaks"] += self.meter.spent - before

    def _can_afford(self, check: str) -> bool:
        return self._spent[check] <= SHARES[check] * (self.meter.spent + HEAD_START)

    def review(self, last: TreeNode) -> None:
        if last.data and not last.faults:
            self._look_for_leak(last, last.steps(), range(secrets.SHUFFLES))
        for check, look in (("traps", self._look_for_trap), ("round trips", self._try_round_trips)):
            if last.data and not last.faults and self._can_afford(check):
                before = self.meter.spent
                look(last)
                self._spent[check] += self.meter.spent - before

    def _look_for_trap(self, last: TreeNode) -> None:
        if not last.over:
            last.faults += tuple(filter(None, [self._traps.trap_at(last)]))

    def _try_round_trips(self, last: TreeNode) -> None:
        path = last.path()
        for name in round_trips.LAWS:
            for node in [last] if name == "record" else path[:: -(len(path) // 3 + 1)]:
                if fault := round_trips.broken_round_trip(name, node):
                    node.faults += (fault,)
                    break


def _breach(node: TreeNode, invariant: Invariant, me: int, now: Data, began: Data) -> Fault | None:
    try:
        breach = breach_of(node.game, invariant, me, now, began)
    except RulesError as error:
        return Fault("error", error.diagnostics[0])
    if breach is None:
        return None
    diagnostic = Diagnostic(f"the invariant `{invariant.name}` does not hold", invariant.span)
    return Fault("invariant", diagnostic, invariant.name, {"me": breach.me, **breach.parts})
