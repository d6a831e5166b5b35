"""Weights that a release stored judge positions and steps in every later one as they did then.

A release's `weights/` has files that its learners made in a few games. Its `weights.json` has what `judgements` gave.
"""

from _rulespec.api.game import rules_of
from _rulespec.engines.native.simulator import NativeSimulator
from _rulespec.players.kernels.urges import Urges
from _rulespec.players.learning import store
from tests.games.library import load
from tests.players.test_learning import judged
from tests.promises.frozen import each_row


def judgements(path, options, steps):
    game = load(path.stem, **options)
    rules, state, found = rules_of(game), game.start(1), []
    kernel = Urges(NativeSimulator(rules.program), store.read(store.Stored(path, 0, True), rules))
    for step in steps:
        worth, urges = judged(kernel, state := state.play(step))
        found.append([worth, sum(urges)])
    return found


@each_row("weights")
def test_stored_weights_judge_as_they_did(release, key, row):
    assert judgements(release / "weights" / key, row["options"], row["steps"]) == row["judgements"]
