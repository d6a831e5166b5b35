"""Small games with secrets, and ways to play them."""

import random
from textwrap import dedent

import rulespec

TABLE = """\
game "Secrets"
players ann, bob, cy
neutral piece die(face = 1 in 1..6, worn = false) shown "{face}"
board 3 by 1
zone cup holds 1
secret var code = 0 in 0..12
secret var note per player = 0 in 0..9
var total = 0
"""


def source(rules):
    return TABLE + dedent(rules).lstrip("\n")


def small(rules):
    return rulespec.loads(source(rules))


def played(state, steps):
    for step in steps.split():
        state = state.play(step)
    return state


def at_random(game, seed, steps):
    state, chance = game.start(seed), random.Random(seed)
    for _ in range(steps):
        state = state.play(chance.choice(state.moves()))
    return state


def who_can_tell(one, other):
    """Lists the players whose views of the two states differ."""
    return [player for player in one.game.players if one.view(player) != other.view(player)]
