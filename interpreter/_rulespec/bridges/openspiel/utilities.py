"""What a game's payoffs are like, which OpenSpiel wants to know before play."""

import random
from typing import NamedTuple

from _rulespec.model import Position, Rules
from _rulespec.model.playouts import played_out
from _rulespec.players.game_tree import estimated_size, game_tree

MOST_NODES, MOST_GAMES, MOST_STEPS, LONGEST_GAME = 20_000, 300, 6000, 1000
# Random play finds neither extreme of a large game's payoffs.
MARGIN = 100


class Utilities(NamedTuple):
    """`sort` is OpenSpiel's name. `total` is what the payoffs of any game add up to, if that is fixed."""

    sort: str
    least: float
    most: float
    total: float | None = None


def utilities_of(rules: Rules) -> Utilities:
    """Goes by every game, if there are few, and else by some random ones."""
    has_payoff, seats = rules.program.has_payoff, len(rules.players)
    is_small = rules.has_secrets and estimated_size(rules, MOST_NODES) <= MOST_NODES
    tree = game_tree(rules, MOST_NODES) if is_small else None
    ends = list(tree.payoffs.values()) if tree else _random_ends(rules)
    largest = max((abs(payoff) for end in ends for payoff in end), default=1) or 1
    bound = (largest if tree else MARGIN * largest) if has_payoff else 1
    totals = {sum(end) for end in ends}
    if seats > 1 and rules.program.is_cooperative and all(len(set(end)) == 1 for end in ends):
        return Utilities("IDENTICAL", -bound, bound)
    # Where more than two play for a win, a tie that random play has not met would break the sum.
    if seats == 1 or len(totals) > 1 or not (tree or (seats == 2 and not has_payoff) or (totals == {0} and has_payoff)):
        return Utilities("GENERAL_SUM", -bound, bound)
    total = next(iter(totals), 0)
    return Utilities("CONSTANT_SUM" if total else "ZERO_SUM", -bound, bound, total)


def _random_ends(rules: Rules) -> list[list[int]]:
    chance, ends, work = random.Random(0), [], 0
    for seed in range(MOST_GAMES):
        last, steps = played_out(Position.start(rules, seed), chance, LONGEST_GAME)
        ends += [list(last.payoffs.values())] if last.over else []
        if (work := work + steps) > (MOST_STEPS if rules.program.has_payoff else MOST_STEPS // 10):
            break
    return ends
