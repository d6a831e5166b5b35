"""Searches by Monte Carlo tree search.

A descent takes at each node the edge with the highest bound: its mean reward, plus something for doubt. On a node's
tenth visit:

    edge   visits   mean   bound
    A      8        0.6    0.6 + 0.67 / sqrt(8) = 0.84
    B      1        0.2    0.2 + 0.67 / sqrt(1) = 0.87   taken: one bad playout is too little to judge by

Where the tree ends, the game is played out, and its reward goes into the mean of each edge on the way.

A playout also tells of each step that was taken in it. At every node on the way, its reward counts as *hearsay* for the
edges whose steps came later (RAVE), and stands in for visits until there are enough. The more edges a node has, the
more that is trusted. With weights, the reward is in part their word, and an edge's bound is raised by its *prior*.
"""

from math import sqrt

from _rulespec.engines.simulator import FAILED, LONGEST_TRAIL, OVER, Simulator, fractions, whole_numbers
from _rulespec.players.kernels.judge import SEATS
from _rulespec.players.kernels.playouts import CURRENT, FAR, LONGEST_PLAYOUT, ROOT
from _rulespec.players.kernels.tree import MOST_EDGES, MOST_NODES, ONE_STEP, Tree
from _rulespec.players.learning.weights import GUIDED, Weights

DEEPEST = 200
# What doubt counts for; how much more at a node that has neither weights nor hearsay to steady its guesses; and the
# trust in hearsay that takes half of that away again.
EXPLORATION, UNSTEADIED, STEADYING_TRUST = 0.2, 0.35, 100.0
# A node hears no more once its edges have had this many times the trust in visits.
ENOUGH_HEARD = 4
# How much a prior draws. It draws more as its node is visited, and from the start as if that had been so often.
LURE, HEAD_START = 0.15, 300
# What a seat usually gets is a mean over about so many playouts.
MEMORY = 200
# A level counts each playout as this much effort, so that it is as strong in a long game as in a short one.
EFFORT_OF_A_DESCENT = 30
# A node costs about as much as a playout for each few of its steps, so it must earn its place first.
STEPS_FOR_A_VISIT, VISITS_FOR_A_GUIDED_NODE = 8, 3


