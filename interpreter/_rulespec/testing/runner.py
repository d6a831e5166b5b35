"""Tests a game: its examples, its invariants and the laws."""

from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from _rulespec.engines.choice import PLAIN, EngineChoice
from _rulespec.model import Position, Rules
from _rulespec.testing.coverage import Worth, worth_of
from _rulespec.testing.examples import FailedExample, inherited_games, run_examples
from _rulespec.testing.failure_store import FailureStore
from _rulespec.testing.laws import endings
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search.effort import SECOND
from _rulespec.testing.search.fuzzer import Fuzzer
from _rulespec.testing.search.policies import Policies
from _rulespec.testing.search.searching import FEW_GAMES, Search
from _rulespec.testing.search.shrinker import Shrunk, shrink
from _rulespec.testing.search.tree import Case, Fault, TreeNode
from rulespec import limits

if TYPE_CHECKING:
    from _rulespec.testing.unplayed import Unplayed

LAWS_EFFORT, REPETITION_EFFORT = SECOND, SECOND // 4
# A run of fewer games than this is meant to be quick, and makes up no positions.
FEWEST_FOR_POSITIONS = 100
LAST_CHANCES = ((Policies.eager, 2 * SECOND), (Policies.new_positions, SECOND), (Policies.uniform, 4 * SECOND))


@attrs.frozen
class Failure:
    """A fault, and the `node` where it shows, which is None for a fault of the game as a whole."""

    fault: Fault
    node: TreeNode | None
    is_shortest: bool = False
    is_remembered: bool = False
    record: Path | None = None


@attrs.frozen
class Report:
    """What a test found. `repetition` is the end of a game whose last position has occurred before."""

    rules: Rules
    failed_examples: list[FailedExample]
    failures: list[Failure]
    warnings: list["Unplayed"]
    games: int
    native_games: int
    guided_games: int
    unfinished: int
    steps: int
    option_choices: int
    repetition: TreeNode | None
    worth: Worth
    stopped_by_clock: bool
    interrupted: bool

    @property
    def ok(self) -> bool:
        return not (self.failed_examples or self.failures)


def examine(rules: Rules, games: int | None = None, seed: int = 0, choice: EngineChoice = PLAIN) -> Report:
    """Tests rules, keeping the options that they were loaded with. Without `games`, it does a fixed amount of work."""
    oracle, store, warnings = Oracle(rules), FailureStore(rules), list["Unplayed"]()
    recalled, results = store.recall(), list(run_examples(oracle.editions))
    failed_examples = [result for result in results if isinstance(result, FailedExample)]
    with Search(oracle, games, seed, choice) as search:
        fuzzer = search.fuzzer
        search.try_cases(recalled)
        remembered = set(search.found)
        search.try_cases(result for result in results if isinstance(result, Case))
        is_endless = interrupted = False
        try:
            if failed_examples:
                fuzzer.glance() if games is None else fuzzer.run(games)
            else:
                search.run(lambda: inherited_games(rules), lambda: _draw(oracle, fuzzer, games, warnings))
            is_endless = not search.found and not oracle.editions.footprints.ends and _is_endless(fuzzer)
        except KeyboardInterrupt:
            interrupted = True
        worth = worth_of(oracle, fuzzer, search.exhausted)
        shrunk = _shrink_all(search)
    untried = [case for case in recalled if not oracle.space.admits(case.options)]
    store.remember([each.node.case() for each in shrunk] + untried)
    failures = [
        Failure(each.fault, each.node, each.is_shortest, each.fault.key in remembered, _keep(store, number, each.node))
        for number, each in enumerate(shrunk, 1)
    ]
    if is_endless:
        failures.append(Failure(endings.never_ends(rules), None))
    campaign = search.campaign
    if campaign and campaign.disagreement:
        failures.append(Failure(campaign.disagreement, None))
    repetition = fuzzer.repetition if not failures else None
    return Report(
        rules=rules,
        failed_examples=failed_examples,
        failures=failures,
        warnings=[each for each in warnings if each.fault.key not in search.found and not worth.is_exhaustive],
        games=fuzzer.games,
        native_games=campaign.whole_games if campaign else 0,
        guided_games=campaign.guided_games if campaign else 0,
        unfinished=fuzzer.games - fuzzer.finished,
        steps=fuzzer.steps,
        option_choices=len(fuzzer.options_tried),
        repetition=repetition and shrink(endings.REPETITION, repetition, REPETITION_EFFORT).node,
        worth=worth,
        stopped_by_clock=oracle.meter.stopped_by_clock,
        interrupted=interrupted,
    )


def _draw(oracle: Oracle, fuzzer: Fuzzer, games: int | None, warnings: list["Unplayed"]) -> list[Position]:
    """Has Hypothesis draw games for the laws, and positions. Warns of those that show a fault, and gives them."""

    def count_if_whole(last: TreeNode) -> None:
        # Some drawn games stop on the way on purpose, and would be reported as unfinished.
        if last.over:
            fuzzer.count(last)

    if games is None or games > FEW_GAMES:
        from _rulespec.testing.laws import drawn_games

        for node in drawn_games.check_laws(oracle, fuzzer.seed, LAWS_EFFORT, count_if_whole):
            fuzzer.note(node)
    if not fuzzer.found and (games is None or games >= FEWEST_FOR_POSITIONS):
        from _rulespec.testing import unplayed

        warnings += unplayed.unplayed(oracle, fuzzer.seed, unplayed.EFFORT * min(1, (games or FEW_GAMES) / 1000))
    return [warning.position for warning in warnings]


def _is_endless(fuzzer: Fuzzer) -> bool:
    """Gives a few games much longer, when none has ended, and tells whether one reached the limit."""
    reached_the_limit = False
    for policy, effort in LAST_CHANCES:
        last = fuzzer.play(fuzzer.arena.space.fixed, [policy], effort)
        if last.over or fuzzer.found:
            return False
        reached_the_limit |= last.depth >= limits.TURNS
    return reached_the_limit


def _shrink_all(search: Search) -> list[Shrunk]:
    """Shrinks each fault, with a share of the effort. A game shrunk for one fault may show another too."""
    found, shrunk = list(search.found.values()), list[Shrunk]()
    for number, (fault, node) in enumerate(sorted(found, key=lambda pair: pair[1].depth)):
        twin = next((each for each in shrunk if any(other.key == fault.key for other in each.node.faults)), None)
        if twin:
            shrunk.append(Shrunk(next(f for f in twin.node.faults if f.key == fault.key), twin.node, False))
        else:
            share = 1 if len(found) == 1 else 0.7 if number == 0 else 0.6 / (len(found) - 1)
            shrunk.append(search.shrunk(fault, node, share))
    return sorted(shrunk, key=lambda each: each.node.depth)


def _keep(store: FailureStore, number: int, node: TreeNode) -> Path | None:
    """Stores a record. A step that fails is left to the user, or the record would not open."""
    last_good = node if node.reached else node.parent
    return store.keep_record(number, attrs.evolve(last_good.case(), options=node.rules.options)) if last_good else None
