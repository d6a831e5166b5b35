"""A way to play that nobody can gain against, for a game with secrets that is small enough to go through whole."""

import random
from collections.abc import Callable
from typing import NamedTuple

from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.simulator import Stop
from _rulespec.players.game_tree import GameTree
from _rulespec.players.kernels.regrets import Regrets

# It stops when nobody could gain more than this share of the payoffs' range, or after so many visits of a node.
CLOSE_ENOUGH, MOST_VISITS = 1e-4, {True: 1_000_000_000, False: 6_000_000}
FIRST_ROUNDS, NODES_WORTH_COMPILING_FOR, FIRST_LEANING = 16, 300, 1e-6


class Equilibrium(NamedTuple):
    """`steps` has for each information state each step's probability and worth. `values` are what each seat expects.

    `exploitability` is what a player would gain on average by the best reply to the others.
    """

    steps: dict[str, dict[str, tuple[float, float]]]
    values: list[float]
    exploitability: float
    rounds: int
    payoff_range: tuple[int, int]


def equilibrium(tree: GameTree, seats: int, choice: EngineChoice, stop: Stop | None = None) -> Equilibrium:
    kernel = _filled(tree, seats)
    linked = choice.compiled(lambda: _linked(kernel)) if kernel.nodes > NODES_WORTH_COMPILING_FOR else None
    run = linked or (lambda method, *arguments: getattr(kernel, method)(*arguments))
    low, high = (extreme(extreme(each) for each in tree.payoffs.values()) for extreme in (min, max))

    def worth(method: str, seat: int) -> float:
        run("follow", True)
        run(method, seat)
        return kernel.result

    while True:
        for _ in range(FIRST_ROUNDS):
            run("improve", max(1, kernel.rounds // (2 * FIRST_ROUNDS)))
            if is_stopped := bool(stop and stop()):
                break
        replies = [worth("respond", seat) for seat in range(seats)]
        values = [worth("appraise", seat) for seat in range(seats)]
        gain = max(0.0, (sum(replies) - sum(values)) / seats)
        is_spent = kernel.rounds * seats * kernel.nodes > MOST_VISITS[bool(linked)]
        if gain <= CLOSE_ENOUGH * (high - low) or is_spent or is_stopped:
            break
    steps = {
        key: {text: (kernel.mix[at], kernel.gain[at] / (kernel.reach[at] or 1)) for at, text in enumerate(texts, first)}
        for key, (_, first, texts) in tree.states.items()
    }
    return Equilibrium(steps, values, gain, kernel.rounds, (low, high))


def _linked(kernel: Regrets) -> Callable[..., int]:
    from _rulespec.engines.native.kernels import Linked

    return Linked(kernel).call


def _filled(tree: GameTree, seats: int) -> Regrets:
    kernel = Regrets(seats, len(tree.parents), len(tree.states), tree.option_count)
    for node, way_in in enumerate(zip(tree.parents, tree.options, tree.likelihoods, strict=True)):
        kernel.parent[node], kernel.option[node], kernel.likelihood[node] = way_in
    for node, payoffs in tree.payoffs.items():
        for seat, payoff in enumerate(payoffs):
            kernel.payoffs[node * seats + seat] = payoff
    for state, (seat, first, texts) in enumerate(tree.states.values()):
        kernel.firsts[state + 1] = first + len(texts)
        for option in range(first, first + len(texts)):
            kernel.seat_of[option] = seat
    if seats > 2 or len({sum(each) for each in tree.payoffs.values()}) > 1:
        # From an even start, partners never come to mean anything by their steps.
        chance = random.Random(0)
        for option in range(tree.option_count):
            kernel.regret[option] = FIRST_LEANING * chance.random()
    return kernel
