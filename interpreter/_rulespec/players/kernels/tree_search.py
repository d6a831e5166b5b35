"""Searches by Monte Carlo tree search. A node is what the asked player sees, so one search serves chance and secrets
too.

Each descent deals the secrets anew, or starts from one of the states that it was given. It takes at each node the edge
with the highest bound: its mean reward, plus something for doubt. On a node's tenth visit:

    edge   visits   mean   bound
    A      8        0.6    0.6 + 0.83 / sqrt(8) = 0.89
    B      1        0.2    0.2 + 0.83 / sqrt(1) = 1.03   taken: one bad playout is too little to judge by

Where the tree ends, the game is played out, and its reward goes into the mean of each edge on the way. In an open game,
ends are also passed up as proofs: a node is proven once one of its edges wins, or all of them are proven.

A playout also tells of each step that was taken in it. At every node on the way, its reward counts as *hearsay* for the
edges whose steps came later (RAVE), and stands in for visits until there are enough. The more edges a node has, the
more that is trusted. With weights, the reward is in part their word, and an edge's bound is raised by its *prior*.
"""

from math import sqrt

from _rulespec.engines.simulator import (
    DREW,
    FAILED,
    LONGEST_TRAIL,
    MARKS,
    MOST_STEPS,
    OVER,
    WON,
    Simulator,
    fractions,
    rough_fractions,
    small_numbers,
    whole_numbers,
)
from _rulespec.players.kernels.judge import SEATS
from _rulespec.players.kernels.playouts import CURRENT, FAR, FIRST_WORLD, LONGEST_PLAYOUT, ROOT, TRIAL, Playouts
from _rulespec.players.learning.weights import GUIDED, JUDGING, MIXED, ONE, Weights

MOST_NODES, MOST_EDGES = 1 << 19, 1 << 22
DEEPEST = 200
# Rewards vary more where chance has a hand and no weights steady them, so there doubt counts for more.
EXPLORATION, WIDE_EXPLORATION = 0.2, 0.4
# Hearsay counts for at most this times the square of the node's edges, in visits. Each edge begins with some.
TRUST, MOST_TRUST, FIRST_HEARSAY = 0.6, 1000.0, 7.0
# A node hears no more once its edges have had this many times the trust in visits.
ENOUGH_HEARD = 4
# How much a prior draws, how many visits a new node's draws as if it had, and how closely priors follow the urges.
LURE, HEAD_START, SHARPNESS = 0.15, 300, 0.7
# Guided playouts keep closer to the urges than the games that taught them did.
PLAYOUT_SHARPNESS = 1.3
# How much of a reward is the weights' word.
FAITH = {MIXED: 0.45, GUIDED: 0.3, JUDGING: 1.0}
# A level counts each playout as this much effort, so that it is as strong in a long game as in a short one.
EFFORT_OF_A_DESCENT = 30
# A node costs about as much as a playout for each few of its steps, so it must earn its place first.
STEPS_FOR_A_VISIT, VISITS_FOR_A_GUIDED_NODE = 8, 3
# A proof is an outcome, and above it the number of steps to the end. 0 is no proof.
ONE_STEP = 1 << 2 * SEATS


