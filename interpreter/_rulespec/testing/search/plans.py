"""Hypothesis decides what to try: which options, and which policies.

It draws plans and not single steps. A plan means the same whatever came before it, so `target` can climb on it, and
one example pays for thousands of steps. Every number drawn is below 100: Hypothesis mixes in larger constants from
whichever modules are imported, and the same seed would then give different games in different programs.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs
import hypothesis
from hypothesis import configuration
from hypothesis import strategies as st

from _rulespec.folders import state_folder
from _rulespec.model import Options
from _rulespec.testing.search.options import OptionSpace
from _rulespec.testing.search.policies import MAKERS, Maker
from rulespec.program.game import OptionValue

PLANS_IN_A_ROUND = 60
BASE = 100


@attrs.frozen
class Plan:
    """What to play. The policies go round the seats. `salt` lets Hypothesis come back to a plan that it has tried."""

    options: Options
    policies: Sequence[Maker]
    salt: int = 0


def _any_of(values: Sequence[OptionValue]) -> st.SearchStrategy[OptionValue]:
    if len(values) <= BASE:
        return st.sampled_from(values)
    length = (len(str(len(values))) + 1) // 2
    digits = st.tuples(*[st.integers(0, BASE - 1)] * length)
    return digits.map(lambda drawn: values[sum(digit * BASE**n for n, digit in enumerate(drawn)) % len(values)])


def plans(space: OptionSpace) -> st.SearchStrategy[Plan]:
    anything = {name: _any_of(values) for name, values in space.values.items()}
    edges = {
        name: st.sampled_from([space.defaults[name], *values[:3], values[-1]]) for name, values in space.values.items()
    }
    options: st.SearchStrategy[Options] = st.one_of(
        st.just({}), st.fixed_dictionaries(edges), st.fixed_dictionaries(anything)
    )
    policies = st.lists(st.sampled_from(MAKERS), min_size=1, max_size=2)
    return st.builds(Plan, options.map(space.choice), policies, st.integers(0, BASE - 1))


def run_round(space: OptionSpace, seed: int, carry_out: Callable[[Plan], Mapping[str, int]]) -> None:
    """Draws plans and has them carried out, trying to raise the measures that `carry_out` returns."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=PLANS_IN_A_ROUND,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        backend="hypothesis",
    )
    @hypothesis.given(plans(space))
    def explore(plan: Plan) -> None:
        for label, measure in carry_out(plan).items():
            hypothesis.target(measure, label=label)

    with _caches_in_the_state_folder():
        explore()


@contextlib.contextmanager
def _caches_in_the_state_folder() -> Iterator[None]:
    """Keeps Hypothesis from leaving a `.hypothesis` folder wherever the command is run."""
    usual = configuration.storage_directory(intent_to_write=False)
    configuration.set_hypothesis_home_dir(state_folder() / "hypothesis")
    try:
        yield
    finally:
        # Older releases give a path, and newer ones an object that holds it.
        configuration.set_hypothesis_home_dir(getattr(usual, "path", None) or str(usual))
