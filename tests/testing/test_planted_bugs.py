import re

import pytest

import rulespec
from tests.testing import planted

pytestmark = pytest.mark.usefixtures("less_effort")
# That one shows in about one slow game in a hundred, so it takes the full effort. The benchmark runs it.
COMMON = [bug for bug in planted.BUGS if bug.path.stem != "cat_clash"]


@pytest.mark.slow
@pytest.mark.parametrize("bug", COMMON, ids=lambda bug: bug.path.stem)
def test_a_planted_bug_is_named_with_a_short_game(cli, bug):
    run = cli("test", bug.path, "--json")
    assert (run.status, run.json["ok"]) == (1, False)
    (failure,) = run.json["failures"]
    assert failure["kind"] == bug.kind
    assert bug.line in (None, failure["line"])
    if bug.kind != "example":
        assert failure["name"] == bug.name
        assert bug.shortest <= len(failure["steps"]) <= bug.longest_allowed
    if bug.kind in ("error", "stuck"):
        with pytest.raises(rulespec.RulesError) as raised:
            state = rulespec.load(bug.path, failure["options"]).start(failure["seed"])
            for step in failure["steps"]:
                state = state.play(step)
            state.moves()
        assert raised.value.diagnostics[0].message == failure["message"]


@pytest.mark.parametrize("row", planted.rows_in(planted.HARD_BUGS), ids=lambda row: row["file"])
def test_a_hard_bug_shows_at_the_end_of_its_witness(row):
    options = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", row["options"])}
    state, broken = rulespec.load(planted.HARD_BUGS / row["file"], options).start(int(row["seed"])), []
    for step in row["witness"].split():
        broken.append(list(state.broken_invariants(step)))
        state = state.play(step)
    assert broken == [[]] * (int(row["shortest_known"]) - 1) + [[row["invariant"]]]