class TreeSearch(Playouts):
    """The tree, in arrays. An edge's `mean` is for the player who takes it, and its `guess` has the hearsay in it too.

    It `proves` only in open games. `worlds` is how many states there are to start from, from the slot FIRST_WORLD on.
    `sure` is how often each edge of the root wins on the spot.
    """

    def __init__(self, game: Simulator, weights: Weights, proves: bool) -> None:
        super().__init__(game, weights, PLAYOUT_SHARPNESS)
        self.proves, self.is_guided, self.worlds = proves, weights.search == GUIDED, 0
        self.buckets, self.chained, self.first_edge, self.edge_count = (small_numbers(MOST_NODES) for _ in range(4))
        self.keys, self.node_visits, self.node_proof = (whole_numbers(MOST_NODES) for _ in range(3))
        self.step, self.mean, self.sure = whole_numbers(MOST_EDGES), fractions(MOST_EDGES), fractions(MOST_STEPS)
        self.visits, self.proof, self.mark = (small_numbers(MOST_EDGES) for _ in range(3))
        self.guess, self.doubt, self.prior, self.told, self.hearsay = (rough_fractions(MOST_EDGES) for _ in range(5))
        self.path_node, self.path_edge, self.path_seat = (whole_numbers(DEEPEST) for _ in range(3))
        self.taken = whole_numbers(MARKS)
        self.usual, self.judged = fractions(SEATS), fractions(SEATS)
        self.root = self.nodes = self.edges = self.effort = self.depth = self.last_win = self.stamp = self.playouts = 0
        self.faith = FAITH.get(weights.search, 0.0)
        self.exploration = EXPLORATION if proves or self.faith else WIDE_EXPLORATION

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
        if self.root and self.worlds and not self.has_payoff:
            self.try_wins(most_effort // 4)
        while self.root and self.effort < most_effort and not self.node_proof[self.root] and not self.game.is_stopped():
            self.descend()
        return self.root

    def conclude(self) -> int:
        """Gives the best edge of the root."""
        best = self.best_edge()
        while self.proves and not self.proof[best] and self.is_refuted(best):
            best = self.best_edge()
        return best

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

    def try_wins(self, most_effort: int) -> None:
        """Plays each step in some of the worlds. Among many steps, playouts would not find the few that may win."""
        count = self.edge_count[self.root]
        worlds = max(1, min(self.worlds, most_effort // count))
        seat = self.game.asked(ROOT)
        for edge in range(count):
            self.sure[edge] = 0.0
        for world in range(FIRST_WORLD, FIRST_WORLD + worlds):
            for edge in range(count if world == FIRST_WORLD or not self.game.is_stopped() else 0):
                self.effort += 1
                if self.game.play(TRIAL, world, self.step[edge]) == OVER:
                    self.sure[edge] += (self.game.outcome(TRIAL) >> 2 * seat & 3 == WON) / worlds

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
        least = self.sure[edge] if self.worlds else 0.0
        share = (self.guess[edge] - self.low) / self.span() if self.visits[edge] else 0.0
        return max(least, share - 1 / sqrt(max(1, self.visits[edge]))) + (self.visits[edge] + share) * 1e-12

    def proven_merit(self, proof: int, seat: int) -> float:
        """Rates a proven outcome. The sooner a win the better, and the later a loss."""
        steps = proof // ONE_STEP
        result = proof >> 2 * seat & 3
        return 0.5 if result == DREW else 1 + 1 / steps if result == WON else -1 / steps

    def is_refuted(self, edge: int) -> bool:
        """Looks for a proof just below an edge, since sampling may not have come to a reply that wins at once."""
        if self.game.play(CURRENT, ROOT, self.step[edge]) < 0:
            return False
        self.prove(self.root, edge, self.game.asked(ROOT), self.node_proof[self.node_at(CURRENT, True)])
        return self.proof[edge] != 0

    def descend(self) -> None:
        asked = self.game.asked(ROOT)
        self.game.copy(CURRENT, FIRST_WORLD + self.game.below(self.worlds) if self.worlds else ROOT)
        self.game.imagine(CURRENT, -1 if self.worlds else asked)
        node = self.root
        length = 0
        proof = 0
        while node and not proof and length < DEEPEST:
            edge = self.select(node)
            self.path_node[length] = node
            self.path_edge[length] = edge
            self.path_seat[length] = asked
            length += 1
            proof = self.proof[edge] - ONE_STEP if self.proof[edge] >= 2 * ONE_STEP else 0
            self.last = self.game.gist(CURRENT, self.step[edge]) if self.knows_steps else 0
            asked = self.game.play(CURRENT, CURRENT, self.step[edge])
            if asked < 0:
                break
            if not proof:
                earned = 1 + self.edge_count[node] // STEPS_FOR_A_VISIT
                earned = min(earned, VISITS_FOR_A_GUIDED_NODE) if self.is_guided else earned
                node = self.node_at(CURRENT, self.visits[edge] > earned)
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

    def select(self, node: int) -> int:
        """Picks the edge with the highest bound.

        It counts the visit at once, so that a descent that comes round again may go another way.
        """
        self.node_visits[node] += 1
        width = self.exploration * self.span() * sqrt(0.693 * self.node_visits[node].bit_length())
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

    def trust(self, edges: int) -> float:
        """Tells how many visits hearsay is worth at most. With no playouts there is next to none."""
        return min(MOST_TRUST, TRUST * edges * edges) if self.faith < 1 else 1e-6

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
        if self.knows_steps:
            self.give_priors(slot, seat, count)
        self.edges += count
        if self.proves:
            self.try_endings(slot, node, seat)
        return node

    def give_priors(self, slot: int, seat: int, count: int) -> None:
        """Shares out the new node's prior by the urges. Its edges then need not all be tried before any is again."""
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

    def play_out(self, asked: int) -> int:
        """Finds the rewards of CURRENT. Gives how many steps it played for them."""
        steps = 0 if asked >= 0 or asked == OVER else FAILED
        if asked >= 0 and self.knows_positions:
            self.reward(CURRENT)
            if self.faith == 1:
                return 0
            for seat in range(self.seats):
                self.judged[seat] = self.rewards[seat]
        if asked >= 0:
            steps = self.guided_playout(asked) if self.is_guided else self.game.play_out(CURRENT, LONGEST_PLAYOUT)
        if steps < 0:
            # The real game reports the error if it ever gets there.
            for seat in range(self.seats):
                self.rewards[seat] = (self.low + self.high) / 2
            return 0
        self.reward(CURRENT)
        for seat in range(self.seats if asked >= 0 and self.knows_positions else 0):
            self.rewards[seat] += self.faith * (self.judged[seat] - self.rewards[seat])
        return steps

    def hear(self, steps: int) -> None:
        """Notes who first took each step of the playout, and what each seat usually gets."""
        self.stamp += SEATS
        self.playouts += 1
        for seat in range(self.seats):
            self.usual[seat] += (self.rewards[seat] - self.usual[seat]) / min(
                self.playouts + (not self.has_payoff), 200
            )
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
