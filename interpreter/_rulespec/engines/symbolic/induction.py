"""Proves invariants by induction over the turns.

The game is run with its loops cut. Of the lemmas that are guessed for the cuts, those that fail are dropped until the
rest prove each other, which is known as Houdini. An invariant is proved if no path to the end of a turn can break it.
Each tier of lemmas is tried only for the invariants that the ones before did not prove; the first is empty.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile

import attrs

from _rulespec.engines.symbolic.circuit import FALSE, OUT_OF_TIME, Circuit, TooHard, Valuation
from _rulespec.engines.symbolic.claims import Claims
from _rulespec.engines.symbolic.expressions import Encoding
from _rulespec.engines.symbolic.lemmas import TIERS, Guesses, Lemma, are_pieces_whole
from _rulespec.engines.symbolic.running import Cut, Run
from _rulespec.engines.symbolic.solver import Answer, Solver
from _rulespec.engines.symbolic.states import Path
from _rulespec.engines.symbolic.values import Unsupported, settled
from rulespec.program import code, slots
from rulespec.program.game import Invariant, Program
from rulespec.program.schema import Data

# The share of the time that is left which one question may take.
FOR_A_LEMMA, FOR_AN_INVARIANT = 1 / 8, 1 / 8
NO_ENCODING = "the rules use something that has no encoding"
NOT_INDUCTIVE = "the induction does not go through"


@attrs.define
class Attempt:
    """How far a proof came. `state` is one that the lemmas allow, and from which play seems to break the invariant."""

    is_proved: bool = False
    obstacle: str = OUT_OF_TIME
    state: Data | None = None


def induct(
    program: Program,
    invariants: Sequence[Invariant],
    deadline: float,
    is_wanted: Callable[[str], bool] = lambda name: True,
) -> dict[str, Attempt]:
    """Tries to prove each invariant, for as long as that is wanted."""
    attempts = {invariant.name: Attempt() for invariant in invariants}
    try:
        _Induction(program, deadline, is_wanted).prove({each: attempts[each.name] for each in invariants})
    except (TooHard, Unsupported) as stop:
        for attempt in (each for each in attempts.values() if not each.state):
            attempt.obstacle = str(stop) or NO_ENCODING
    return attempts


class _Induction:
    def __init__(self, program: Program, deadline: float, is_wanted: Callable[[str], bool]) -> None:
        self.is_wanted, self.unproved = is_wanted, set[str]()
        self.program, self.circuit = program, Circuit(deadline)
        encoding = Encoding(program, self.circuit)
        self.run, self.claims, self.solver = Run(encoding), Claims(encoding), Solver(self.circuit)
        self.proved: list[Lemma] = []
        self.whole: dict[Cut, int] = {}

    def find(self, path: Path, literal: int, share: float) -> Answer:
        if not any(map(self.is_wanted, self.unproved)):
            raise TooHard("it is no longer wanted")
        return self.solver.find(path.taken, literal, share * (self.circuit.deadline - time.monotonic()))

    def prove(self, attempts: dict[Invariant, Attempt]) -> None:
        run, self.unproved = self.run, {invariant.name for invariant in attempts}
        run.whole_game()
        self.whole = {cut: are_pieces_whole(self.claims, cut.head.state) for cut in run.cuts}
        goals = {invariant: list(self.goals(invariant)) for invariant in attempts}
        guesses = [Guesses(self.claims, cut, run.course.judged) for cut in run.cuts]
        doubts, failed = run.doubts, list[Lemma]()
        for tier in range(TIERS):
            failed = self.sift([*failed, *(lemma for each in guesses for lemma in each.tier(tier))])
            doubts = list(dropwhile(lambda doubt: self.find(*doubt, FOR_AN_INVARIANT) == "never", doubts))
            for invariant in () if doubts else attempts:
                self.work_off(invariant.name, goals[invariant], attempts[invariant], FOR_AN_INVARIANT)
            if not self.unproved:
                return
        if doubts:
            raise Unsupported
        # In the end, those that only ran out of time share all that there is.
        slow = [invariant for invariant, attempt in attempts.items() if attempt.obstacle == OUT_OF_TIME]
        for done, invariant in enumerate(slow):
            self.work_off(invariant.name, goals[invariant], attempts[invariant], 1 / (len(slow) - done))

    def goals(self, invariant: Invariant) -> Iterator[tuple[Path, int]]:
        """Yields each path on which an invariant is checked, and the literal that says when it is broken there."""
        places = [(path, seat) for path, seat, move in self.run.turn_ends if move in invariant.moves]
        if invariant.at_end:
            places += ((path, seat) for path in self.run.game_ends for seat in self.claims.layout.seats)
        for path, seat in places:
            holds = self.claims.holds(invariant.check.body, {invariant.check.parameters[0]: seat}, path)
            yield path, -holds

    def work_off(self, name: str, goals: list[tuple[Path, int]], attempt: Attempt, share: float) -> None:
        """Takes out of the list each goal that it proves, and stops at one that it does not."""
        while goals and self.is_wanted(name):
            answer = self.find(*goals[0], share)
            if isinstance(answer, Valuation):
                attempt.state, attempt.obstacle = self.state_before(goals[0][0], answer), NOT_INDUCTIVE
                return
            attempt.state, attempt.obstacle = None, OUT_OF_TIME
            if answer == "unsure":
                return
            goals.pop(0)
        if not goals:
            attempt.is_proved, attempt.obstacle = True, ""
            self.unproved.discard(name)

    def state_before(self, path: Path, valuation: Valuation) -> Data | None:
        graph = self.program.graph
        state = [settled(value, valuation) for value in path.began or path.state]
        if are_pieces_whole(self.claims, state) == FALSE:
            return None
        state[slots.ASKED], state[slots.POSITIONS] = state[slots.MOVER] if path.began else -1, 0
        if path.began:
            turns = (index for index, node in enumerate(graph.nodes) if isinstance(node.action, code.Turn))
            state[slots.RESTING_AT] = next(turns, 0)
        return (*state, *[0] * len(graph.slots))

    def sift(self, guesses: list[Lemma]) -> list[Lemma]:
        """Adds to the proved lemmas all the guesses that prove each other, and gives the others."""
        kept = [lemma for lemma in guesses if all(lemma.at(path) != FALSE for path in lemma.cut.arrivals)]
        places = [(cut, path) for cut in self.run.cuts for path in cut.arrivals]
        # Dropping a lemma may undo any proof so far, so this goes round until it has passed every place unchanged.
        passed = index = 0
        while passed < len(places):
            self.assume(kept)
            cut, path = places[index % len(places)]
            failed = self.failing([lemma for lemma in kept if lemma.cut is cut], path)
            kept = [lemma for lemma in kept if lemma not in failed]
            passed, index = (0, index) if failed else (passed + 1, index + 1)
        self.proved += kept
        self.assume([])
        return [lemma for lemma in guesses if lemma not in kept]

    def assume(self, guesses: list[Lemma]) -> None:
        for cut in self.run.cuts:
            lemmas = (each.at(cut.head) for each in self.proved + guesses if each.cut is cut)
            self.circuit.define(cut.assumed, [self.whole[cut], *lemmas])

    def failing(self, lemmas: list[Lemma], path: Path) -> list[Lemma]:
        """Gives some of the lemmas that cannot be shown to hold on a path, if there are any."""
        holds = self.circuit.all(lemma.at(path) for lemma in lemmas)
        answer = self.find(path, -holds, FOR_A_LEMMA)
        if isinstance(answer, Valuation):
            return [lemma for lemma in lemmas if not answer.holds(lemma.at(path))]
        if answer == "never" or len(lemmas) == 1:
            return [] if answer == "never" else lemmas
        return [failed for lemma in lemmas for failed in self.failing([lemma], path)]
