"""Searches by Monte Carlo tree search. A node is what the asked player sees, so one search serves chance and secrets
too.

Each descent deals the secrets anew, or starts from one of the states that it was given. It takes at each node the edge
with the highest bound: its mean reward, plus something for doubt. On a node's tenth visit:

    edge   visits   mean   bound
    A      8        0.6    0.6 + 0.83 / sqrt(8) = 0.89
    B      1        0.2    0.2 + 0.83 / sqrt(1) = 1.03   taken: one bad playout is too little to judge by

Where the tree ends, the game is played out at random. Its reward, the payoff or else 1 for a win and 0 for a loss, goes
into the mean of each edge on the way. In an open game, ends are also passed up as proofs: a node is proven once one of
its edges wins, or all of them are proven.
"""

from math import sqrt

from _rulespec.engines.simulator import DREW, LARGEST_WORTH, OVER, WON, Simulator, fractions, whole_numbers
from rulespec import limits

ROOT, CURRENT, TRIAL, FIRST_WORLD = range(4)
MOST_NODES, MOST_EDGES = 1 << 19, 1 << 22
DEEPEST = 200
LONGEST_PLAYOUT = 400
EXPLORATION = 0.5
UNTRIED = 1e15
# A node costs about as much as a playout for each few of its steps, so it must earn its place first.
STEPS_FOR_A_VISIT = 8
HINT_SCALE = 6.0
# A proof is an outcome, and above it the number of steps to the end. 0 is no proof.
ONE_STEP = 1 << 2 * limits.PLAYERS


