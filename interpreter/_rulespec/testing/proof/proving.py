"""Settles all of a game's invariants: tries to prove them, while another process looks for games that break them."""

import os
import tempfile
import time
from collections.abc import Collection
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack

from _rulespec.analysis.batches import processes
from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Position, Rules
from _rulespec.testing.proof.settling import FIRST_SECONDS, settle
from _rulespec.testing.proof.verdicts import UNKNOWN, Replayer, Verdict
from _rulespec.testing.search.tree import Case

# What is kept back from the time, to stop the search and to report.
LAST_SHARE = 0.07


def prove(rules: Rules, seconds: float) -> list[Verdict]:
    """Gives a verdict on each invariant, for the options that the rules have now, within that time.

    Raises PlayError if the game cannot be set up: all would hold of it, for want of a turn.
    """
    Position.start(rules)
    names, seconds = [invariant.name for invariant in rules.program.invariants], seconds * (1 - LAST_SHARE)
    deadline = time.monotonic() + seconds
    with _Search(rules, time.monotonic() + min(FIRST_SECONDS, seconds / 10)) as search:
        verdicts = settle(rules, names, seconds, search.is_unbroken)
        unknown = {name for name in names if verdicts[name].verdict == UNKNOWN}
        while not unknown <= search.broken.keys() and search.listen(deadline - time.monotonic()):
            pass
        # A game that was played outweighs any proof.
        return [search.broken.get(name, verdicts[name]) for name in names]


class _Search(ExitStack):
    """The search of `rulespec test`, in a process of its own so that it can be stopped. Small games never start it."""

    def __init__(self, rules: Rules, starts_at: float) -> None:
        super().__init__()
        self.rules, self.broken, self._next_look = rules, dict[str, Verdict](), starts_at
        self._folder = self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # Two, since asking for one gives none. The second is never started.
        self._workers = self.enter_context(processes(2))
        self._running: Future[list[Case]] | None = None

    def is_unbroken(self, name: str) -> bool:
        if time.monotonic() > self._next_look:
            self._next_look = time.monotonic() + 0.05
            self.listen(0)
        return name not in self.broken

    def listen(self, seconds: float) -> bool:
        """Waits for the search to break more invariants, and tells whether it did. It then goes on with the rest."""
        self._running, known = self._running or self._start(), len(self.broken)
        try:
            cases = self._running.result(max(0, seconds))
        except (TimeoutError, BrokenExecutor):
            return False
        for case in cases:
            self.broken = Replayer(self.rules).broken_by(case.seed, case.steps) | self.broken
        if len(self.broken) == known:
            # The search has no more to give, and these need not be played again.
            cases.clear()
            return False
        self._running = self._start()
        return True

    def _start(self) -> Future[list[Case]]:
        assert self._workers
        return self._workers.executor.submit(_breaking_games, self.rules, set(self.broken), self._folder)


def _breaking_games(rules: Rules, broken: Collection[str], folder: str) -> list[Case]:
    """Runs the search without the invariants that are `broken` already, which would hide the others."""
    from _rulespec.testing.runner import examine

    # It would forget the failures that `rulespec test` has remembered for those.
    os.environ["XDG_STATE_HOME"] = folder
    rest = Rules(rules.spec.without_invariants(broken), rules.options)
    failures = examine(rest, choice=EngineChoice("auto", 1)).failures
    return [each.node.case() for each in failures if each.fault.kind == "invariant" and each.node]
