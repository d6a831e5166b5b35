"""How well and how soon the computer infers: Hearts at the ninth trick, and Mastermind."""

import random
import statistics
import time

import rulespec

DEALS, SAMPLES, TRICKS_PLAYED, SECONDS_A_GUESS = 10, 50, 8, 0.2


def at_the_ninth_trick(game, seed):
    chance, state = random.Random(seed), game.start(seed)
    while sum("The trick goes" in line for line in state.log) < TRICKS_PLAYED:
        state = state.play(chance.choice(state.moves()))
    return state


def hearts():
    game, firsts, means, fitting = rulespec.load("hearts"), [], [], 0
    for seed in range(DEALS):
        state = at_the_ninth_trick(game, seed)
        view, started = state.view(state.player), time.process_time()
        view.sample(SAMPLES)
        firsts.append((settled := time.process_time()) - started)
        samples = [view.sample(number) for number in range(SAMPLES)]
        means.append((time.process_time() - settled) / SAMPLES)
        fitting += sum(sample.view(state.player) == view for sample in samples)
    print(f"Hearts, ninth trick: {fitting} of {DEALS * SAMPLES} samples fit")
    print("  ms a sample, by deal:", *(f"{1000 * each:.0f}" for each in means))
    print("  ms for the first:", *(f"{1000 * each:.0f}" for each in firsts))


def mastermind(games):
    game, computer = rulespec.load("mastermind"), rulespec.Computer(seconds=SECONDS_A_GUESS)
    computer(game.start().view("breaker"))
    won, times = 0, []
    for seed in range(games):
        state = game.start(seed)
        while not state.over:
            started = time.perf_counter()
            state = state.play(computer(state.view(state.player)))
            times.append(time.perf_counter() - started)
        won += bool(state.winner)
    print(f"Mastermind: won {won} of {games}, in {len(times) / games:.1f} guesses")
    print(f"  seconds a guess: median {statistics.median(times):.2f}, most {max(times):.2f}")


def main():
    hearts()
    mastermind(100)
