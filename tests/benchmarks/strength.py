"""Matches against other programs, seats alternated, on one core. Naming matches after `strength` plays only those."""

import random
import sys

import ataxx
import ataxx.players
import pyspiel

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.native.simulator import NativeSimulator
from tests.benchmarks.duels import by_view, duel, score
from tests.games.library import load
from tests.games.test_openspiel import PAIRINGS

GAMES = 100
SECONDS_AGAINST_OPENSPIEL, SECONDS = 0.01, 0.1
# The settings of OpenSpiel's own MCTS example, with the clock in the place of its count of simulations.
UCT_C, ROLLOUTS = 2.0, 1


def openspiel(name):
    pairing, game = next(each for each in PAIRINGS if each.theirs == name), pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, 0)
    bot = pyspiel.MCTSBot(
        game, evaluator, UCT_C, 10**9, 1000, True, 0, False, max_wall_clock_time=SECONDS_AGAINST_OPENSPIEL
    )

    def player(view):
        theirs = game.new_initial_state()
        for step in view.steps:
            theirs.apply_action(next(a for a in theirs.legal_actions() if pairing.step(theirs, a) == step))
        return pairing.step(theirs, bot.step(theirs))

    return player


def ataxx_package(view):
    """It gives no move if every move loses."""
    move = ataxx.players.alphabeta(ataxx.Board(view.text()), -99999, 99999, 3)
    return view.moves()[0] if move is None or len(view.moves()) == 1 else str(move)


def at_random(view):
    return random.choice(view.moves())


def flat_monte_carlo(name):
    """Each legal step gets 100 random games, each from a state imagined anew. Machine code only makes it quicker."""
    game = NativeSimulator(rules_of(load(name)).program)

    def points(step, seat):
        game.copy(1, 0)
        game.imagine(1, seat)
        if game.play(1, 1, step) >= 0:
            game.play_out(1, 10_000)
        return game.outcome(1) >> 2 * seat & 3

    def player(view):
        position = position_of(view.sample())
        game.begin(position.data, random.getrandbits(64))
        steps = list(game.steps[: game.list_steps(0, 0)])
        best = max(steps, key=lambda step: sum(points(step, position.asked) for _ in range(100)))
        return game.find(best, {step.candidate: step.text for step in position.legal_steps()})

    return player


def match(name, opponent, seconds, random_steps=0):
    game, computer = load(name), rulespec.Computer(seconds=seconds, jobs=1, trained=False)
    computer.advice(game.start().view(game.start().player))
    played = []
    for number in range(GAMES):
        random.seed(number)
        state = game.start(number)
        for _ in range(random_steps):
            state = state.play(at_random(state))
        played.append(duel(state, number % 2, by_view(computer), by_view(opponent)))
    spent = sorted(each for game in played for each in game.our_seconds)
    return f"{score(played)}; our step at most {spent[len(spent) * 99 // 100]:.3f} s in 99%"


MATCHES = {
    **{
        name: lambda name=name: match(name, openspiel(name), SECONDS_AGAINST_OPENSPIEL)
        for name in ("connect_four", "breakthrough", "othello", "hex")
    },
    # The first two steps pick the clans.
    "cats_random": lambda: match("pocket_cats", at_random, SECONDS, random_steps=2),
    "ataxx": lambda: match("ataxx", ataxx_package, SECONDS, random_steps=2),
    "cats_flat": lambda: match("pocket_cats", flat_monte_carlo("pocket_cats"), SECONDS, random_steps=2),
}


def main():
    for name in [name for name in sys.argv[1:] if name in MATCHES] or MATCHES:
        print(f"  {name:14} {MATCHES[name]()}", flush=True)
