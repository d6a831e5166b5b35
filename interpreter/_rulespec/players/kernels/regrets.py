"""Finds an equilibrium by counterfactual regret minimisation, as CFR+: players in turn, and no regret below zero.

The whole game lies in arrays, each node after its parent. An *option* is one step of one information state, which all
its nodes share. A pass goes down the tree to find how likely each node is, and up again to find what it is worth. An
option's regret grows by how much better it did than the mix that was played, and the next mix follows the regrets. The
mixes need not settle, but their average does.
"""

from _rulespec.engines.simulator import fractions, whole_numbers

MOST_IMPROVEMENTS = 1000


class Regrets:
    """`option` leads to a node from its parent; below 0, chance does, with that `likelihood`. `firsts` are where each
    information state's options begin, and `payoffs` are by node and then seat.
    """

    def __init__(self, seats: int, nodes: int, states: int, options: int) -> None:
        self.seats, self.nodes, self.states, self.options, self.rounds = seats, nodes, states, options, 0
        self.parent, self.option = whole_numbers(nodes), whole_numbers(nodes)
        self.likelihood, self.payoffs = fractions(nodes), fractions(nodes * seats)
        self.own_reach, self.others_reach, self.worth = (fractions(nodes) for _ in range(3))
        self.firsts, self.seat_of = whole_numbers(states + 1), whole_numbers(options + 1)
        self.mix, self.regret, self.total, self.gain, self.reach = (fractions(options + 1) for _ in range(5))
        self.result = 0.0

    def improve(self, rounds: int) -> int:
        for _ in range(rounds):
            self.rounds += 1
            for seat in range(self.seats):
                self.follow(False)
                self.weigh(seat)
                for node in range(1, self.nodes):
                    option = self.option[node]
                    if option >= 0 and self.seat_of[option] == seat:
                        above = self.parent[node]
                        self.regret[option] += self.others_reach[above] * (self.worth[node] - self.worth[above])
                        self.total[option] += self.rounds * self.own_reach[node]
                for option in range(self.options):
                    self.regret[option] = max(0.0, self.regret[option])
        return self.rounds

    def follow(self, is_average: bool) -> None:
        """Sets every mix by the regrets, or to the average so far."""
        for state in range(self.states):
            whole = 0.0
            for option in range(self.firsts[state], self.firsts[state + 1]):
                self.mix[option] = self.total[option] if is_average else self.regret[option]
                whole += self.mix[option]
            for option in range(self.firsts[state], self.firsts[state + 1]):
                count = self.firsts[state + 1] - self.firsts[state]
                self.mix[option] = self.mix[option] / whole if whole > 0 else 1 / count

    def weigh(self, seat: int) -> None:
        """Finds how likely each node is by that player's doing and by all else, and what it is worth to them."""
        self.own_reach[0] = 1.0
        self.others_reach[0] = 1.0
        self.worth[0] = self.payoffs[seat]
        for node in range(1, self.nodes):
            option = self.option[node]
            self.own_reach[node] = self.own_reach[self.parent[node]]
            self.others_reach[node] = self.others_reach[self.parent[node]]
            self.worth[node] = self.payoffs[node * self.seats + seat]
            if option >= 0:
                self.likelihood[node] = self.mix[option]
            if option >= 0 and self.seat_of[option] == seat:
                self.own_reach[node] *= self.likelihood[node]
            else:
                self.others_reach[node] *= self.likelihood[node]
        for back in range(1, self.nodes):
            node = self.nodes - back
            self.worth[self.parent[node]] += self.likelihood[node] * self.worth[node]
        self.result = self.worth[0]

    def appraise(self, seat: int) -> None:
        """Sets the `gain` of that player's options, which over their `reach` is what each is worth."""
        self.weigh(seat)
        for option in range(self.options):
            if self.seat_of[option] == seat:
                self.gain[option] = 0.0
                self.reach[option] = 0.0
        for node in range(1, self.nodes):
            option = self.option[node]
            if option >= 0 and self.seat_of[option] == seat:
                self.gain[option] += self.others_reach[node] * self.worth[node]
                self.reach[option] += self.others_reach[node]

    def respond(self, seat: int) -> None:
        """Leaves in `result` the most that the player can get. Each pass mends their play one step further back."""
        for _ in range(MOST_IMPROVEMENTS):
            self.appraise(seat)
            changes = 0
            for state in range(self.states):
                best = self.firsts[state]
                for option in range(self.firsts[state], self.firsts[state + 1]):
                    if self.gain[option] > self.gain[best] + 1e-12:
                        best = option
                if self.seat_of[best] == seat and self.mix[best] < 1:
                    changes += 1
                    for option in range(self.firsts[state], self.firsts[state + 1]):
                        self.mix[option] = 1.0 if option == best else 0.0
            if not changes:
                return
