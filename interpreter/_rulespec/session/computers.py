"""The steps that nobody types: a computer's, and a forced pass."""

import functools
import random
import threading
import time
from collections.abc import Callable, Mapping
from typing import Protocol

import attrs

from _rulespec.engines.background import Background
from _rulespec.engines.choice import PLAIN, EngineChoice
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.model import Observation, Position, Rules, Step
from _rulespec.players.appraisal import Analysis, Budget
from _rulespec.players.learning import store
from _rulespec.players.picking import searcher_for, trial_effort
from _rulespec.players.search import BRIEF_EFFORT
from _rulespec.players.searcher import Searcher, is_compiled
from _rulespec.players.seats import ForfeitError, Strength
from _rulespec.session.secrecy import only_imagined
from _rulespec.session.session import Session
from rulespec.errors import PlayError, RulesError

Stop = Callable[[], bool]
STEPS_ADVISED = 3
# A search of no more effort is done in Python sooner than machine code would be ready.
PLAIN_EFFORT = 1200
SHARE_OF_A_STEP_TO_WAIT_FOR_THE_COMPILER = 0.4


class Guest(Protocol):
    """A user's own player, or an outside engine."""

    def __call__(self, position: Position, chance: random.Random, stop: Stop, /) -> Step: ...


class Computers:
    """Fills the seats that no person has. `guests` are by their text in a session's seats.

    What its methods give is work that may run on another thread.
    """

    def __init__(
        self, strength: Strength | None = None, engine: str = "auto", guests: Mapping[str, Guest] | None = None
    ) -> None:
        self.strength, self._engine, self._guests = strength or Strength(), engine, guests or {}
        self._one_at_a_time = threading.Lock()
        self._mind: _Mind | None = None

    def thought(self, session: Session) -> Callable[[Stop], Step]:
        return self.thought_at(session.position, str(session.seat_of(session.position.player)), chance_of(session))

    def thought_at(self, position: Position, seat: str, chance: random.Random) -> Callable[[Stop], Step]:
        legal, strength = position.steps_by_text(), self.strength.of_seat(seat)

        def think(stop: Stop) -> Step:
            if seat not in self._guests and (seat == "random" or len(legal) == 1):
                return chance.choice(list(legal.values()))
            with self._one_at_a_time:
                mind = self._mind_for(position.rules)
                if seat not in self._guests:
                    searcher, observation, budget = mind.ready_for(position, strength)
                    return legal[str(searcher.step(observation, budget, chance, stop))]
                try:
                    return legal[str(self._guests[seat](mind.own(position), chance, stop))]
                except ForfeitError as error:
                    raise ForfeitError(f"{position.player} forfeits the game: {error}") from None

        def think_or_fail(stop: Stop) -> Step:
            try:
                return think(stop)
            except RulesError as error:
                # It may come from a position imagined with this seat's secrets, so it must count as one of the game.
                raise position.failure(error.diagnostics[0]) if not isinstance(error, PlayError) else error from None

        return think_or_fail

    def advice(self, session: Session) -> Callable[[Stop], Analysis]:
        return self.advice_at(session.position)

    def advice_at(self, position: Position) -> Callable[[Stop], Analysis]:
        # Not from the seed, so that the advice depends on nothing that the player cannot see.
        chance, strength = random.Random(len(position.history)), self.strength.of_seat("hard")

        def think(stop: Stop) -> Analysis:
            with self._one_at_a_time, only_imagined():
                searcher, observation, left = self._mind_for(position.rules).ready_for(position, strength)
                return searcher.analyse(observation, left, chance.getrandbits(64), STEPS_ADVISED, stop)

        return think

    def remark(self, session: Session) -> str | None:
        """Says which weights the computer plays this game with, if any seat would use them."""
        return store.remark(session.rules) if any(map(self.strength.is_trained_for, session.seats)) else None

    def _mind_for(self, rules: Rules) -> "_Mind":
        if self._mind is None or self._mind.rules != rules:
            self._mind = _Mind(rules, self._engine)
        return self._mind


def chance_of(session: Session) -> random.Random:
    """Seeds a generator so that the same seed and steps give the same chance, however they came about."""
    return random.Random(f"{session.seed} {session.index}")


class _Mind:
    """Does the thinking for one game. It has an engine of its own, since one cannot serve two threads."""

    def __init__(self, rules: Rules, engine: str) -> None:
        self.rules, self._choice = rules.on(PlainEngine(rules.program)), EngineChoice(engine)
        self._searchers: dict[tuple[EngineChoice, bool, int], Searcher] = {}
        self._compiler: Background | None = None

    def own(self, position: Position) -> Position:
        return Position(self.rules, position.data, position.chapter, position.origin)

    def ready_for(self, position: Position, strength: Strength) -> tuple[Searcher, Observation, Budget]:
        """Gives a searcher, what it may know, and what is left of the budget once it is made."""
        started, budget, is_trained = time.monotonic(), strength.budget, strength.uses_weights
        choice = self._choice_for(strength)
        if (key := (choice, is_trained, trial_effort(budget))) not in self._searchers:
            self._searchers[key] = searcher_for(self.rules, choice, budget, is_trained, self._choice, is_awaited=True)
        if budget.seconds:
            left = max(budget.seconds / 10, budget.seconds - (time.monotonic() - started))
            budget = attrs.evolve(budget, seconds=left)
        return self._searchers[key], Observation.of(self.own(position)), budget

    def _choice_for(self, strength: Strength) -> EngineChoice:
        """Picks the engine. `auto` thinks in Python until the compiler is done, unless a seed must repeat the game."""
        budget, is_trained = strength.budget, strength.uses_weights
        if self._choice.engine != "auto":
            return self._choice
        if budget.effort and (strength.effort or not budget.seconds):
            is_cheap = strength.effort and not (is_trained and store.has_weights(self.rules))
            return PLAIN if budget.effort <= (BRIEF_EFFORT if is_cheap else PLAIN_EFFORT) else self._choice
        is_made = any(choice == self._choice for choice, *_ in self._searchers)
        if not self._compiler and (is_made or is_compiled(self.rules.program)):
            return self._choice
        self._compiler = self._compiler or Background(
            functools.partial(searcher_for, self.rules, EngineChoice("native"), None, is_trained, is_awaited=True)
        )
        patience = (budget.seconds or 0) * SHARE_OF_A_STEP_TO_WAIT_FOR_THE_COMPILER
        return self._choice if self._compiler.is_done_within(patience) else PLAIN
