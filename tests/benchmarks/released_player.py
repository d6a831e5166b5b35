"""Answers for a release's computer in a game with secrets: `python released_player.py GAME SECONDS`.

Each line in is a game's seed, steps and position text, as JSON. Each line out is a step, chosen from the player's view.
"""

import json
import sys

import rulespec

if __name__ == "__main__":
    game, computer = rulespec.load(sys.argv[1]), rulespec.Computer(seconds=float(sys.argv[2]), engine="native")
    last_seed, last_steps = None, []
    for seed, steps, text in map(json.loads, sys.stdin):
        if seed != last_seed or steps[: len(last_steps)] != last_steps:
            state, last_steps = game.start(seed), []
        for step in steps[len(last_steps) :]:
            state = state.play(step)
        assert state.text() == text, "the two releases have come to different positions"
        last_seed, last_steps = seed, steps
        print(computer(state.view(state.player)), flush=True)
