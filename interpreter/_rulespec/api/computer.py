"""The computer, as a player for a user's own program."""

import random

import attrs

from _rulespec.api.game import Game, Move, View
from _rulespec.api.seats import checked_thinking
from _rulespec.arguments import expect, plain, whole
from _rulespec.players.seats import Opponent


class Computer:
    """A player: call it with a view, and it gives a step. It compiles the rules the first time that it meets a game."""

    def __init__(
        self,
        level: str | int = "hard",
        *,
        seconds: float | None = None,
        effort: int | None = None,
        seed: int = 0,
        engine: str = "auto",
        jobs: int | None = None,
        trained: bool = True,
    ) -> None:
        strength, self._choice = checked_thinking(level, seconds, effort, engine)
        cores = self._choice.jobs if jobs is None else whole(jobs, "jobs", 1)
        self._strength = attrs.evolve(strength, cores=cores, is_untrained=not trained)
        self._seed, self._calls = plain(seed), 0
        self._game: Game | None = None

    def __call__(self, view: View) -> Move:
        step = self._opponent_for(view).step(view._inner, self._chance(view))
        return Move(step, view._inner)

    def policy(self, view: View) -> dict[Move, float]:
        """Gives each legal step with the probability that the computer plays it."""
        policy = self._opponent_for(view).policy(view._inner, self._chance(view))
        return {Move(step, view._inner): probability for step, probability in policy.items()}

    def advice(self, view: View, count: int = 3) -> list[tuple[Move, float]]:
        """Lists the best few steps, each with the points that it expects: 1 for a win, a half for a draw."""
        count = whole(count, "count", 1)
        opponent, seed = self._opponent_for(view), self._chance(view).getrandbits(64)
        analysis = opponent.searcher.analyse(view._inner, opponent.budget, seed, count)
        return [(Move(each.step, view._inner), each.chance) for each in analysis.steps]

    def _chance(self, view: View) -> random.Random:
        """On the clock it need not repeat itself, and among secrets it must not, or its mixed play could be learned."""
        self._calls += view._inner.rules.has_secrets and not self._strength.budget.effort
        return random.Random(f"{self._seed} {view.turns} {view.text()}" + f" {self._calls}" * bool(self._calls))

    def _opponent_for(self, view: View) -> Opponent:
        expect(view, View, "a player takes a view, as from state.view(state.player)")
        if not view._inner.legal_steps():
            raise ValueError(f"{view.viewer} is not asked for a step")
        if view.game != self._game:
            self._opponent, self._game = Opponent(view.game._rules, self._strength, self._choice), view.game
        return self._opponent

    def __reduce__(self) -> tuple[object, ...]:
        return Computer, (), {"_strength": self._strength, "_choice": self._choice, "_seed": self._seed}
