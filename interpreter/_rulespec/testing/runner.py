"""Tests a game: its examples, its invariants and the laws."""

from pathlib import Path

import attrs

from _rulespec.engines.choice import PLAIN, EngineChoice
from _rulespec.model.rules import Game
from _rulespec.testing.coverage import Site, coverage
from _rulespec.testing.examples import FailedExample, run_examples
from _rulespec.testing.failure_store import Memory
from _rulespec.testing.laws import endings
from _rulespec.testing.oracle import Referee
from _rulespec.testing.search import fuzzer, native_fuzzer, shrinker
from _rulespec.testing.search.effort import SECOND
from _rulespec.testing.search.fuzzer import Hunt
from _rulespec.testing.search.policies import Styles
from _rulespec.testing.search.shrinker import Shrunk, shrink
from _rulespec.testing.search.tree import Case, Fault, Spot
from rulespec import limits

REPETITION_EFFORT = SECOND // 2
LAST_CHANCES = ((Styles.eager, 2 * SECOND), (Styles.new_states, SECOND), (Styles.uniform, 4 * SECOND))


@attrs.frozen
class Failure:
    """`spot` is where it shows. It is None for a fault of the game as a whole."""

    fault: Fault
    spot: Spot | None
    is_shortest: bool = False
    is_remembered: bool = False
    record: Path | None = None


@attrs.frozen
class Report:
    """`repetition` is the end of a game whose last state has occurred before."""

    game: Game
    seed: int
    failed_examples: list[FailedExample]
    failures: list[Failure]
    games: int
    native_games: int
    unfinished: int
    steps: int
    option_choices: int
    repetition: Spot | None
    coverage: list[Site]
    stopped_by_clock: bool
    interrupted: bool

    @property
    def ok(self) -> bool:
        return not (self.failed_examples or self.failures)


def examine(game: Game, games: int | None = None, seed: int = 0, choice: EngineChoice = PLAIN) -> Report:
    """The options that the game was loaded with stay fixed. Without `games`, a fixed amount of work is done."""
    referee, memory = Referee(game), Memory(game)
    hunt, recalled = Hunt(referee, seed), memory.recall()
    for case in recalled:
        hunt.try_case(case)
    remembered = set(hunt.found)
    failed_examples = []
    for result in run_examples(referee.editions):
        if isinstance(result, Case):
            hunt.try_case(result)
        else:
            failed_examples.append(result)
    effort = fuzzer.EFFORT * (fuzzer.SHARE_AFTER_A_FAULT if failed_examples and not hunt.found else 1)
    flood = native_fuzzer.Flood(hunt, game)
    is_endless = interrupted = False
    try:
        _search(hunt, flood, choice, games, effort, bool(failed_examples))
        is_endless = not hunt.found and not referee.editions.footprints.ends and _is_endless(hunt)
    except KeyboardInterrupt:
        interrupted = True
    sites = coverage(referee.editions)

    shrunk = _shrink_all(list(hunt.found.values()))
    untried = [case for case in recalled if not referee.space.admits(case.options)]
    memory.remember([each.spot.case() for each in shrunk] + untried)
    failures = [
        Failure(each.fault, each.spot, each.is_shortest, each.fault.key in remembered, _keep(memory, number, each.spot))
        for number, each in enumerate(shrunk, 1)
    ]
    failures += [Failure(endings.never_ends(game), None)] * is_endless
    failures += [Failure(flood.disagreement, None)] if flood.disagreement else []
    repetition = hunt.repetition if not failures else None
    return Report(
        game=game,
        seed=seed,
        failed_examples=failed_examples,
        failures=failures,
        games=hunt.games,
        native_games=flood.games,
        unfinished=hunt.games - hunt.finished,
        steps=hunt.steps,
        option_choices=len(hunt.options_tried),
        repetition=repetition and shrink(endings.REPETITION, repetition, REPETITION_EFFORT).spot,
        coverage=sites,
        stopped_by_clock=referee.meter.stopped_by_clock,
        interrupted=interrupted,
    )


def _search(
    hunt: Hunt, flood: native_fuzzer.Flood, choice: EngineChoice, games: int | None, effort: float, has_failed: bool
) -> None:
    floods = native_fuzzer.is_worth_compiling(choice, games)
    is_shared_out = floods and games is not None and games > fuzzer.MOST_GAMES
    hunt.run(None if is_shared_out else games, effort)
    if floods and not (hunt.found or has_failed):
        rest = games - hunt.games if games and is_shared_out else games
        if not flood.run(choice, rest) and is_shared_out:
            hunt.run(games)


def _is_endless(hunt: Hunt) -> bool:
    """For when no game has ended. Gives a few games much longer, and counts only one that reached the limit."""
    reached_the_limit = False
    for style, effort in LAST_CHANCES:
        last = hunt.play(hunt.arena.space.fixed, [style], effort)
        if last.over or hunt.found:
            return False
        reached_the_limit |= last.depth >= limits.TURNS
    return reached_the_limit


def _shrink_all(found: list[tuple[Fault, Spot]]) -> list[Shrunk]:
    """They share the effort. A game that has been shrunk for one fault may show another too."""
    shrunk: list[Shrunk] = []
    for number, (fault, spot) in enumerate(sorted(found, key=lambda pair: pair[1].depth)):
        twin = next((each for each in shrunk if any(other.key == fault.key for other in each.spot.faults)), None)
        if twin:
            shrunk.append(Shrunk(next(f for f in twin.spot.faults if f.key == fault.key), twin.spot, False))
        else:
            share = 1 if len(found) == 1 else 0.7 if number == 0 else 0.6 / (len(found) - 1)
            shrunk.append(shrink(fault, spot, shrinker.EFFORT * share))
    return sorted(shrunk, key=lambda each: each.spot.depth)


def _keep(memory: Memory, number: int, spot: Spot) -> Path | None:
    """A step that breaks down is left for the user to play, or the record would not open."""
    last_good = spot if spot.data else spot.parent
    return memory.keep_record(number, attrs.evolve(last_good.case(), options=spot.game.options)) if last_good else None
