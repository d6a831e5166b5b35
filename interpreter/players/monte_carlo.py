"""Monte Carlo tree search over one player's view. Each descent imagines the hidden pieces and the chance anew."""

import math
import random
import time
from collections.abc import Callable

from interpreter.core.moves import Move
from interpreter.core.python.runtime import Candidate, Data
from interpreter.core.views import View
from interpreter.players import tactics
from rulespec.errors import RulesError
from rulespec.program.components import ASKED, DRAWN, TURNS, WINNERS

# Effort is counted, not timed, so that a seed gives the same game twice. This much takes about a second.
EFFORT = 1_500_000
EFFORT_OF_A_STEP = 40
EFFORT_OF_A_TRIAL = 12
# Only for rules so slow that the count above misjudges them.
MOST_SECONDS = 3.0
LONGEST_PLAYOUT = 400
# With fewer whole games than this for each legal step, the rules' `hint` is a better guide than playing on.
PLAYOUTS_FOR_EACH_STEP = 15
HINT_SCALE = 6.0

Rewards = list[float]


class Node:
    """`reward` is the mean for the player who stepped here. `offered` counts the descents in which that was legal."""

    __slots__ = ("children", "offered", "reward", "rewards", "visits")

    def __init__(self) -> None:
        self.children: dict[Candidate, Node] = {}
        self.visits = self.offered = 0
        self.reward = 0.0
        self.rewards: Rewards = []


def search(view: View, chance: random.Random, effort: int = EFFORT, stop: Callable[[], bool] = lambda: False) -> Move:
    """The best step found. `stop` is asked now and then whether to answer at once."""
    moves = view.moves()
    if len(moves) == 1:
        return moves[0]
    chance.shuffle(moves)
    if winning := tactics.win_at_once(view, moves, chance):
        return winning
    tree = Tree(view, chance)
    deadline = time.monotonic() + MOST_SECONDS * max(1, effort / EFFORT)
    tree.choose_method(effort // (PLAYOUTS_FOR_EACH_STEP * len(moves)))
    while tree.spent < effort and time.monotonic() < deadline and not stop():
        tree.descend()
    ranked = sorted(moves, key=tree.merit, reverse=True)
    return tactics.first_that_survives(view, ranked) if tree.is_open else ranked[0]


class Tree:
    def __init__(self, view: View, chance: random.Random) -> None:
        self.view, self.chance = view, chance
        self.engine, self.hint = view.game._plain_engine, view.game._program.hint
        self.seats = range(len(view.game.players))
        self.is_open = not view._unseen and not view.game._program.chance_in_play
        self.root = Node()
        self.effort_of_a_candidate = EFFORT_OF_A_TRIAL if any(node.refusable for node in self.engine.nodes) else 1
        self.spent = 0
        self.by_hint = False

    def choose_method(self, affordable: int) -> None:
        """One trial game shows what a playout costs, and whether the hint moves before the game ends."""
        hints = set()
        try:
            data = self.view._imagine(self.chance)
            while data[ASKED] >= 0 and self.spent <= affordable and (candidates := self.candidates(data)):
                hints.add(tuple(self.by_the_hint(data)))
                data = self.engine.play(data, self.chance.choice(candidates))
        except RulesError:
            pass
        self.by_hint = self.spent > affordable and len(hints) > 1

    def merit(self, move: Move) -> tuple[float, float]:
        node = self.root.children.get(self.engine.without_givens(move._spelling.candidate), Node())
        return (node.reward, node.visits) if self.by_hint and self.is_open else (node.visits, node.reward)

    def candidates(self, data: Data) -> list[Candidate]:
        candidates = self.engine.candidates(data)
        self.spent += EFFORT_OF_A_STEP + self.effort_of_a_candidate * len(candidates)
        return candidates

    def descend(self) -> None:
        data, node = self.view._imagine(self.chance), self.root
        path: list[tuple[Node, int, Node]] = []
        self.spent += EFFORT_OF_A_STEP
        try:
            while data[ASKED] >= 0 and (node.visits or not path) and (candidates := self.candidates(data)):
                candidate, child = self.select(node, candidates)
                path.append((node, data[ASKED], child))
                data, node = self.engine.play(data, candidate), child
            rewards = self.play_out(data)
        except RulesError:
            # The real game reports the error if it ever gets there.
            rewards = [0.5 for _ in self.seats]
        for parent, player, child in reversed(path):
            child.visits += 1
            if self.by_hint and self.is_open:
                # Nothing here is uncertain, so a position is worth its best step, not the mean of them.
                child.rewards, child.reward = rewards, rewards[player]
                rewards = max(parent.children.values(), key=lambda other: other.reward).rewards or rewards
            else:
                child.reward += (rewards[player] - child.reward) / child.visits

    def select(self, node: Node, candidates: list[Candidate]) -> tuple[Candidate, Node]:
        keys = map(self.engine.without_givens, candidates) if self.engine.has_witnesses else candidates
        options = [
            (candidate, node.children.get(key) or node.children.setdefault(key, Node()))
            for candidate, key in zip(candidates, keys, strict=True)
        ]
        self.spent += 2 * len(options)
        for _, child in options:
            child.offered += 1
        untried = [option for option in options if not option[1].visits]
        if untried:
            return self.chance.choice(untried)
        width = 0.15 if self.by_hint else 0.7
        return max(options, key=lambda o: o[1].reward + width * math.sqrt(math.log(o[1].offered) / o[1].visits))

    def play_out(self, data: Data) -> Rewards:
        last_turn = data[TURNS] + (0 if self.by_hint else LONGEST_PLAYOUT)
        for _ in range(10 * LONGEST_PLAYOUT):
            if data[ASKED] < 0 or data[TURNS] >= last_turn or not (candidates := self.candidates(data)):
                break
            data = self.engine.play(data, self.chance.choice(candidates))
        if data[ASKED] >= 0:
            return self.by_the_hint(data)
        return [0.5 if data[DRAWN] >> seat & 1 else float(data[WINNERS] >> seat & 1) for seat in self.seats]

    def by_the_hint(self, data: Data) -> Rewards:
        """Between a loss and a win, by each player's lead over the best of the others."""
        hints = [self.engine.evaluate(self.hint, data, seat) if self.hint else 0 for seat in self.seats]
        leads = (hints[seat] - max(hints[:seat] + hints[seat + 1 :], default=0) for seat in self.seats)
        return [0.5 + 0.49 * lead / (abs(lead) + HINT_SCALE) for lead in leads]
