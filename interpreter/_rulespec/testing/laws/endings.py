"""The game can end."""

from collections.abc import Hashable

from _rulespec.model import Rules
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.tree import Fault, TreeNode
from rulespec import limits
from rulespec.diagnostics import Diagnostic, Span, counted
from rulespec.errors import RulesError

NAME = "can_end"
PROOF_EFFORT = SECOND // 10
REPETITION = Fault("note", Diagnostic("a state can repeat", severity="note"))


def never_ends(rules: Rules) -> Fault:
    message = f"no game came to an end, even in {limits.TURNS:,} steps"
    hint = "if only skilled play ends it, show that with an example"
    return Fault("law", Diagnostic(message, _first_end(rules), hint), NAME)


def _first_end(rules: Rules) -> Span:
    return next(iter(rules.program.ends.values()), rules.program.header)


class Traps:
    """Looks for traps: positions from which all that can follow has been seen, and none of it is an end."""

    def __init__(self) -> None:
        self._escaped: set[tuple[Rules, Hashable]] = set()

    def trap_at(self, node: TreeNode) -> Fault | None:
        rules, allowance = node.rules, Allowance(node.arena.meter, PROOF_EFFORT)
        if rules.program.chance_in_play or rules.program.reads_turns:
            return None
        seen, pending = {node.position.key()}, [node.position]
        while pending and allowance:
            here = pending.pop()
            if here.over or (rules, here.key()) in self._escaped:
                break
            try:
                onward = [here.successor(candidate) for candidate in here.candidates()]
            except RulesError:
                break
            if not onward:
                break
            for following in onward:
                if following.key() not in seen:
                    seen.add(following.key())
                    pending.append(following)
            if not pending:
                facts = {"it goes round among": counted(len(seen), "state")}
                message, hint = "from here the game can never end", "no `end` holds in any state that can follow"
                return Fault("law", Diagnostic(message, _first_end(rules), hint), NAME, facts)
        self._escaped.add((rules, node.position.key()))
        return None


def first_visit(node: TreeNode) -> TreeNode | None:
    """Finds where the game was in this same position before."""
    key = node.position.key()
    node.arena.meter.spent += 3 * node.depth
    return next((earlier for earlier in node.path()[:-1] if earlier.position.key() == key), None)
