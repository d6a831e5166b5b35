"""Trains the computer on a game: finds which lesson suits it, learns, and keeps what wins a match against the old."""

import math
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

import attrs

from _rulespec.analysis import estimates
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.engines.simulator import Stop
from _rulespec.model import Rules
from _rulespec.players.bouts import Side, pairs_of_games
from _rulespec.players.learning import store
from _rulespec.players.learning.lessons import Lesson
from _rulespec.players.learning.patterns import Layout
from _rulespec.players.learning.survey import survey, swing_of
from _rulespec.players.learning.weights import ALPHA_BETA, GUIDED, JUDGING, MIXED, Weights
from _rulespec.players.picking import searcher_for
from _rulespec.players.search import suits_alpha_beta
from _rulespec.players.searcher import Searcher

# A longer training is cut into rounds, so that what has been won is kept on the way.
LONGEST_ROUND = 600.0
# Shares of a round: for trying a lesson, for a bout between two searches, and for the match against the old.
TRYING, BOUT, MATCH = 0.08, 0.05, 0.1
# How many games each aims at, and the least and the most that a step is given for that.
GAMES_OF_A_BOUT, GAMES_OF_A_MATCH, GAMES_OF_A_GUIDED_MATCH, STEP_SECONDS = 50, 120, 40, (0.0002, 0.05)
FEWEST_PAIRS, MOST_PAIRS, GAMES_TO_GO_BY = 4, 300, 20
# Guided playouts are slow, and a bout so brief that it allows fewer than this for a step would say nothing of them.
PLAYOUTS_NEEDED = 300
# The share of a bout that another tree needs to take over. Guided playouts have had more time, so they need more.
TO_TAKE_OVER = {GUIDED: 0.75, JUDGING: 0.65}
# And the share that more weight on the hint needs.
TO_LEAN = 0.55
# However little time there is, a match goes on for so long to play its fewest pairs.
OVERTIME, MATCH_AFTER_CTRL_C = 10.0, 5.0


class Score(NamedTuple):
    """The challenger's share of the points in each pair of games, and the seconds that a step had."""

    pairs: list[float]
    seconds: float

    @property
    def games(self) -> int:
        return 2 * len(self.pairs)

    @property
    def share(self) -> estimates.Estimate:
        wins, halves = divmod(round(4 * sum(self.pairs)), 2)
        return estimates.share(wins, self.games, halves)

    @property
    def is_won(self) -> bool:
        """Whether it is ahead: in a short match, beyond what luck explains."""
        is_ahead = (self.share.value if self.games >= GAMES_TO_GO_BY else self.share.low) > 0.5
        return is_ahead and len(self.pairs) >= FEWEST_PAIRS


class Match(NamedTuple):
    """The match that ends a round. `path` is where the new weights are kept, if they won."""

    search: str
    score: Score
    was_trained: bool
    path: Path | None

    def __str__(self) -> str:
        old, score = "the old weights" if self.was_trained else "the untrained computer", self.score
        if len(score.pairs) < FEWEST_PAIRS:
            return f"There was too little time for a match against {old}, so nothing is kept; try a longer --time."
        games = f"{score.games} games, at {score.seconds * 1000:.2g} ms a step"
        took = f"Against {old}, the new weights took {score.share.as_share()} of the points in {games}."
        if not self.path:
            return f"{took}\nThat shows no gain, so they are not kept."
        gain = "The computer is clearly stronger" if score.share.low > 0.5 else "That is a win, but may be luck"
        return f"{took}\n{gain}. The weights are in {self.path}"


