"""Tests a game: its examples, its invariants and the laws."""

from pathlib import Path

import attrs

from _rulespec.engines.choice import PLAIN, EngineChoice
from _rulespec.model import Rules
from _rulespec.testing.coverage import Site, coverage
from _rulespec.testing.examples import FailedExample, run_examples
from _rulespec.testing.failure_store import FailureStore
from _rulespec.testing.laws import endings
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.search import shrinker
from _rulespec.testing.search.effort import SECOND
from _rulespec.testing.search.fuzzer import EFFORT, MOST_GAMES, SHARE_AFTER_A_FAULT, Fuzzer
from _rulespec.testing.search.native_fuzzer import NativeFuzzer, is_worth_compiling
from _rulespec.testing.search.policies import Policies
from _rulespec.testing.search.shrinker import Shrunk, shrink
from _rulespec.testing.search.tree import Case, Fault, TreeNode
from rulespec import limits

REPETITION_EFFORT = SECOND // 2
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
    games: int
    native_games: int
    unfinished: int
    steps: int
    option_choices: int
    repetition: TreeNode | None
    coverage: list[Site]
    stopped_by_clock: bool
    interrupted: bool

    @property
    def ok(self) -> bool:
        return not (self.failed_examples or self.failures)


def examine(rules: Rules, games: int | None = None, seed: int = 0, choice: EngineChoice = PLAIN) -> Report:
    """Tests rules, keeping the options that they were loaded with. Without `games`, it does a fixed amount of work."""
    oracle, store = Oracle(rules), FailureStore(rules)
    fuzzer, recalled = Fuzzer(oracle, seed), store.recall()
    for case in recalled:
        fuzzer.try_case(case)
    remembered = set(fuzzer.found)
    failed_examples = []
    for result in run_examples(oracle.editions):
        if isinstance(result, Case):
            fuzzer.try_case(result)
        else:
            failed_examples.append(result)
    native = NativeFuzzer(fuzzer, rules)
    is_endless = interrupted = False
    try:
        _search(fuzzer, native, choice, games, bool(failed_examples))
        is_endless = not fuzzer.found and not oracle.editions.footprints.ends and _is_endless(fuzzer)
    except KeyboardInterrupt:
        interrupted = True
    sites = coverage(oracle.editions)

    shrunk = _shrink_all(list(fuzzer.found.values()))
    untried = [case for case in recalled if not oracle.space.admits(case.options)]
    store.remember([each.node.case() for each in shrunk] + untried)
    failures = [
        Failure(each.fault, each.node, each.is_shortest, each.fault.key in remembered, _keep(store, number, each.node))
        for number, each in enumerate(shrunk, 1)
    ]
    if is_endless:
        failures.append(Failure(endings.never_ends(rules), None))
    if native.disagreement:
        failures.append(Failure(native.disagreement, None))
    repetition = fuzzer.repetition if not failures else None
    return Report(
        rules=rules,
        failed_examples=failed_examples,
        failures=failures,
        games=fuzzer.games,
        native_games=native.games,
        unfinished=fuzzer.games - fuzzer.finished,
        steps=fuzzer.steps,
        option_choices=len(fuzzer.options_tried),
        repetition=repetition and shrink(endings.REPETITION, repetition, REPETITION_EFFORT).node,
        coverage=sites,
        stopped_by_clock=oracle.meter.stopped_by_clock,
        interrupted=interrupted,
    )


def _search(fuzzer: Fuzzer, native: NativeFuzzer, choice: EngineChoice, games: int | None, has_failed: bool) -> None:
    effort = EFFORT * (SHARE_AFTER_A_FAULT if has_failed and not fuzzer.found else 1)
    is_native = is_worth_compiling(choice, games)
    is_shared_out = is_native and games is not None and games > MOST_GAMES
    fuzzer.run(None if is_shared_out else games, effort)
    if is_native and not (fuzzer.found or has_failed):
        rest = games - fuzzer.games if games and is_shared_out else games
        if not native.run(choice, rest) and is_shared_out:
            fuzzer.run(games)


def _is_endless(fuzzer: Fuzzer) -> bool:
    """Gives a few games much longer, when none has ended, and tells whether one reached the limit."""
    reached_the_limit = False
    for policy, effort in LAST_CHANCES:
        last = fuzzer.play(fuzzer.arena.space.fixed, [policy], effort)
        if last.over or fuzzer.found:
            return False
        reached_the_limit |= last.depth >= limits.TURNS
    return reached_the_limit


def _shrink_all(found: list[tuple[Fault, TreeNode]]) -> list[Shrunk]:
    """Shrinks each fault, with a share of the effort. A game shrunk for one fault may show another too."""
    shrunk: list[Shrunk] = []
    for number, (fault, node) in enumerate(sorted(found, key=lambda pair: pair[1].depth)):
        twin = next((each for each in shrunk if any(other.key == fault.key for other in each.node.faults)), None)
        if twin:
            shrunk.append(Shrunk(next(f for f in twin.node.faults if f.key == fault.key), twin.node, False))
        else:
            share = 1 if len(found) == 1 else 0.7 if number == 0 else 0.6 / (len(found) - 1)
            shrunk.append(shrink(fault, node, shrinker.EFFORT * share))
    return sorted(shrunk, key=lambda each: each.node.depth)


def _keep(store: FailureStore, number: int, node: TreeNode) -> Path | None:
    """Stores a record. A step that fails is left to the user, or the record would not open."""
    last_good = node if node.reached else node.parent
    return store.keep_record(number, attrs.evolve(last_good.case(), options=node.rules.options)) if last_good else None
