"""What a change to the rules does to play."""

import contextlib
import random
from collections.abc import Iterator

import attrs

from _rulespec.analysis.estimates import Estimate, share
from _rulespec.analysis.tallies import Tally
from _rulespec.engines.choice import PLAIN, EngineChoice
from _rulespec.engines.native.playouts import Playouts
from _rulespec.engines.plain.metered import Meter
from _rulespec.model import Position, Rules
from _rulespec.testing.diff.comparison import PLAY, Comparison
from _rulespec.testing.examples import FailedExample, failed_examples, run_examples
from _rulespec.testing.search import native_fuzzer
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.fuzzer import MOST_GAMES, Fuzzer
from _rulespec.testing.search.options import Editions
from _rulespec.testing.search.shrinker import Shrunk, shrink
from _rulespec.testing.search.tree import Case
from rulespec import limits
from rulespec.errors import RulesError
from rulespec.syntax import tree

SAMPLE_EFFORT, SAMPLE_GAMES = 4 * SECOND, 2000
NATIVE_SAMPLE_GAMES = 50_000
SHRINKING_EFFORT = 4 * SECOND
LENGTH = "turns"


@attrs.frozen
class Sample:
    """Measures of random games: the share of each outcome, and the LENGTH. A shared win counts for each winner."""

    games: int
    measures: dict[str, Estimate]


@attrs.frozen
class Differences:
    old: Rules
    new: Rules
    shortest: Shrunk | None
    broken_examples: list[tuple[str, str]]
    samples: tuple[Sample, Sample] | None
    games: int
    steps: int
    stopped_by_clock: bool

    @property
    def same(self) -> bool:
        return not (self.shortest or self.broken_examples)


def compare(
    old: Rules, new: Rules, games: int | None = None, seed: int = 0, choice: EngineChoice = PLAIN
) -> Differences:
    comparison = Comparison(old, new)
    fuzzer = Fuzzer(comparison, seed)
    for editions in (comparison.old, comparison.new):
        for result in run_examples(editions):
            if isinstance(result, Case):
                fuzzer.try_case(result)
    is_native = native_fuzzer.is_worth_compiling(choice, games)
    fuzzer.run(None if is_native and (games or 0) > MOST_GAMES else games)
    # A difference in the scores alone is told only if there is no other.
    found = min(fuzzer.found.values(), key=lambda pair: pair[0].kind != PLAY, default=None)
    shortest = shrink(*found, SHRINKING_EFFORT) if found else None
    broken = list(_broken_examples(old, new))

    def sample(rules: Rules) -> Sample:
        tally = _native_tally(rules, games, seed, choice) if is_native else None
        return _measured(tally or _plain_tally(rules, games, seed))

    samples = (sample(old), sample(new)) if shortest or broken else None
    was_stopped = comparison.meter.stopped_by_clock
    return Differences(old, new, shortest, broken, samples, fuzzer.games, fuzzer.steps, was_stopped)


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


def _measured(tally: Tally) -> Sample:
    outcomes = {f"{player} wins": wins for player, wins in tally.wins.items()}
    outcomes |= {"draws": tally.draws, "unfinished": tally.unfinished}
    shares = {label: share(count, tally.games) for label, count in outcomes.items()}
    return Sample(tally.games, shares | {LENGTH: tally.length})


def _native_tally(rules: Rules, games: int | None, seed: int, choice: EngineChoice) -> Tally | None:
    """Tallies random games; or gives None if any breaks down as only the plain engine can say how far it came."""
    playouts, tally = choice.compiled(lambda: Playouts(rules.program, seed, limits.TURNS)), Tally.of(rules)
    for batch in native_fuzzer.batches(playouts, games, choice.jobs, NATIVE_SAMPLE_GAMES) if playouts else ():
        if batch.left:
            return None
        tally.add_batch(batch)
    return tally if tally.games else None


def _plain_tally(rules: Rules, games: int | None, seed: int) -> Tally:
    meter, tally = Meter(), Tally.of(rules)
    watched, allowance = Editions(rules, meter).get(rules.chosen), Allowance(meter, SAMPLE_EFFORT)
    while tally.games < (games or SAMPLE_GAMES) and (games or allowance):
        if last := _random_game(watched, random.Random(f"{seed} {tally.games}"), Allowance(meter, SAMPLE_EFFORT)):
            tally.add(last)
        else:
            tally.games, tally.unfinished = tally.games + 1, tally.unfinished + 1
    return tally


def _random_game(rules: Rules, chance: random.Random, allowance: Allowance) -> Position | None:
    """Plays at random, and gives the last good position. A game that breaks down is unfinished."""
    position = None
    with contextlib.suppress(RulesError):
        position = Position.set_up(rules, chance.getrandbits(32))
        while not position.over and position.turns < limits.TURNS and allowance and (ways := position.candidates()):
            position = position.successor(chance.choice(ways))
    return position
