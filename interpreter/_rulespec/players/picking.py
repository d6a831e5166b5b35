"""Picks the search for a game: the trained one if there is one, and otherwise whichever beats the others.

That is tried once for each set of rules and size of effort, and kept on disk. It goes by counted effort, never by the
clock, so that a seed's games do not depend on when it was tried.
"""

from contextlib import suppress
from itertools import islice

import attrs

from _rulespec.engines.cache import cached
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.digest import digest_of
from _rulespec.engines.simulator import Simulator
from _rulespec.model import Rules
from _rulespec.players.appraisal import Budget
from _rulespec.players.bouts import Side, pairs_of_games
from _rulespec.players.learning import store
from _rulespec.players.learning.survey import loses_pieces, swing_of
from _rulespec.players.learning.weights import ALPHA_BETA, MOBILE, TREE, Weights
from _rulespec.players.methods import method_for
from _rulespec.players.search import suits_alpha_beta
from _rulespec.players.searcher import Searcher, simulator_for
from rulespec.errors import PlayError

# The efforts for a step that trials are played at. A tree gains more from time to think, so it is given more.
TRIAL_EFFORTS, TREE_ALLOWANCE = (125, 500, 2000), 4
# A trial ends after so many pairs of games, or once a side is so far ahead, or has had the effort of so many steps.
MOST_PAIRS, CLEAR_LEAD, MOST_STEPS = 12, 1.5, 1200
# Rules with more code than this get fewer steps.
USUAL_SIZE = 12_000


def searcher_for(
    rules: Rules,
    choice: EngineChoice,
    budget: Budget | None = None,
    is_trained: bool = True,
    solving: EngineChoice | None = None,
    is_awaited: bool = False,
) -> Searcher:
    """Makes a searcher for budgets like this one. That may compile the rules.

    `solving` is the engine for an equilibrium, if that is another. One that `is_awaited` may begin with rough code.
    """
    program, budget = rules.program, budget or Budget()
    simulator, method = simulator_for(program, choice, is_awaited), method_for(rules, solving or choice)
    weights = store.trained(rules) if is_trained else None
    # The plain engine plays too few games for a trial, or for a tree search to beat even a poor hint.
    can_try = simulator.engine != "core"
    if not weights and suits_alpha_beta(program) and (program.has_hint or (can_try and _may_count(simulator, rules))):
        weights = Weights(ALPHA_BETA, swing_of(simulator, rules))
        if can_try:
            effort, by_hint = trial_effort(budget), weights

            def tried() -> bytes:
                return _winner(Searcher(rules, simulator, method, by_hint), effort).encode()

            weights = attrs.evolve(weights, search=cached("methods", (digest_of(program), effort), tried).decode())
    searcher = Searcher(rules, simulator, method, weights or Weights())
    searcher.prepare_for(budget)
    return searcher


def _may_count(simulator: Simulator, rules: Rules) -> bool:
    """Tells whether the count of pieces may stand in for a hint. Only a trial can tell that it is good to have them."""
    return rules.program.hint is None and loses_pieces(simulator, rules)


def trial_effort(budget: Budget) -> int:
    """Gives the least effort of a trial that is as great as the budget's, or else the greatest."""
    wanted = min(budget.effort or TRIAL_EFFORTS[-1], TRIAL_EFFORTS[-1])
    return next(effort for effort in TRIAL_EFFORTS if effort >= wanted)


def _winner(by_hint: Searcher, effort: int) -> str:
    def side(search: str) -> Side:
        searcher = by_hint.with_weights(attrs.evolve(by_hint.weights, search=search))
        return Side(searcher, effort * TREE_ALLOWANCE if search == TREE else effort)

    most = effort * MOST_STEPS * USUAL_SIZE // max(USUAL_SIZE, by_hint.simulator.size)
    # If the rules go wrong, the real game will say so when it gets there.
    with suppress(PlayError):
        if _lead(side(TREE), side(ALPHA_BETA), most) > 0:
            return TREE
        if _lead(side(MOBILE), side(ALPHA_BETA), most) >= CLEAR_LEAD:
            return MOBILE
    return ALPHA_BETA


def _lead(challenger: Side, holder: Side, most_effort: int) -> float:
    lead = 0.0
    pairs = pairs_of_games(challenger, holder, 0, lambda: holder.searcher.effort_spent > 2 * most_effort)
    for share in islice(pairs, MOST_PAIRS):
        lead += share - 0.5
        if abs(lead) >= CLEAR_LEAD or holder.searcher.effort_spent > most_effort:
            break
    return lead
