"""Plays a game again with some of its steps left out or changed.

Leaving out a step changes whose turn the later ones fall on, and which are legal. So the steps become each player's
list of wishes: a player takes the first wish that is legal, and else something like it.

Say that X and O played `a1 b2 c3 b1 a3`, and `b2` is dropped. X wishes for a1, c3 and a3, and O for b1 alone. The
game is now `a1 b1 c3`, any step of O's, and `a3`; it stops early if the fault shows sooner.
"""

import random
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from _rulespec.testing.search.tree import TreeNode

WISHES_CONSIDERED = 6


class Wish(NamedTuple):
    seat: int
    text: str
    name: str
    parts: tuple[str, ...]


def wishes_of(last: TreeNode) -> list[Wish]:
    steps = ((node.position.asked, node.steps()[onward.step]) for node, onward in pairwise(last.path()))
    return [Wish(seat, step.text, step.name, step.parts) for seat, step in steps]


def thinned(wishes: list[Wish], chance: random.Random) -> tuple[int, list[Wish]]:
    """Drops or blanks some wishes. Gives how many steps stay as they are, and the wishes from there on."""
    if chance.random() < 0.4:
        return _one_less_each(wishes, chance)
    kept, first = list(wishes), len(wishes)
    for _ in range(chance.choice((1, 1, 2, 2, 3))):
        if kept:
            length = int(len(kept) ** (chance.random() ** 2))
            at = chance.randrange(len(kept) - length + 1)
            first = min(first, at)
            if chance.random() < 0.3:
                kept[at] = Wish(kept[at].seat, "", "", ())
            else:
                del kept[at : at + length]
    return first, kept[first:]


def _one_less_each(wishes: list[Wish], chance: random.Random) -> tuple[int, list[Wish]]:
    """Drops one wish of each player, so that where they take turns the rest still fall in their old order."""
    places = defaultdict[int, list[int]](list)
    for at, wish in enumerate(wishes):
        places[wish.seat].append(at)
    dropped = {chance.choice(own) for own in places.values()}
    return min(dropped), [wish for at, wish in enumerate(wishes) if at > min(dropped) and at not in dropped]


def granted(node: TreeNode, wishes: list[Wish], most_steps: int, chance: random.Random) -> TreeNode | None:
    """Plays the wishes, and gives the first node on the way that shows the wanted fault."""
    arena, waiting = node.arena, defaultdict[int, list[Wish]](list)
    for wish in wishes:
        waiting[wish.seat].append(wish)
    last = wishes[-1].text if wishes else ""
    while not arena.shows_wanted(node):
        steps = node.steps()
        if not steps or node.faults or node.depth >= most_steps:
            return None
        # The step that showed the fault may already do so here.
        if last in steps and arena.shows_wanted(early := node.after(last)):
            return early
        node = node.after(_nearest(node, waiting[node.position.asked], chance))
        arena.meter.spent += 15
    return node


def _nearest(node: TreeNode, wishes: list[Wish], chance: random.Random) -> str:
    """Picks the legal step that is most like a wish, and uses that wish up."""
    steps = node.steps()
    if wishes and wishes[0].text in steps:
        return wishes.pop(0).text
    if wishes and wishes[0].text and chance.random() < 0.5:
        for index, wish in enumerate(wishes[:WISHES_CONSIDERED]):
            if wish.text in steps:
                return wishes.pop(index).text
    if not wishes:
        return chance.choice(list(steps))
    wish = wishes.pop(0) if not wishes[0].text or chance.random() < 0.7 else wishes[0]

    def resemblance(text: str) -> float:
        step = steps[text]
        shared = sum(part in wish.parts for part in step.parts) + (step.parts[-1:] == wish.parts[-1:])
        return (step.name == wish.name) + shared + 1.5 * chance.random()

    node.arena.meter.spent += 2 * len(steps)
    return max(steps, key=resemblance)
