"""Measures a file's own tests: how many small changes to the rules do they notice?

A change counts only if some real game goes differently under it. That is so for the caught ones too: an example that
notices a change on a made-up position does not raise the score.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import attrs

from _rulespec.model import Position, Rules
from _rulespec.model.state_diff import StateDiff
from _rulespec.testing.examples import FailedExample, failed_examples, run_examples
from _rulespec.testing.mutate.mutants import Mutant, Workbench
from _rulespec.testing.oracle import Oracle
from _rulespec.testing.reports import paragraphs, place, steps_taken
from _rulespec.testing.search.effort import SECOND, Allowance
from _rulespec.testing.search.fuzzer import LONG_GAME_EFFORT, Fuzzer
from _rulespec.testing.search.options import Editions
from _rulespec.testing.search.policies import Policies
from _rulespec.testing.search.tree import Case, TreeNode
from rulespec.diagnostics import counted, listed, shortened
from rulespec.errors import RulesError
from rulespec.variants import Spec

CATCHING_EFFORT = SECOND
LIKELY_EXAMPLES = 4
BREAKS_DOWN = "breaks down"
CATCHERS = {"example": "an example", "invariant": "an invariant", "law": "a law"}
MISSED, NO_CHANGE, INVALID = "missed", "no change", "invalid"


class Parting(NamedTuple):
    """Where a mutant first goes its own way, in the game that ends at `last`. It may offer a `new_step` there."""

    node: TreeNode
    effect: str
    last: TreeNode
    new_step: str = ""


@attrs.frozen
class Trial:
    """A mutant's fate: a key of CATCHERS, or one of the three words above. A missed one has a `witness`."""

    mutant: Mutant
    verdict: str
    witness: Parting | None = None


class Mutation:
    """Plays the real rules once, and each mutant through the same games."""

    def __init__(self, rules: Rules, games: int | None = None, seed: int = 0) -> None:
        self.rules, self.seed = rules, seed
        self._workbench = Workbench(rules.spec, rules.components.looks.helpers)
        self._examples = list(rules.spec.examples)
        self.mutants = self._workbench.mutants
        oracle, ends = Oracle(rules), list[TreeNode]()
        fuzzer = Fuzzer(oracle, seed, ends.append)
        results = list(run_examples(oracle.editions))
        self._cases = [result for result in results if isinstance(result, Case) and result.steps]
        ends += filter(None, map(fuzzer.try_case, self._cases))
        fuzzer.run(games)
        self.rules_pass = not fuzzer.found and all(isinstance(result, Case) for result in results)
        # The default options first, since each other choice must be compiled for each mutant.
        ends.sort(key=lambda last: oracle.space.complexity(last.start.options))
        self._games = [last.path() for last in ends]

    def trials(self) -> Iterator[Trial]:
        return map(self._trial, self.mutants)

    def _trial(self, mutant: Mutant) -> Trial:
        try:
            spec = self._workbench.spec_with(mutant)
            oracle = Oracle(self._compiled(spec))
        except RulesError:
            return Trial(mutant, INVALID)
        partings = self._partings(oracle.editions)
        first = next(partings, None)
        if first is None:
            return Trial(mutant, NO_CHANGE)
        if self._fails_an_example(oracle.editions):
            return Trial(mutant, "example")
        fuzzer = Fuzzer(oracle, self.seed)
        for case in self._cases:
            fuzzer.try_case(case)
        allowance, witness = Allowance(oracle.meter, CATCHING_EFFORT), first
        # From each parting the mutant plays on at random, and also keeps to the real game for as long as it can.
        for parting in itertools.cycle(itertools.chain([first], partings)):
            if fuzzer.found or not allowance:
                break
            witness = min(witness, parting, key=lambda each: each.node.depth)
            oracle.meter.spent += 100
            case = parting.node.case()
            for opening in (attrs.evolve(case, steps=(*case.steps, parting.new_step)), parting.last.case()):
                fuzzer.play(case.options, [Policies.uniform], LONG_GAME_EFFORT, opening)
        if not fuzzer.found:
            return Trial(mutant, MISSED, witness)
        return Trial(mutant, "invariant" if any(f.kind == "invariant" for f, _ in fuzzer.found.values()) else "law")

    def _compiled(self, spec: Spec) -> Rules:
        """Compiles a mutant with only the examples that caught the last few, since all would take most of the time."""
        try:
            return Rules(spec.with_examples(self._examples[:LIKELY_EXAMPLES]), self.rules.chosen)
        except RulesError:
            return Rules(spec, self.rules.chosen)

    def _fails_an_example(self, editions: Editions) -> bool:
        spec = editions.rules.spec
        failed = next((result for result in run_examples(editions) if isinstance(result, FailedExample)), None)
        others = [example for example in self._examples if example not in spec.examples]
        try:
            if others and not failed:
                failed = next(failed_examples(Rules(spec.with_examples(others), {})), None)
        except RulesError:
            return True
        if failed:
            self._examples.sort(key=lambda example: example.span != failed.example.span)
        return failed is not None

    def _partings(self, editions: Editions) -> Iterator[Parting]:
        diffs: dict[Rules, StateDiff] = {}
        for number, path in enumerate(list(self._games)):
            old, options = path[0].rules, path[0].start.options
            if not editions.allows(options):
                continue
            try:
                if old not in diffs:
                    diffs[old] = StateDiff(old, editions.get(options))
                parting = _parting(path, editions.get(options), diffs[old])
            except RulesError:
                parting = Parting(path[0], BREAKS_DOWN, path[-1])
            if parting:
                # The next mutant is on the same line or near it, and this game is likely to show that one too.
                if len(diffs) > 1 or number > 1:
                    self._games.insert(1, self._games.pop(self._games.index(path)))
                yield parting


