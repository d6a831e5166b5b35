"""Settles all of a game's invariants: tries to prove them, while another process looks for games that break them."""

from __future__ import annotations

import contextlib
import multiprocessing
import signal
import time
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from _rulespec.engines.choice import EngineChoice
from _rulespec.model import Rules
from _rulespec.testing.proof.settling import FIRST_SECONDS, settle
from _rulespec.testing.proof.verdicts import UNKNOWN, Replayer, Verdict

# What is kept back from the time, to stop the search and to report.
LAST_SHARE = 0.02


def prove(rules: Rules, seconds: float) -> list[Verdict]:
    """Gives a verdict on each invariant, for the options that the rules have now, within that time."""
    names, seconds = [invariant.name for invariant in rules.program.invariants], seconds * (1 - LAST_SHARE)
    deadline = time.monotonic() + seconds
    with contextlib.closing(_Search(rules, time.monotonic() + min(FIRST_SECONDS, seconds / 10))) as search:
        verdicts = settle(rules, names, seconds, search.is_unbroken)
        unknown = {name for name in names if verdicts[name].verdict == UNKNOWN}
        while not unknown <= search.broken.keys() and search.listen(deadline - time.monotonic()):
            pass
        # A game that was played outweighs any proof.
        return [search.broken.get(name, verdicts[name]) for name in names]


class _Search:
    """The search of `rulespec test`, in a process of its own so that it can be stopped. Small games never start it."""

    def __init__(self, rules: Rules, starts_at: float) -> None:
        self.rules, self.broken, self._next_look = rules, dict[str, Verdict](), starts_at
        self._process: BaseProcess | None = None
        self._has_ended = False

    def is_unbroken(self, name: str) -> bool:
        if time.monotonic() > self._next_look:
            self._next_look = time.monotonic() + 0.05
            self.listen(0)
        return name not in self.broken

    def listen(self, seconds: float) -> bool:
        """Waits for a game from the search, and tells whether one came."""
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._games, sender = context.Pipe(duplex=False)
            self._process = context.Process(target=_search, args=(self.rules, sender))
            self._process.start()
            sender.close()
        try:
            if self._has_ended or not self._games.poll(max(0, seconds)):
                return False
            self.broken = Replayer(self.rules).broken_by(*self._games.recv()) | self.broken
        except (EOFError, BrokenPipeError):
            self._has_ended = True
        return not self._has_ended

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._games.close()


def _search(rules: Rules, sender: Connection) -> None:
    """Sends the seed and steps of games that break invariants. Those are then left out, as they would hide others."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    spec = rules.spec
    while spec.declared("invariant") and (games := _breaking_games(Rules(spec, rules.options))):
        for game in games.values():
            sender.send(game)
        spec = spec.without_invariants(games)


def _breaking_games(rules: Rules) -> dict[str, tuple[int, tuple[str, ...]]]:
    """Runs the ordinary search, and gives a seed and steps for each invariant that it breaks."""
    from _rulespec.testing.runner import examine

    failures = examine(rules, choice=EngineChoice("auto", 1)).failures
    # An example may have set other options.
    broken = (f for f in failures if f.fault.kind == "invariant" and f.node and f.node.rules.options == rules.options)
    return {str(f.fault.name): (f.node.case().seed, f.node.case().steps) for f in broken if f.node}
