"""Settles invariants without searching for games that break them."""

import time
from collections.abc import Iterable

from _rulespec.model import Rules
from _rulespec.testing.proof.verdicts import UNKNOWN, Verdict
from _rulespec.testing.proof.visiting import visit


def settle(rules: Rules, names: Iterable[str], seconds: float) -> dict[str, Verdict]:
    """Gives a verdict on each of those invariants, for the options that the rules have now."""
    by_name = {invariant.name: invariant for invariant in rules.program.invariants}
    invariants = [by_name[name] for name in names]
    found = visit(rules, invariants, time.monotonic() + seconds) if invariants else {}
    unknown = {each.name: Verdict(each.name, UNKNOWN, "the game has too many states") for each in invariants}
    return unknown | found
