"""The tree of a Monte Carlo search: its nodes, what is known of their edges, and the proofs that are passed up.

A node is what the asked player sees, so one tree serves chance and secrets too. In an open game, a node is proven once
one of its edges wins, or all of them are proven.
"""

from math import sqrt

from _rulespec.engines.simulator import (
    DREW,
    MARKS,
    OVER,
    WON,
    Simulator,
    fractions,
    rough_fractions,
    small_numbers,
    whole_numbers,
)
from _rulespec.players.kernels.judge import SEATS
from _rulespec.players.kernels.playouts import FAR, TRIAL, Playouts
from _rulespec.players.learning.weights import GUIDED, JUDGING, MIXED, ONE, Weights

MOST_NODES, MOST_EDGES = 1 << 19, 1 << 22
# Hearsay counts for at most this times the square of the node's edges, in visits. Each edge begins with some.
TRUST, MOST_TRUST, NO_TRUST, FIRST_HEARSAY = 0.6, 1000.0, 1e-6, 7.0
# How closely priors follow the urges, and guided playouts; the games that taught them did so by 1.
SHARPNESS, PLAYOUT_SHARPNESS = 0.7, 1.3
# How much of a reward is the weights' word.
FAITH = {MIXED: 0.45, GUIDED: 0.3, JUDGING: 1.0}
# A proof is an outcome, and above it the number of steps to the end. 0 is no proof.
ONE_STEP = 1 << 2 * SEATS


