"""Settles invariants without searching for games that break them."""

import time
from collections.abc import Callable, Iterable, Sequence

from _rulespec.extras import require_extra
from _rulespec.model import Position, Rules
from _rulespec.testing.proof.verdicts import PROVED, UNKNOWN, Verdict
from _rulespec.testing.proof.visiting import visit
from rulespec.errors import RulespecError
from rulespec.program.game import Invariant

# A first visit settles the smallest games before z3 is even loaded. It takes this share of the time, or this long.
FIRST_SHARE, FIRST_SECONDS = 0.3, 1.5
TOO_MANY = "there are too many states to visit, and no z3"


def settle(
    rules: Rules, names: Iterable[str], seconds: float, is_wanted: Callable[[str], bool] = lambda name: True
) -> dict[str, Verdict]:
    """Gives a verdict on each of those invariants, for the options that the rules have now.

    Only a visit can show one to be broken. Work on an invariant stops once it is no longer wanted.
    """
    started, by_name = time.monotonic(), {invariant.name: invariant for invariant in rules.program.invariants}
    deadline, invariants = started + seconds, [by_name[name] for name in names]
    found = visit(rules, invariants, started + min(FIRST_SHARE * seconds, FIRST_SECONDS), is_wanted, foresight=2)
    left = [each for each in invariants if each.name not in found]
    found |= _by_induction(rules, left, deadline, is_wanted) if left else {}
    left = [each for each in left if found[each.name].verdict == UNKNOWN]
    found |= visit(rules, left, deadline, is_wanted, foresight=1)
    return {each.name: found[each.name] for each in invariants}


def missing_solver() -> RulespecError | None:
    """Says how to get z3, if it is not there."""
    try:
        require_extra("z3", "proofs", "proof by induction")
    except RulespecError as error:
        return error
    return None


def _by_induction(
    rules: Rules, invariants: Sequence[Invariant], deadline: float, is_wanted: Callable[[str], bool]
) -> dict[str, Verdict]:
    if missing_solver():
        return {each.name: Verdict(each.name, UNKNOWN, TOO_MANY) for each in invariants}
    from _rulespec.engines.symbolic.induction import induct

    return {
        name: Verdict(name, PROVED, "by induction")
        if attempt.is_proved
        else Verdict(
            name, UNKNOWN, attempt.obstacle, position=Position(rules, attempt.state) if attempt.state else None
        )
        for name, attempt in induct(rules.program, invariants, deadline, is_wanted).items()
    }
