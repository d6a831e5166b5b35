"""What a change to the rules does to play."""

from collections.abc import Iterator, Sequence

import attrs

from _rulespec.engines.choice import PLAIN, EngineChoice
from _rulespec.model import Rules
from _rulespec.model.state_diff import BOOKKEEPING, PLAY
from _rulespec.testing.coverage import hardly_tried
from _rulespec.testing.diff.comparison import Comparison, adds_a_step
from _rulespec.testing.diff.sameness import same_everywhere
from _rulespec.testing.diff.samples import Sample, sample
from _rulespec.testing.examples import FailedExample, failed_examples, inherited_games, run_examples
from _rulespec.testing.search import searching
from _rulespec.testing.search.options import FEW_CHOICES
from _rulespec.testing.search.searching import FEW_GAMES
from _rulespec.testing.search.shrinker import Shrunk
from _rulespec.testing.search.tree import Case
from rulespec.errors import RulesError
from rulespec.program.game import OptionValue
from rulespec.syntax import tree

SHRINKING_SHARE = 0.5
MOST_STATES, STATES_FOR_A_GAME = 60_000, 20
# The share of the work that goes to asking whether added steps are all that has changed.
SECOND_LOOK = 0.25


@attrs.frozen
class Search:
    """What a search played, and the shortest game that it found to the weightiest kind of difference."""

    shortest: Shrunk | None
    games: int
    steps: int
    stopped_by_clock: bool
    # Whether machine code could try every game; None if it was not used.
    seems_small: bool | None
    hardly_tried: dict[str, list[OptionValue]]


@attrs.frozen
class Differences:
    """Where the new rules add a step, `without_new_steps` is a search that played none of those.

    `options` has the values that the search may try, which are those that a proof covers.
    """

    old: Rules
    new: Rules
    search: Search
    without_new_steps: Search | None
    broken_examples: list[tuple[str, str]]
    samples: tuple[Sample, Sample] | None
    proved: bool
    options: dict[str, Sequence[OptionValue]]

    @property
    def same(self) -> bool:
        return not (self.search.shortest or self.broken_examples)


def compare(
    old: Rules, new: Rules, games: int | None = None, seed: int = 0, choice: EngineChoice = PLAIN
) -> Differences:
    comparison, second = Comparison(old, new, [PLAY]), None
    search = _search(comparison, games, seed, choice)
    if search.shortest and adds_a_step(search.shortest.node):
        few = games and max(1, int(min(games, FEW_GAMES) * SECOND_LOOK))
        second = _search(Comparison(old, new, [PLAY], shuns_new_steps=True), few, seed, PLAIN, SECOND_LOOK)
    broken = list(_broken_examples(old, new))
    differ = search.shortest or broken
    samples = (sample(old, games, seed, choice), sample(new, games, seed, choice)) if differ else None
    is_proved = not differ and (old.program.fingerprint == new.program.fingerprint or _is_proved(comparison, search))
    options = {name: [value] for name, value in comparison.space.fixed.items()}
    return Differences(old, new, search, second, broken, samples, is_proved, comparison.space.values | options)


def _search(comparison: Comparison, games: int | None, seed: int, choice: EngineChoice, share: float = 1) -> Search:
    sides = comparison.old, comparison.new
    with searching.Search(comparison, games, seed, choice, share) as search:
        search.try_cases(each for editions in sides for each in run_examples(editions) if isinstance(each, Case))
        search.run(lambda: (case for editions in sides for case in inherited_games(editions.rules)))
        if comparison.shuns_new_steps:
            # What offers a new step is often a var, and that the two differ is known already.
            comparison.overlooked.pop(BOOKKEEPING, None)
        found = next(iter(search.found.values()), None) or comparison.heed_overlooked()
        shortest = search.shrunk(*found, SHRINKING_SHARE) if found else None
    own, campaign = search.fuzzer, search.campaign
    seems_small = len(search.exhausted) == comparison.space.size if campaign and campaign.is_available else None
    return Search(
        shortest,
        search.games,
        own.steps + (campaign.steps if campaign else 0),
        comparison.meter.stopped_by_clock,
        seems_small,
        hardly_tried(own, search.exhausted),
    )


def _is_proved(comparison: Comparison, search: Search) -> bool:
    """Visits every state on the plain engine, which compares all that machine code does and the steps' text too."""
    space = comparison.space
    if search.seems_small is False or space.size > FEW_CHOICES:
        return False
    most = (MOST_STATES if search.seems_small else min(MOST_STATES, STATES_FOR_A_GAME * search.games)) // space.size
    allowed = (
        each for each in space.around(space.fixed) if comparison.old.allows(each) and comparison.new.allows(each)
    )
    try:
        return all(same_everywhere(comparison.old.get(each), comparison.new.get(each), most) for each in allowed)
    except RulesError:
        return False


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
