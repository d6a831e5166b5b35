"""Small games, written in the tests that play them."""

from textwrap import dedent

import rulespec

TABLE = """
game "Tiny"
players {players}
board 3 by 3
piece stone(value = 0)
zone hand holds 2 per player
enum Suit = clubs, hearts
var n = 0
"""


def tiny(rules, players="red, blue", **options):
    return rulespec.loads(TABLE.format(players=players) + dedent(rules), options)


def after(rules, steps="", players="red, blue", seed=0):
    state = tiny(rules, players).start(seed)
    for step in steps.split():
        state = state.play(step)
    return state


def listed(state):
    return " ".join(map(str, state.moves()))


def one_move(body):
    """Rules whose only move is `go`, with that body."""
    return "move go:\n" + "".join(f"    {line}\n" for line in dedent(body).strip("\n").split("\n"))