class TreeSearch:
    """The tree, in arrays. Node 1 is the root, and an edge's `mean` is for the player who takes it.

    It `proves` only in open games. `worlds` is how many states there are to start from, from the slot FIRST_WORLD on.
    Rewards have been between `low` and `high`. `sure` is how often each edge of the root wins on the spot.
    """

    def __init__(self, game: Simulator, seats: int, proves: bool) -> None:
        self.game, self.seats, self.proves, self.has_payoff = game, seats, proves, game.program.has_payoff
        self.is_cooperative, self.teams = game.program.is_cooperative, whole_numbers(seats)
        for seat, team in enumerate(game.program.teams):
            self.teams[seat] = team
        self.worlds, self.low, self.high, self.sure = 0, 0.0, 1.0, fractions(MOST_EDGES)
        self.buckets, self.keys, self.chained = (whole_numbers(MOST_NODES) for _ in range(3))
        self.first_edge, self.edge_count, self.node_visits = (whole_numbers(MOST_NODES) for _ in range(3))
        self.node_proof = whole_numbers(MOST_NODES)
        self.step, self.visits, self.proof = (whole_numbers(MOST_EDGES) for _ in range(3))
        self.mean, self.doubt = fractions(MOST_EDGES), fractions(MOST_EDGES)
        self.path_node, self.path_edge, self.path_seat = (whole_numbers(DEEPEST) for _ in range(3))
        self.rewards = fractions(limits.PLAYERS)
        self.nodes = self.edges = self.effort = self.depth = self.last_win = 0

    def search(self, most_effort: int) -> int:
        """Spends the effort. Gives the best edge of the root, or -1 if the rules fail there."""
        for node in range(1, self.nodes + 1):
            self.buckets[self.keys[node] % MOST_NODES] = 0
        self.nodes = 0
        self.edges = 0
        self.effort = 0
        self.depth = 0
        self.last_win = 0
        self.low = UNTRIED if self.has_payoff else 0.0
        self.high = -UNTRIED if self.has_payoff else 1.0
        if not self.node_at(ROOT, True):
            return -1
        if self.worlds and not self.has_payoff:
            self.try_wins(most_effort // 4)
        while self.effort < most_effort and not self.node_proof[1] and not self.game.is_stopped():
            self.descend()
        best = self.best_edge()
        while self.proves and not self.proof[best] and self.is_refuted(best):
            best = self.best_edge()
        return best

    def try_wins(self, most_effort: int) -> None:
        """Plays each step in some of the worlds. Among many steps, playouts would not find the few that may win."""
        worlds = max(1, min(self.worlds, most_effort // self.edge_count[1]))
        seat = self.game.asked(ROOT)
        for edge in range(self.edge_count[1]):
            self.sure[edge] = 0.0
        for world in range(FIRST_WORLD, FIRST_WORLD + worlds):
            for edge in range(self.edge_count[1] if world == FIRST_WORLD or not self.game.is_stopped() else 0):
                self.effort += 1
                if self.game.play(TRIAL, world, self.step[edge]) == OVER:
                    self.sure[edge] += (self.game.outcome(TRIAL) >> 2 * seat & 3 == WON) / worlds

    def span(self) -> float:
        return max(1.0, self.high - self.low)

    def best_edge(self) -> int:
        best = 0
        for edge in range(1, self.edge_count[1]):
            if self.merit(edge) > self.merit(best):
                best = edge
        return best

    def merit(self, edge: int) -> float:
        """Rates an edge of the root from 0 to 1 by its mean, less its doubt."""
        if self.proof[edge]:
            return self.proven_merit(self.proof[edge], self.game.asked(ROOT))
        least = self.sure[edge] if self.worlds else 0.0
        share = max(least, (self.mean[edge] - self.low) / self.span() - self.doubt[edge])
        return share + self.visits[edge] * 1e-12 + self.mean[edge] * 1e-14

    def proven_merit(self, proof: int, seat: int) -> float:
        """Rates a proven outcome. The sooner a win the better, and the later a loss."""
        steps = proof // ONE_STEP
        result = proof >> 2 * seat & 3
        return 0.5 if result == DREW else 1 + 1 / steps if result == WON else -1 / steps

    def is_refuted(self, edge: int) -> bool:
        """Looks for a proof just below an edge, since sampling may not have come to a reply that wins at once."""
        if self.game.play(CURRENT, ROOT, self.step[edge]) < 0:
            return False
        self.prove(1, edge, self.game.asked(ROOT), self.node_proof[self.node_at(CURRENT, True)])
        return self.proof[edge] != 0

    def descend(self) -> None:
        asked = self.game.asked(ROOT)
        self.game.copy(CURRENT, FIRST_WORLD + self.game.below(self.worlds) if self.worlds else ROOT)
        self.game.imagine(CURRENT, -1 if self.worlds else asked)
        node = 1
        length = 0
        proof = 0
        while node and not proof and length < DEEPEST:
            edge = self.select(node)
            self.path_node[length] = node
            self.path_edge[length] = edge
            self.path_seat[length] = asked
            length += 1
            proof = self.proof[edge] - ONE_STEP if self.proof[edge] >= 2 * ONE_STEP else 0
            asked = self.game.play(CURRENT, CURRENT, self.step[edge])
            if asked < 0:
                break
            if not proof:
                node = self.node_at(CURRENT, self.visits[edge] > 1 + self.edge_count[node] // STEPS_FOR_A_VISIT)
                proof = self.node_proof[node]
        self.effort += length
        self.depth = max(self.depth, length)
        if proof:
            self.reward_outcome(proof)
        else:
            self.play_out(asked)
        self.back_up(length, proof)

    def select(self, node: int) -> int:
        """Picks the edge with the highest bound.

        It counts the visit at once, so that a descent that comes round again may go another way.
        """
        self.node_visits[node] += 1
        width = EXPLORATION * self.span() * sqrt(0.693 * self.node_visits[node].bit_length())
        best = 0
        highest = -UNTRIED
        for edge in range(self.first_edge[node], self.first_edge[node] + self.edge_count[node]):
            bound = self.mean[edge] + width * self.doubt[edge]
            if bound > highest:
                best = edge
                highest = bound
        self.visits[best] += 1
        if not self.proof[best]:
            self.doubt[best] = 1 / sqrt(self.visits[best])
        return best

    def node_at(self, slot: int, may_add: bool) -> int:
        """Finds or adds the node of a state. Gives 0 if there is none."""
        key = self.game.key(slot) ^ self.game.history(slot)
        count = 0
        if not self.proves:
            # Should the rules give a secret away, one view may have several sets of steps.
            count = self.game.list_steps(slot, 0)
            for index in range(count):
                key ^= self.game.steps[index] >> index % 8
        node = self.buckets[key % MOST_NODES]
        while node and self.keys[node] != key:
            node = self.chained[node]
        if node or not may_add or self.nodes + 1 == MOST_NODES:
            return node
        count = count or self.game.list_steps(slot, 0)
        if count < 1 or self.edges + count > MOST_EDGES:
            return 0
        return self.add_node(slot, key, count)

    def add_node(self, slot: int, key: int, count: int) -> int:
        self.nodes += 1
        node = self.nodes
        self.keys[node] = key
        self.chained[node] = self.buckets[key % MOST_NODES]
        self.buckets[key % MOST_NODES] = node
        self.first_edge[node] = self.edges
        self.edge_count[node] = count
        self.node_visits[node] = 0
        self.node_proof[node] = 0
        for index in range(count):
            edge = self.edges + index
            shuffled = self.edges + self.game.below(index + 1)
            self.step[edge] = self.step[shuffled]
            self.step[shuffled] = self.game.steps[index]
            self.visits[edge] = 0
            self.proof[edge] = 0
            self.mean[edge] = 0.5
            self.doubt[edge] = UNTRIED
        self.edges += count
        if self.proves:
            self.try_endings(slot, node)
        return node

    def try_endings(self, slot: int, node: int) -> None:
        """Proves the edges of a new node that end the game at once.

        The step that last won is tried first: what beat one step most likely beats the next.
        """
        seat = self.game.asked(slot)
        for is_unlikely in range(2):
            for edge in range(self.first_edge[node], self.first_edge[node] + self.edge_count[node]):
                if (self.step[edge] != self.last_win) == is_unlikely and not self.node_proof[node]:
                    self.effort += 1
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
        self.doubt[edge] = 0.0
        if proof >> 2 * seat & 3 != WON:
            for other in range(self.first_edge[node], self.first_edge[node] + self.edge_count[node]):
                if not self.proof[other]:
                    return
                if self.proven_merit(self.proof[other], seat) > self.proven_merit(proof, seat):
                    proof = self.proof[other]
        self.node_proof[node] = proof

    def play_out(self, asked: int) -> None:
        steps = self.game.play_out(CURRENT, LONGEST_PLAYOUT) if asked >= 0 else 0 if asked == OVER else -1
        self.effort += max(steps, 0)
        if steps < 0:
            # The real game reports the error if it ever gets there.
            for seat in range(self.seats):
                self.rewards[seat] = (self.low + self.high) / 2
        elif self.has_payoff:
            self.reward_payoffs()
        elif self.game.asked(CURRENT) == OVER and (not self.is_cooperative or self.game.outcome(CURRENT)):
            self.reward_outcome(self.game.outcome(CURRENT))
        else:
            self.reward_leads()

    def reward_payoffs(self) -> None:
        """Rewards each player with their payoff; or if the game was cut off, with their hint."""
        is_over = self.game.asked(CURRENT) == OVER
        for seat in range(self.seats):
            self.rewards[seat] = 1.0 * (self.game.score(CURRENT, seat) if is_over else self.game.hint(CURRENT, seat))
            self.low = min(self.low, self.rewards[seat])
            self.high = max(self.high, self.rewards[seat])

    def reward_outcome(self, outcome: int) -> None:
        for seat in range(self.seats):
            self.rewards[seat] = (outcome >> 2 * seat & 3) / 2

    def reward_leads(self) -> None:
        """Rewards each player between a loss and a win, by their lead on the hint over the best of their rivals."""
        for seat in range(self.seats):
            rival = 0 if self.is_cooperative else -LARGEST_WORTH
            for other in range(self.seats):
                if not self.teams[seat] >> other & 1:
                    rival = max(rival, self.game.hint(CURRENT, other))
            lead = self.game.hint(CURRENT, seat) - rival
            self.rewards[seat] = 0.5 + 0.49 * lead / (abs(lead) + HINT_SCALE)

    def back_up(self, length: int, proof: int) -> None:
        while length:
            length -= 1
            edge = self.path_edge[length]
            self.prove(self.path_node[length], edge, self.path_seat[length], proof)
            proof = self.node_proof[self.path_node[length]]
            if not self.proof[edge]:
                self.mean[edge] += (self.rewards[self.path_seat[length]] - self.mean[edge]) / self.visits[edge]