class Training:
    """Trains one game in machine code. Making it compiles the rules. `tell` hears of each stage."""

    def __init__(self, rules: Rules, jobs: int, afresh: bool, tell: Callable[[str], object]) -> None:
        self._rules, self._tell, self.matches, self.games_played = rules, tell, list[Match](), 0
        try:
            # Even afresh, it must not write over weights that it could not play against.
            found = store.find(rules)
            self.stored = None if afresh else found
            self._earlier = store.read(self.stored, rules) if self.stored else None
        except store.DamagedWeightsError as error:
            if not afresh:
                raise store.WeightsError(f"{error}; `--afresh` trains new ones in their place") from None
            self.stored = self._earlier = None
        self._seconds_trained = self.stored.seconds if self.stored else 0.0
        store.make_folder(rules)
        first = searcher_for(rules, EngineChoice("native"))
        self._holder, self._searchers, self.method = first.weights, [first], first.method.name
        while len(self._searchers) < jobs and (twin := first.simulator.twin()):
            self._searchers.append(Searcher(rules.on(PlainEngine(rules.program)), twin, first.method, first.weights))
        self._lesson: Lesson | None = None

    def run(self, seconds: float, show: Callable[[str], object]) -> None:
        """Trains for about so long, and often has `show` say what it is doing.

        At a KeyboardInterrupt it plays the match for what it has learned so far, and then raises it again.
        """
        self._show, rounds = show, math.ceil(seconds / LONGEST_ROUND)
        for _ in range(rounds):
            started = time.monotonic()
            try:
                lesson = self._learn(seconds / rounds)
            except KeyboardInterrupt:
                if self._lesson and self._lesson.games:
                    self._tell(
                        "Interrupted. A short match will tell whether to keep the weights; Ctrl-C ends that too."
                    )
                    self._match(self._lesson, MATCH_AFTER_CTRL_C, started)
                raise
            self._match(lesson, MATCH * seconds / rounds, started)

    def _learn(self, seconds: float) -> Lesson:
        end = time.monotonic() + (1 - MATCH) * seconds
        lesson = self._lesson = self._lesson or self._better_lesson(seconds)
        by_depth, has_hint = lesson.weights.goes_by_depth, self._rules.program.has_hint
        left = end - time.monotonic() - (has_hint if by_depth else len(TO_TAKE_OVER)) * BOUT * seconds
        self._practise(lesson, max(left, TRYING * seconds), True)
        if not by_depth:
            self._pick_a_tree(lesson, BOUT * seconds)
        elif has_hint:
            self._weigh_the_hint(lesson, BOUT * seconds)
        return lesson

    def _pick_a_tree(self, lesson: Lesson, seconds: float) -> None:
        best = attrs.evolve(lesson.weights, search=MIXED)
        for search, needed in TO_TAKE_OVER.items():
            rival = attrs.evolve(best, search=search)
            best = rival if self._bout(rival, best, lesson, seconds) >= needed else best
        lesson.weights = best

    def _weigh_the_hint(self, lesson: Lesson, seconds: float) -> None:
        """Tries more weight on the hint. The lesson's shallow games throw leads away that a deeper search keeps."""
        rival = lesson.snapshot()
        rival.lean_on_the_hint()
        if self._bout(rival, lesson.weights, lesson, seconds, "more weight on the hint", "less") >= TO_LEAN:
            lesson.weights.lean_on_the_hint()

    def _better_lesson(self, seconds: float) -> Lesson:
        """Gives the lesson of the earlier weights; or else tries both, where alpha-beta can play."""
        rules, earlier, simulator = self._rules, self._earlier, self._searchers[0].simulator
        radix, swing = earlier.radix if earlier else None, swing_of(simulator, rules)
        layout = Layout(rules, simulator.sites, survey(simulator, rules), radix)
        searches = [MIXED, ALPHA_BETA] if suits_alpha_beta(rules.program) and len(rules.players) == 2 else [MIXED]
        if earlier and (earlier.search in searches or not earlier.goes_by_depth):
            searches = [earlier.search]
        lessons = [Lesson(self._searchers, layout, search, swing, earlier) for search in searches]
        self._lesson = by_policy = lessons[0]
        for lesson in lessons if lessons[1:] else ():
            self._practise(lesson, TRYING * seconds, False)
        trees = (attrs.evolve(by_policy.weights, search=search) for search in (MIXED, GUIDED))
        is_beaten = lessons[1:] and all(
            self._bout(lessons[1].weights, it, lessons[1], BOUT * seconds) > 0.5 for it in trees
        )
        return lessons[1] if is_beaten else by_policy

    def _practise(self, lesson: Lesson, seconds: float, slows_down: bool) -> None:
        kind = "alpha-beta" if lesson.weights.goes_by_depth else "tree search"
        before, started = lesson.games, time.monotonic()

        def work(core: int, stop: Stop) -> None:
            left = 1.0
            while left > 0 and not stop():
                lesson.practise(core, left if slows_down else 1)
                left = 1 - (time.monotonic() - started) / seconds

        try:
            self._on_every_core(work, lambda: f"learning for {kind}, {lesson.games - before:,} games")
        finally:
            self.games_played += lesson.games - before
        self._tell(f"Learned for {kind} from {lesson.games - before:,} games against itself.")

    def _bout(self, challenger: Weights, holder: Weights, lesson: Lesson, seconds: float, *names: str) -> float:
        score = self._score_for(lesson, seconds, GAMES_OF_A_BOUT)
        self._play(challenger, holder, score, seconds, round(PLAYOUTS_NEEDED * lesson.steps_in_a_game / 2))
        if score.pairs:
            one, other = names or (challenger.search, holder.search)
            self._tell(f"In {score.games} games, {one} took {score.share.value:.0%} against {other}.")
        return score.share.value

    def _match(self, lesson: Lesson, seconds: float, started: float) -> None:
        games = GAMES_OF_A_GUIDED_MATCH if lesson.weights.search == GUIDED else GAMES_OF_A_MATCH
        score, path, was_trained = self._score_for(lesson, seconds, games), None, bool(self._holder.table)
        try:
            self._play(lesson.weights, self._holder, score, seconds)
        finally:
            self._seconds_trained += time.monotonic() - started
            if score.is_won:
                path, self._holder = store.write(lesson.weights, self._rules, self._seconds_trained), lesson.snapshot()
            self.matches.append(Match(lesson.weights.search, score, was_trained, path))
            self._tell(str(self.matches[-1]))

    def _score_for(self, lesson: Lesson, seconds: float, games: int) -> Score:
        each = seconds * len(self._searchers) / games / lesson.steps_in_a_game
        return Score([], min(max(each, STEP_SECONDS[0]), STEP_SECONDS[1]))

    def _play(self, challenger: Weights, holder: Weights, score: Score, seconds: float, needed: int = 0) -> None:
        """Plays a match; or a bout, in which guided playouts get the effort `needed`, and a clear lead ends it."""
        sides = [
            [Side(each.with_weights(it), seconds=score.seconds) for it in (challenger, holder)]
            for each in self._searchers
        ]
        for side in (side for pair in sides for side in pair if side.searcher.weights.search == GUIDED):
            side.needs = needed
        deadline, pairs = time.monotonic() + seconds, score.pairs

        def is_over() -> bool:
            if len(pairs) < FEWEST_PAIRS:
                return time.monotonic() > deadline + (seconds / 2 if needed else OVERTIME)
            is_clear = needed > 0 and abs(sum(pairs) - len(pairs) / 2) > 0.9 * math.sqrt(len(pairs))
            return is_clear or len(pairs) >= MOST_PAIRS or time.monotonic() > deadline

        def work(core: int, stop: Stop) -> None:
            for share in pairs_of_games(sides[core][0], sides[core][1], random.random(), lambda: stop() or is_over()):
                pairs.append(share)

        what = "comparing searches" if needed else "playing the old computer"
        self._on_every_core(work, lambda: f"{what}, {score.share.value:.0%} of {score.games} games")

    def _on_every_core(self, work: Callable[[int, Stop], None], doing: Callable[[], str]) -> None:
        is_stopped = threading.Event()
        with ThreadPoolExecutor(len(self._searchers)) as pool:
            try:
                working = [pool.submit(work, core, is_stopped.is_set) for core in range(len(self._searchers))]
                while working:
                    self._show(doing())
                    for future in wait(working, 0.1, FIRST_EXCEPTION).done:
                        working.remove(future)
                        future.result()
            finally:
                is_stopped.set()
