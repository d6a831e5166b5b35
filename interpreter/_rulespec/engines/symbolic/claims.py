"""Says when a claim holds in a state: an invariant, or any other block that may fail or refuse."""

from __future__ import annotations

from _rulespec.engines.symbolic.circuit import TRUE
from _rulespec.engines.symbolic.expressions import Bound, Counted
from _rulespec.engines.symbolic.statements import Statements
from _rulespec.engines.symbolic.states import Path, State
from _rulespec.engines.symbolic.values import Unsupported, Value
from rulespec.program import code
from rulespec.program.operations import Op


class Claims(Statements):
    """Each count in a claim is tied to the same count in earlier states, by the cells that it gained and lost:

        count(new) == count(old) + count(new - old) - count(old - new)

    Those two are small, so the solver need never count a whole board.
    """

    def holds(self, block: code.Block, bound: Bound, path: Path) -> int:
        """Says when the block runs to its end. Without an encoding that is free: false would be unsafe to assume."""
        holds, counted = self._run(block, bound, path.state, path.began)
        pairs = [(masks, counted.get((count, True), [])) for (count, is_old), masks in counted.items() if not is_old]
        for earlier in (path.began, path.anchor) if counted else ():
            if earlier and any(a is not b for a, b in zip(earlier, path.state, strict=True)):
                then = self._run(block, bound, earlier, path.began)[1]
                pairs += ((masks, then.get(count, [])) for count, masks in counted.items())
        for news, olds in pairs:
            for new, old in zip(news, olds, strict=False):
                self._tie(new, old)
        return holds

    def _run(self, block: code.Block, bound: Bound, state: State, began: State | None) -> tuple[int, Counted]:
        path, counted = Path(TRUE, list(state), dict(bound), began), Counted()
        self.encoding.counted = counted
        try:
            self.block(path, block)
        except Unsupported:
            return self.circuit.free(), {}
        finally:
            self.encoding.counted = None
        return path.taken, counted

    def _tie(self, new: Value, old: Value) -> None:
        circuit, now, then = self.circuit, self.values.bits(new), self.values.bits(old)
        differences = (self.values.combined(Op.DIFFERENCE, *pair) for pair in ((now, then), (then, now)))
        after, before, gained, lost = (circuit.count(mask.values()) for mask in (now, then, *differences))
        counts = [gate for gate, _ in after.terms if gate in circuit.ranges]
        circuit.state_fact(counts, circuit.equal(after, before + gained - lost))