class TreeSearch(Tree):
    """The search of a game with no chance and no secrets."""

    def __init__(self, game: Simulator, weights: Weights, proves: bool) -> None:
        super().__init__(game, weights, proves)
        self.is_guided, self.judged = weights.search == GUIDED, fractions(SEATS)
        self.path_node, self.path_edge, self.path_seat = (whole_numbers(DEEPEST) for _ in range(3))
        self.root = self.depth = 0
        self.exploration, self.unsteadied = EXPLORATION, 0.0 if self.faith else UNSTEADIED

    def search(self, most_effort: int, keeps: int) -> int:
        """Spends the effort. Gives the root, or 0 if the rules fail there.

        If it `keeps` the last search's tree, it goes on with what that found below this state.
        """
        if not keeps or 2 * self.nodes > MOST_NODES or 2 * self.edges > MOST_EDGES or not self.nodes:
            self.forget()
        self.attend(ROOT)
        self.effort = 0
        self.depth = 0
        self.last = 0
        self.root = self.node_at(ROOT, True)
        if self.root:
            self.spend(most_effort)
        return self.root

    def spend(self, most_effort: int) -> None:
        while self.effort < most_effort and not self.node_proof[self.root] and not self.game.is_stopped():
            self.game.copy(CURRENT, ROOT)
            self.descend(self.select(self.root))

    def conclude(self) -> int:
        """Gives the best edge of the root."""
        best = self.best_edge()
        while self.proves and not self.proof[best] and self.is_refuted(best):
            best = self.best_edge()
        return best

    def best_edge(self) -> int:
        best = self.first_edge[self.root]
        for edge in range(best + 1, best + self.edge_count[self.root]):
            if self.merit(edge) > self.merit(best):
                best = edge
        return best

    def merit(self, edge: int) -> float:
        """Rates an edge of the root from 0 to 1 by its guess, less the doubt that its own visits leave."""
        if self.proof[edge]:
            return self.proven_merit(self.proof[edge], self.game.asked(ROOT))
        share = (self.guess[edge] - self.low) / self.span() if self.visits[edge] else 0.0
        return max(self.least(edge), share - 1 / sqrt(max(1, self.visits[edge]))) + (self.visits[edge] + share) * 1e-12

    def least(self, edge: int) -> float:
        """Gives a merit that an edge of the root has whatever its playouts say."""
        return 0.0

    def is_refuted(self, edge: int) -> bool:
        """Looks for a proof just below an edge, since sampling may not have come to a reply that wins at once."""
        if self.game.play(CURRENT, ROOT, self.step[edge]) < 0:
            return False
        self.prove(self.root, edge, self.game.asked(ROOT), self.node_proof[self.node_at(CURRENT, True)])
        return self.proof[edge] != 0

    def descend(self, edge: int) -> None:
        """Plays CURRENT on from the root by an edge, down the tree and out of it, and backs up the rewards."""
        asked = self.game.asked(ROOT)
        node = self.root
        length = 0
        proof = 0
        while node and not proof and length < DEEPEST:
            edge = self.select(node) if length else edge
            self.path_node[length] = node
            self.path_edge[length] = edge
            self.path_seat[length] = asked
            length += 1
            proof = self.proof[edge] - ONE_STEP if self.proof[edge] >= 2 * ONE_STEP else 0
            self.last = self.game.gist(CURRENT, self.step[edge]) if self.faith > 0 else 0
            asked = self.game.play(CURRENT, CURRENT, self.step[edge])
            if asked < 0:
                break
            if not proof:
                node = self.node_after(node, edge, asked == self.path_seat[length - 1])
                proof = self.node_proof[node]
        self.depth = max(self.depth, length)
        steps = 0
        if proof:
            for seat in range(self.seats):
                self.rewards[seat] = (proof >> 2 * seat & 3) / 2
        else:
            steps = self.play_out(asked)
        self.effort += length + steps if self.oversight < 0 else EFFORT_OF_A_DESCENT
        self.hear(min(steps, LONGEST_TRAIL))
        self.back_up(length, proof)

    def node_after(self, node: int, edge: int, goes_on: bool) -> int:
        """Gives the node of CURRENT, to which an edge has led; or 0 if the tree ends there.

        It `goes_on` if the same player is asked again.
        """
        earned = 1 + self.edge_count[node] // STEPS_FOR_A_VISIT
        earned = min(earned, VISITS_FOR_A_GUIDED_NODE) if self.is_guided else earned
        return self.node_at(CURRENT, self.visits[edge] > earned)

    def select(self, node: int) -> int:
        """Picks the edge with the highest bound.

        It counts the visit at once, so that a descent that comes round again may go another way.
        """
        self.node_visits[node] += 1
        width = self.exploration + self.unsteadied / (1 + self.trust(self.edge_count[node]) / STEADYING_TRUST)
        width *= self.span() * sqrt(0.693 * self.node_visits[node].bit_length())
        lure = LURE * self.span() * sqrt(self.node_visits[node] + HEAD_START)
        best = 0
        highest = -FAR
        for edge in range(self.first_edge[node], self.first_edge[node] + self.edge_count[node]):
            bound = self.guess[edge] + width * self.doubt[edge] + lure * self.prior[edge]
            if bound > highest:
                best = edge
                highest = bound
        self.visits[best] += 1
        self.doubt[best] = min(self.doubt[best], 1 / sqrt(self.visits[best]))
        return best

    def play_out(self, asked: int) -> int:
        """Finds the rewards of CURRENT. Gives how many steps it played for them."""
        steps = 0 if asked >= 0 or asked == OVER else FAILED
        if asked >= 0 and self.faith > 0:
            self.reward(CURRENT)
            if self.faith == 1:
                return 0
            for seat in range(self.seats):
                self.judged[seat] = self.rewards[seat]
        if asked >= 0:
            self.before_playing_out()
            steps = self.guided_playout(asked) if self.is_guided else self.game.play_out(CURRENT, LONGEST_PLAYOUT)
        if steps < 0:
            # The real game reports the error if it ever gets there.
            for seat in range(self.seats):
                self.rewards[seat] = (self.low + self.high) / 2
            return 0
        self.reward(CURRENT)
        for seat in range(self.seats if asked >= 0 and self.faith > 0 else 0):
            self.rewards[seat] += self.faith * (self.judged[seat] - self.rewards[seat])
        return steps

    def before_playing_out(self) -> None:
        """Lets a subclass decide the playout's luck."""

    def hear(self, steps: int) -> None:
        """Notes who first took each step of the playout, and what each seat usually gets."""
        self.stamp += SEATS
        self.playouts += 1
        # With no payoff, an even chance counts as the first.
        counted = self.playouts + (not self.has_payoff)
        for seat in range(self.seats):
            self.usual[seat] += (self.rewards[seat] - self.usual[seat]) / min(counted, MEMORY)
        while steps:
            steps -= 1
            self.taken[self.game.trail[steps] // SEATS] = self.stamp + self.game.trail[steps] % SEATS

    def back_up(self, length: int, proof: int) -> None:
        while length:
            length -= 1
            node = self.path_node[length]
            edge = self.path_edge[length]
            seat = self.path_seat[length]
            reward = self.rewards[seat]
            self.prove(node, edge, seat, proof)
            proof = self.node_proof[node]
            count = self.edge_count[node]
            trust = self.trust(count)
            if not self.proof[edge]:
                share = 1 / self.visits[edge]
                self.mean[edge] += (reward - self.mean[edge]) * share
                self.prior[edge] *= 1 / (1 + share)
                self.reckon(edge, trust)
            self.taken[self.mark[edge]] = self.stamp + seat
            if self.node_visits[node] < ENOUGH_HEARD * trust * count:
                self.tell(self.first_edge[node], count, seat, trust)
