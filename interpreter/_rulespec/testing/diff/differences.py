"""What a change to the rules does to play."""

from collections.abc import Iterator

import attrs

from _rulespec.engines.choice import PLAIN, EngineChoice
from _rulespec.model import Rules
from _rulespec.model.state_diff import BOOKKEEPING, PLAY
from _rulespec.testing.diff.comparison import Comparison, adds_a_step
from _rulespec.testing.diff.samples import Sample, is_worth_compiling, sample
from _rulespec.testing.examples import FailedExample, failed_examples, run_examples
from _rulespec.testing.search.effort import SECOND
from _rulespec.testing.search.fuzzer import EFFORT, MOST_GAMES, Fuzzer
from _rulespec.testing.search.shrinker import Shrunk, shrink
from _rulespec.testing.search.tree import Case
from rulespec.errors import RulesError
from rulespec.syntax import tree

SHRINKING_EFFORT = 4 * SECOND
# The share of the work that goes to asking whether added steps are all that has changed.
SECOND_LOOK = 0.25


@attrs.frozen
class Search:
    """What a search played, and the shortest game that it found to the weightiest kind of difference."""

    shortest: Shrunk | None
    games: int
    steps: int
    stopped_by_clock: bool


@attrs.frozen
class Differences:
    """Where the new rules add a step, `without_new_steps` is a search that played none of those."""

    old: Rules
    new: Rules
    search: Search
    without_new_steps: Search | None
    broken_examples: list[tuple[str, str]]
    samples: tuple[Sample, Sample] | None
    proved: bool = False

    @property
    def same(self) -> bool:
        return not (self.search.shortest or self.broken_examples)


def compare(
    old: Rules, new: Rules, games: int | None = None, seed: int = 0, choice: EngineChoice = PLAIN
) -> Differences:
    searched = None if is_worth_compiling(choice, games) and (games or 0) > MOST_GAMES else games
    search, second = _search(Comparison(old, new, [PLAY]), searched, seed), None
    if search.shortest and adds_a_step(search.shortest.node):
        second = _search(Comparison(old, new, [PLAY], shuns_new_steps=True), searched, seed, SECOND_LOOK)
    broken = list(_broken_examples(old, new))
    differ = search.shortest or broken
    samples = (sample(old, games, seed, choice), sample(new, games, seed, choice)) if differ else None
    return Differences(old, new, search, second, broken, samples)


def _search(comparison: Comparison, games: int | None, seed: int, share: float = 1) -> Search:
    fuzzer = Fuzzer(comparison, seed)
    for editions in (comparison.old, comparison.new):
        for result in run_examples(editions):
            if isinstance(result, Case):
                fuzzer.try_case(result)
    fuzzer.run(games and max(1, int(games * share)), EFFORT * share)
    if comparison.shuns_new_steps:
        # What offers a new step is often a var, and that the two differ is known already.
        comparison.overlooked.pop(BOOKKEEPING, None)
    found = next(iter(fuzzer.found.values()), None) or comparison.heed_overlooked()
    shortest = shrink(*found, SHRINKING_EFFORT * share) if found else None
    return Search(shortest, fuzzer.games, fuzzer.steps, comparison.meter.stopped_by_clock)


def _broken_examples(old: Rules, new: Rules) -> Iterator[tuple[str, str]]:
    """Yields the title of each old example that the new rules break, and why."""
    failing = {failed.example.span for failed in failed_examples(old)}
    examples = [example for example in old.spec.examples if example.span not in failing]
    try:
        yield from _under(new, examples)
    except RulesError:
        for example in examples:
            try:
                yield from _under(new, [example])
            except RulesError as error:
                yield example.name.text, error.diagnostics[0].message


def _under(rules: Rules, examples: list[tree.Example]) -> list[tuple[str, str]]:
    spec = rules.spec.with_examples(examples)
    return [(failed.example.title, _reason(failed)) for failed in failed_examples(Rules(spec, {}))]


def _reason(failed: FailedExample) -> str:
    span = failed.diagnostic.span
    return f"`{span.text}` does not hold" if span and span.text.startswith("expect") else failed.diagnostic.message