class Tree(Playouts):
    """The tree, in arrays. It `proves` only in open games.

    An edge's `mean` is for the player who takes it. `hearsay` adds up the rewards that it was `told` of, and its
    `guess` weighs the two. `taken` has for each step the `stamp` of the last descent with it, plus the seat that took
    it first. `usual` is what each seat's playouts have brought.
    """

    def __init__(self, game: Simulator, weights: Weights, proves: bool) -> None:
        super().__init__(game, weights, PLAYOUT_SHARPNESS)
        self.proves, self.faith = proves, FAITH.get(weights.search, 0.0)
        self.buckets, self.chained, self.first_edge, self.edge_count = (small_numbers(MOST_NODES) for _ in range(4))
        self.keys, self.node_visits, self.node_proof = (whole_numbers(MOST_NODES) for _ in range(3))
        self.step, self.visits, self.mean = whole_numbers(MOST_EDGES), whole_numbers(MOST_EDGES), fractions(MOST_EDGES)
        self.proof, self.mark = small_numbers(MOST_EDGES), small_numbers(MOST_EDGES)
        self.guess, self.doubt, self.prior, self.told, self.hearsay = (rough_fractions(MOST_EDGES) for _ in range(5))
        self.taken, self.usual = whole_numbers(MARKS), fractions(SEATS)
        self.nodes = self.edges = self.effort = self.last_win = self.stamp = self.playouts = 0

    def forget(self) -> None:
        for node in range(1, self.nodes + 1):
            self.buckets[self.keys[node] % MOST_NODES] = 0
        self.nodes = 0
        self.edges = 0
        self.last_win = 0
        self.playouts = 0
        for seat in range(self.seats):
            self.usual[seat] = 0.5
        self.low = FAR if self.has_payoff else 0.0
        self.high = -FAR if self.has_payoff else 1.0

    def trust(self, edges: int) -> float:
        """Tells how many visits hearsay is worth at most. With no playouts there is next to none."""
        return min(MOST_TRUST, TRUST * edges * edges) if self.faith < 1 else NO_TRUST

    def reckon(self, edge: int, trust: float) -> None:
        """Brings an edge's guess and doubt up to date. All the hearsay counts for no more than `trust` visits."""
        both = trust + self.told[edge]
        share = 1 / (self.visits[edge] * both + trust * self.told[edge])
        self.guess[edge] = (self.visits[edge] * both * self.mean[edge] + trust * self.hearsay[edge]) * share
        self.doubt[edge] = sqrt(both * share)

    def node_at(self, slot: int, may_add: bool) -> int:
        """Finds or adds the node of a state. Gives 0 if there is none."""
        key = self.game.key(slot) ^ self.game.history(slot)
        count = 0
        if not self.proves:
            # Should the rules give a secret away, one view may have several sets of steps.
            count = self.noticed(slot, 0, self.game.list_steps(slot, 0))
            for index in range(count):
                key ^= self.game.steps[index] >> index % 8
        node = self.buckets[key % MOST_NODES]
        while node and self.keys[node] != key:
            node = self.chained[node]
        if node or not may_add or self.nodes + 1 == MOST_NODES:
            return node
        count = count or self.noticed(slot, 0, self.game.list_steps(slot, 0))
        if count < 1 or self.edges + count > MOST_EDGES:
            return 0
        return self.add_node(slot, key, count)

    def add_node(self, slot: int, key: int, count: int) -> int:
        self.nodes += 1
        node = self.nodes
        seat = self.game.asked(slot)
        self.keys[node] = key
        self.chained[node] = self.buckets[key % MOST_NODES]
        self.buckets[key % MOST_NODES] = node
        self.first_edge[node] = self.edges
        self.edge_count[node] = count
        self.node_visits[node] = 0
        self.node_proof[node] = 0
        trust = self.trust(count)
        for index in range(count):
            other = self.game.below(index + 1)
            step = self.game.steps[index]
            self.game.steps[index] = self.game.steps[other]
            self.game.steps[other] = step
        for index in range(count):
            edge = self.edges + index
            self.step[edge] = self.game.steps[index]
            self.mark[edge] = self.step[edge] % MARKS
            self.visits[edge] = 0
            self.proof[edge] = 0
            self.mean[edge] = 0.5
            self.guess[edge] = 0.5
            self.doubt[edge] = FAR
            self.prior[edge] = 0.0
            self.told[edge] = 0.0
            self.hearsay[edge] = 0.0
            if trust > 1 and (self.playouts or not self.has_payoff):
                self.told[edge] = FIRST_HEARSAY
                self.hearsay[edge] = FIRST_HEARSAY * self.usual[seat]
                self.reckon(edge, trust)
        if self.faith > 0:
            self.give_priors(slot, seat, count)
        self.edges += count
        if self.proves:
            self.try_endings(slot, node, seat)
        return node

    def give_priors(self, slot: int, seat: int, count: int) -> None:
        """Shares out the new node's prior by the urges."""
        self.weigh(slot, seat, count)
        highest = self.urges[0]
        for index in range(count):
            highest = max(highest, self.urges[index])
        total = 0.0
        for index in range(count):
            self.prior[self.edges + index] = self.grown(SHARPNESS * (self.urges[index] - highest) / ONE)
            total += self.prior[self.edges + index]
        for edge in range(self.edges, self.edges + count):
            self.prior[edge] /= total

    def try_endings(self, slot: int, node: int, seat: int) -> None:
        """Proves the edges of a new node that end the game at once.

        The step that last won is tried first: what beat one step most likely beats the next.
        """
        for is_unlikely in range(2):
            for edge in range(self.first_edge[node], self.first_edge[node] + self.edge_count[node]):
                if (self.step[edge] != self.last_win) == is_unlikely and not self.node_proof[node]:
                    self.effort += self.oversight < 0
                    if self.game.play(TRIAL, slot, self.step[edge]) == OVER:
                        self.note_proof(node, edge, seat, self.game.outcome(TRIAL) + ONE_STEP)
                        if self.node_proof[node]:
                            self.last_win = self.step[edge]

    def prove(self, node: int, edge: int, seat: int, proof_below: int) -> None:
        if proof_below and not self.proof[edge]:
            self.note_proof(node, edge, seat, proof_below + ONE_STEP)

    def note_proof(self, node: int, edge: int, seat: int, proof: int) -> None:
        self.proof[edge] = proof
        self.mean[edge] = (proof >> 2 * seat & 3) / 2
        self.guess[edge] = self.mean[edge]
        self.doubt[edge] = 0.0
        self.prior[edge] = 0.0
        if proof >> 2 * seat & 3 != WON:
            for other in range(self.first_edge[node], self.first_edge[node] + self.edge_count[node]):
                if not self.proof[other]:
                    return
                if self.proven_merit(self.proof[other], seat) > self.proven_merit(proof, seat):
                    proof = self.proof[other]
        self.node_proof[node] = proof

    def proven_merit(self, proof: int, seat: int) -> float:
        """Rates a proven outcome. The sooner a win the better, and the later a loss."""
        steps = proof // ONE_STEP
        result = proof >> 2 * seat & 3
        return 0.5 if result == DREW else 1 + 1 / steps if result == WON else -1 / steps

    def tell(self, first: int, count: int, seat: int, trust: float) -> None:
        """Gives the reward as hearsay to those of a node's edges that the seat took from there on."""
        found = 0
        for edge in range(first, first + count):
            self.urges[found] = edge
            found += self.taken[self.mark[edge]] == self.stamp + seat
        for index in range(found):
            edge = self.urges[index]
            if not self.proof[edge]:
                self.told[edge] += 1
                self.hearsay[edge] += self.rewards[seat]
                self.reckon(edge, trust)
