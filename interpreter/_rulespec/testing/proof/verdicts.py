"""What is known of an invariant."""

from __future__ import annotations

import attrs

from _rulespec.model import Position, Rules
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search.tree import Case, Fault, TreeNode

PROVED, BROKEN, UNKNOWN = "proved", "broken", "unknown"


@attrs.frozen
class Verdict:
    """`reason` says how an invariant was proved, or why it was not.

    One that is broken has the `fault`, and the `node` where it shows. One that is unknown may have a `position` from
    which a turn seems to break it, though play may never get there.
    """

    name: str
    verdict: str
    reason: str = ""
    fault: Fault | None = None
    node: TreeNode | None = None
    position: Position | None = None


class Replayer:
    """Plays games on the plain engine, with the options that the rules have now, to see that they break invariants."""

    def __init__(self, rules: Rules) -> None:
        self._oracle, self._options = Oracle(rules), rules.chosen

    def broken_by(self, seed: int, steps: tuple[str, ...]) -> dict[str, Verdict]:
        """Gives a verdict on each invariant that the game breaks. It plays on past the first."""
        found: dict[str, Verdict] = {}
        node = self._oracle.replay(Case(self._options, seed))
        for step in (*steps, None):
            for fault in node.faults:
                if fault.kind == "invariant":
                    found.setdefault(str(fault.name), Verdict(str(fault.name), BROKEN, fault=fault, node=node))
            if step is None or step not in node.steps():
                break
            node = node.after(step)
        return found
