"""Plays one set of rules, and checks the file's invariants and the laws at each step."""

from collections.abc import Hashable, Iterable, Iterator, Mapping

from _rulespec.engines.plain.metered import Meter
from _rulespec.model import Options, Position, Rules, Step
from _rulespec.model.events import TurnEnd, breach_of, deciding_case, with_turn_ends
from _rulespec.testing.laws import endings, round_trips, secrets
from _rulespec.testing.search.effort import SECOND
from _rulespec.testing.search.options import Editions, OptionSpace
from _rulespec.testing.search.tree import Arena, Case, Fault, Side, TreeNode
from rulespec.diagnostics import Diagnostic
from rulespec.errors import RulesError
from rulespec.program.game import Invariant

# The checks that are too slow for every step, and the share of all the work that each may take.
SHARES = {"leaks": 0.15, "giveaways": 0.15, "traps": 0.05, "round trips": 0.05}
HEAD_START = SECOND // 2


class Oracle(Arena):
    """The arena of `rulespec test`. Beside each node it keeps the position in which the turn began."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(OptionSpace(rules), Meter())
        self.editions = Editions(rules, self.meter)
        self._traps, self._giveaways = endings.Traps(), secrets.Giveaways()
        self._reviews = 0
        self._spent = dict.fromkeys(SHARES, 0)

    def start(self, options: Options, seed: int) -> TreeNode:
        node = TreeNode(self, self.editions.rules, Case(options, seed))
        if not self.editions.allows(options):
            return node
        try:
            node.rules = self.editions.get(options)
            node.reached = Position.set_up(node.rules, seed)
            self.meter.spent += 20 + len(node.reached.data)
            node.faults = tuple(self._on_arrival(node, node.reached))
        except RulesError as error:
            node.faults = (Fault("error", error.diagnostics[0]),)
        return node

    def advance(self, node: TreeNode, step: Step, onward: TreeNode) -> None:
        began = node.position if node.position.offers_moves else node.beside or node.position
        try:
            onward.reached, turn_ends = with_turn_ends(node.position, step)
        except RulesError as error:
            onward.faults = (Fault("error", error.diagnostics[0]),)
            return
        if onward.reached.is_in_turn:
            onward.beside = began
        for end in turn_ends:
            self.turn_ended(onward, end, began)
        if self.wanted or onward.over:
            onward.faults += tuple(self._on_arrival(onward, began))

    def turn_ended(self, node: TreeNode, end: TurnEnd, began: Position) -> None:
        for index, invariant in enumerate(node.rules.program.invariants):
            if end.move in invariant.moves and (fault := self.check(index, end.seat, end.position, began)):
                node.faults += (fault,)

    def _on_arrival(self, node: TreeNode, began: Position) -> Iterator[Fault]:
        for index, invariant in enumerate(node.rules.program.invariants if node.over else ()):
            seats = range(len(node.rules.players) if invariant.at_end else 0)
            if fault := next(filter(None, (self.check(index, me, node.position, began) for me in seats)), None):
                yield fault
        if self.wanted is endings.REPETITION and endings.first_visit(node):
            yield endings.REPETITION
        elif self.wanted and self.wanted.kind == "law" and (fault := self._broken_law(str(self.wanted.name), node)):
            yield fault
        elif self.wanted and self.wanted.kind == "leak" and self.wanted.name:
            yield from (found[1] for found in [self._giveaways.on_the_way(node, self.wanted)] if found)

    def check(self, index: int, me: int, now: Position, began: Position) -> Fault | None:
        invariant, seen = now.rules.program.invariants[index], self.editions.footprints.cases
        is_open = not self.wanted and any((index, number) not in seen for number in range(len(invariant.cases)))
        if is_open and (number := deciding_case(invariant, me, now, began)) is not None:
            seen.add((index, number))
        return _breach(invariant, me, now, began)

    def sides(self, root: TreeNode) -> list[Side]:
        return [Side(root.rules)]

    def lacks(self, event: Hashable) -> bool:
        return event not in self.editions.footprints

    def _broken_law(self, name: str, node: TreeNode) -> Fault | None:
        return self._traps.trap_at(node) if name == endings.NAME else round_trips.broken_round_trip(name, node)

    def offer(self, node: TreeNode) -> Mapping[str, Step]:
        try:
            steps = node.position.offered()
            if node.over:
                # The scores are shown at every end, also at one that they do not decide.
                _ = node.position.scores
                return steps
        except RulesError as error:
            node.faults += (Fault("error", error.diagnostics[0], in_steps=True),)
            return {}
        if not steps:
            node.faults += (Fault("stuck", node.position.why_stuck(), in_steps=True),)
        elif self.wanted:
            self._look_for_leak(node, steps, range(secrets.SHUFFLES if self.wanted.kind == "leak" else 0))
        elif self._can_afford("leaks"):
            self._look_for_leak(node, steps, [node.depth % secrets.SHUFFLES])
        return steps

    def _look_for_leak(self, node: TreeNode, steps: Mapping[str, Step], shuffles: Iterable[int]) -> None:
        if steps and node.rules.program.has_secrets:
            before = self.meter.spent
            node.faults += tuple(filter(None, [secrets.leak_at(node, steps, shuffles)]))
            self._spent["leaks"] += self.meter.spent - before

    def _can_afford(self, check: str) -> bool:
        return self._spent[check] <= SHARES[check] * (self.meter.spent + HEAD_START)

    def review(self, last: TreeNode) -> None:
        if last.reached and not last.faults:
            self._look_for_leak(last, last.steps(), range(secrets.SHUFFLES))
        looks = {
            "giveaways": self._look_for_giveaway,
            "traps": self._look_for_trap,
            "round trips": self._try_round_trips,
        }
        for check, look in looks.items():
            if last.reached and not last.faults and self._can_afford(check):
                before = self.meter.spent
                look(last)
                self._spent[check] += self.meter.spent - before

    def _look_for_giveaway(self, last: TreeNode) -> None:
        if found := last.rules.has_secrets and self._giveaways.on_the_way(last):
            found[0].faults += (found[1],)

    def _look_for_trap(self, last: TreeNode) -> None:
        if not last.over:
            last.faults += tuple(filter(None, [self._traps.trap_at(last)]))

    def _try_round_trips(self, last: TreeNode) -> None:
        path = last.path()
        stride = len(path) // 3 + 1
        # From a different place each time, or games of one length would always be tried at the same depths.
        some = [last, *path[self._reviews % stride : -1 : stride]]
        self._reviews += 1
        for name in round_trips.LAWS:
            for node in [last] if name == "record" else some:
                if fault := round_trips.broken_round_trip(name, node):
                    node.faults += (fault,)
                    break


def _breach(invariant: Invariant, me: int, now: Position, began: Position) -> Fault | None:
    try:
        breach = breach_of(invariant, me, now, began)
    except RulesError as error:
        return Fault("error", error.diagnostics[0])
    if breach is None:
        return None
    diagnostic = Diagnostic(f"the invariant `{invariant.name}` does not hold", invariant.span)
    return Fault("invariant", diagnostic, invariant.name, {"me": now.rules.players[me], **breach.parts})