def _parting(path: list[TreeNode], mutant: Rules, diff: StateDiff) -> Parting | None:
    here = path[0]
    try:
        position = Position.set_up(mutant, here.start.seed)
        for onward in [*path[1:], None]:
            if difference := diff.difference(here.position, position):
                return Parting(here, f"gives {difference},", path[-1])
            steps, real = position.offered(), here.steps()
            if steps.keys() != real.keys():
                step = next(step for step in (*real, *steps) if (step in real) != (step in steps))
                return Parting(here, f"{'forbids' if step in real else 'allows'} `{step}`", path[-1], step)
            if onward:
                here = onward
                position = position.successor(steps[onward.step].candidate)
    except RulesError:
        return Parting(here, BREAKS_DOWN, path[-1])
    return None


def mutation_text(rules: Rules, trials: Iterable[Trial]) -> str:
    blocks, verdicts = [], Counter[str]()
    for trial in trials:
        verdicts[trial.verdict] += 1
        if trial.witness:
            old, new = trial.mutant.lines()
            effect = shortened(" ".join(steps_taken(trial.witness.node, f"It {trial.witness.effect}")), 200)
            change = [f"- {old}", f"+ {new}"] if new else [f"- {old}"]
            blocks.append([place(trial.mutant.span), *change, " ".join(effect.split())])
    caught = sum(verdicts[catcher] for catcher in CATCHERS)
    total = caught + verdicts[MISSED]
    share = f" ({100 * caught // total}%)" if total else ""
    lines = [f"{rules.title}: the tests catch {caught} of {counted(total, 'change')} to play{share}."]
    if caught:
        catches = (f"{verdicts[key]} by {name}" for key, name in CATCHERS.items() if verdicts[key])
        lines.append(f"Caught: {listed(catches)}.")
    others = f"{verdicts[NO_CHANGE]} that changed no game tried, and {verdicts[INVALID]} that did not load"
    lines.append(f"Not counted: {others}.")
    heading = ["No example, invariant or law notices these changes:"] if blocks else []
    return paragraphs([heading, *blocks, lines])


def mutation_json(trials: list[Trial]) -> dict[str, Any]:
    missed = []
    for trial in trials:
        if trial.witness:
            span, (old, new), case = trial.mutant.span, trial.mutant.lines(), trial.witness.node.case()
            game = case.fields() | {"options": trial.witness.node.rules.options}
            missed.append({"file": span.source.name, "line": span.line, "old": old, "new": new, **game})
    caught = sum(trial.verdict in CATCHERS for trial in trials)
    return {"caught": caught, "missed": missed, "not_counted": len(trials) - caught - len(missed)}
