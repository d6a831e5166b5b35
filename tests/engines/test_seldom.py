"""`seldom` steers the computer's random games, and nothing else."""

import pytest

from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.native.simulator import NativeSimulator
from _rulespec.engines.plain.simulator import PlainSimulator
from tests.tiny import listed, tiny

RULES = """
move go:
    choose k in 0..{most}
    seldom k == 0
    set n = n + k
end done when turns == 200
"""


@pytest.mark.parametrize("simulator_type", [PlainSimulator, NativeSimulator])
@pytest.mark.parametrize(("most", "totals"), [(1, range(197, 201)), (0, range(1))])
def test_a_playout_avoids_such_a_step_unless_there_is_no_other(simulator_type, most, totals):
    game = tiny(RULES.format(most=most))
    rules, simulator = rules_of(game), simulator_type(rules_of(game).program)
    simulator.begin(position_of(game.start()).data, 1)
    assert simulator.play_out(0, 500) == 200
    assert simulator.data(0)[rules.components.variables["n"].slot] in totals
    assert simulator.data(0)[rules.components.playout] == 0


def test_it_changes_no_rule():
    start = tiny(RULES.format(most=1)).start()
    assert listed(start) == "0 1"
    assert start.play("0").play("1") == start.play("1").play("0")
