"""Learned weights: how they are read, learned and stored."""

import io
import json
import random
import zipfile
from array import array
from functools import partial

import attrs
import pytest

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.choice import EngineChoice
from _rulespec.engines.digest import digest_of
from _rulespec.engines.native.simulator import NativeSimulator
from _rulespec.engines.plain.simulator import PlainSimulator
from _rulespec.engines.simulator import rough_fractions, small_numbers
from _rulespec.players.kernels.learners import FIRST_START, STARTS, DepthLearner, PolicyLearner
from _rulespec.players.kernels.playouts import Playouts
from _rulespec.players.kernels.urges import Urges
from _rulespec.players.learning import store
from _rulespec.players.learning.patterns import CELLS_OF_A_WALK, WALKS, Layout
from _rulespec.players.learning.survey import survey
from _rulespec.players.learning.weights import ALPHA_BETA, GUIDED, JUDGING, MIXED, ONE, TABLE_SIZE
from _rulespec.players.picking import searcher_for
from tests.games.library import SWEPT, load
from tests.strategies import random_play
from tests.tiny import tiny

# Whoever is to move loses if the heap is a multiple of 4.
NIM = """game "Nim"
players one, two
option size = 41 in 1..99
var heap = size
move take:
    choose k in 1..3
    require k <= heap
    set heap = heap - k
end empty when heap == 0: me wins
"""


def blank(game, search):
    rules = rules_of(game)
    simulator = NativeSimulator(rules.program)
    layout = Layout(rules, simulator.sites, survey(simulator, rules), None)
    return simulator, layout.weights(search, 1.0, small_numbers(TABLE_SIZE))


def learned(game, search, games, looks_ahead=False):
    simulator, weights = blank(game, search)
    kind = DepthLearner if search == ALPHA_BETA else partial(PolicyLearner, looks_ahead=looks_ahead)
    learner = kind(simulator, weights, rough_fractions(TABLE_SIZE))
    for start in range(STARTS):
        simulator.begin(position_of(game.start(start)).data, start)
        simulator.copy(FIRST_START + start, 0)
    assert simulator.run(learner.practise, games) == learner.games == games
    return weights


def with_noise(weights):
    return attrs.evolve(weights, table=memoryview(array("i", random.Random(0).sample(range(-ONE, ONE), 4099)) * 1024))


def judged(kernel, state):
    """Gives a state's worth and its steps' urges, as the kernel has them after whatever it saw before."""
    game, position = kernel.game, position_of(state)
    game.begin(position.data, 0)
    count = game.list_steps(0, 0)
    game.run(kernel.weigh, 0, position.asked, count)
    game.run(kernel.look, 0, position.asked)
    return kernel.sums[position.asked], sorted(kernel.urges[:count])


@pytest.mark.parametrize(("name", "options"), [("go", {"size": 5}), ("pocket_cats", {}), ("hex", {})])
def test_following_changes_gives_what_a_fresh_look_does_on_the_other_engine(name, options):
    game = load(name, **options)
    simulator, weights = blank(game, GUIDED)
    weights, states = with_noise(weights), [state for state in random_play(game, 5, 40) if not state.over]
    assert weights.has_groups == (name == "go")
    following, found = Urges(simulator, weights), set()
    simulator.begin(position_of(states[0]).data, 0)
    simulator.run(following.attend, 0)
    for number, state in enumerate([*states, *random.Random(0).sample(states, 4)]):
        seen = judged(following, state)
        if number % 9 == 0 or number >= len(states):
            fresh = Urges(PlainSimulator(simulator.program), weights)
            fresh.game.begin(position_of(state).data, 0)
            fresh.attend(0)
            assert seen == judged(fresh, state)
            found.add(seen[0])
    assert len(found) > 2


def test_mirror_images_share_their_weights_and_the_seats_all_but_those_of_the_walks():
    red, yellow = blank(load("connect_four"), ALPHA_BETA)[1].patterns
    own = {pattern[0] for pattern in red} - {pattern[0] for pattern in yellow}
    assert {len(pattern[1:]) for pattern in red if pattern[0] in own} == {CELLS_OF_A_WALK}
    assert len(own) == WALKS // 2
    of_cell = {pattern[1]: pattern[0] for pattern in red if len(pattern) == 2}
    assert of_cell[0] == of_cell[6] != of_cell[1]


@pytest.mark.parametrize("search", [ALPHA_BETA, MIXED, GUIDED, JUDGING])
def test_it_learns_to_leave_a_multiple_of_four(search):
    game = rulespec.loads(NIM)
    store.write(learned(game, search, 20_000), rules_of(game), 1)

    def right_steps(trained):
        computer, states = rulespec.Computer(effort=100, trained=trained), [game.start()]
        while states[-1].variables["heap"] > 20:
            states.append(states[-1].play("1"))
        winning = [state for state in states if state.variables["heap"] % 4]
        return [state.play(computer(state.view(state.player))).variables["heap"] % 4 == 0 for state in winning]

    assert sum(right_steps(True)) >= 14
    assert sum(right_steps(False)) <= 11


POWERS = """
    enum Power = narrow, wide
    var power = nothing in Power
    play:
        choose picked in Power
        set power = picked
        roll lucky in board
        choose c in board if power == wide else {a1, a2}
        set n = 1 if c == lucky else -1
    score = n if me == red else 0
"""


@pytest.mark.parametrize(("looks_ahead", "least", "most"), [(True, 0.8, 1), (False, 0, 0.3)])
def test_looking_ahead_shows_what_a_wide_choice_is_worth(looks_ahead, least, most):
    game = tiny(POWERS)
    kernel = Playouts(NativeSimulator(rules_of(game).program), learned(game, MIXED, 300, looks_ahead))
    kernel.game.begin(position_of(game.start().play("wide")).data, 0)
    kernel.game.run(kernel.attend, 0)
    kernel.game.run(kernel.reward, 0)
    assert least < kernel.rewards[0] < most


@pytest.mark.slow
@pytest.mark.parametrize("name", SWEPT)
def test_every_game_can_be_learned_stored_and_played(name):
    game = load(name)
    store.write(learned(game, GUIDED, 2, looks_ahead=True), rules_of(game), 1)
    searcher = searcher_for(rules_of(game), EngineChoice("native"))
    state = game.start(1)
    assert searcher.weights.search == GUIDED
    assert rulespec.Computer(effort=50)(state.view(state.player)) in state.moves()


def archive(game, about=None, layout=None, table=None):
    """Writes weights of format 1, as the manual describes it, by which a stone on c3 is all that counts."""
    weights = array("i", bytes(4 * TABLE_SIZE))
    weights[1001], weights[1002] = 2 * ONE, -2 * ONE
    about = {"format": 1, "game": game.name, "rules": [digest_of(rules_of(game).program), ""], "seconds": 7} | (
        about or {}
    )
    plain = {"search": "alpha-beta", "swing": 1.0, "radix": 3, "patterns": [[[1000, 24]], [[1000, 24]]], "rings": []}
    layout = plain | {"joins": [], "has_groups": False, "middle": 0.0, "spread": 1.0} | (layout or {})
    (path := store.path_for(rules_of(game))).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("about.json", json.dumps(about))
        file.writestr("layout.json", json.dumps(layout))
        file.writestr("table.int32", weights.tobytes() if table is None else table)
    return path


@pytest.mark.parametrize("engine", ["core", "native"])
def test_weights_of_format_one_steer_the_top_level_and_no_other(engine):
    archive(game := load("hex"))
    view = game.start().view("black")
    [(move, chance)] = rulespec.Computer(effort=200, engine=engine).advice(view, 1)
    assert (str(move), round(chance, 2)) == ("c3", 0.87)
    for other in (rulespec.Computer(9, effort=200), rulespec.Computer(effort=200, trained=False)):
        assert str(other(view)) != "c3"


@pytest.mark.parametrize(
    "damage",
    [
        {"table": b"short"},
        {"table": b"four"},
        {"about": {"seconds": "long"}},
        {"about": {"format": None}},
        {"layout": {"search": "magic"}},
        {"layout": {"swing": 0}},
        {"layout": {"radix": float("nan")}},
        {"layout": {"patterns": [[[1000, 9999]], []]}},
        {"layout": {"patterns": [[[-1, 24]], []]}},
        {"layout": {"patterns": [[[]], []]}},
        {"layout": {"patterns": []}},
        {"layout": {"search": GUIDED}},
        {"layout": {"joins": 3}},
    ],
    ids=str,
)
def test_damaged_weights_are_named_and_done_without(damage):
    path = archive(game := load("hex"), **damage)
    assert store.remark(rules_of(game)) == f"the weights in {path} are damaged; the computer plays untrained"
    assert store.trained(rules_of(game)) is None


def test_a_file_that_is_cut_short_is_damaged():
    path = archive(game := load("hex"))
    path.write_bytes(path.read_bytes()[:5000])
    assert "are damaged" in store.remark(rules_of(game))


def test_a_later_format_is_refused_and_left_as_it_is(run):
    before = (path := archive(load("hex"), {"format": 2})).read_bytes()
    for flags in ((), ("--afresh",)):
        status, _, err = run("train", "hex", "--time", 1, *flags)
        assert (status, "format 2, which needs a later release" in err, path.read_bytes() == before) == (1, True, True)


def test_weights_fit_their_own_rules_whatever_the_comments_and_no_others():
    archive(load("hex"))
    commented, changed = (f'game "Mine" extends "hex"\n{line}' for line in ("# So.", "end soon when turns == 9: draw"))
    assert store.find(rules_of(rulespec.loads(commented))).fits
    for game in (rulespec.loads(changed), load("hex", size=5)):
        assert not store.find(rules_of(game)).fits
        assert store.trained(rules_of(game)) is None
        assert "other rules or options" in store.remark(rules_of(game))
    assert store.find(rules_of(load("pig"))) is None


def test_weights_outlast_a_release_that_lowers_the_rules_differently(monkeypatch):
    store.write(blank(game := load("hex"), ALPHA_BETA)[1], rules_of(game), 1)
    monkeypatch.setattr(store, "digest_of", lambda _: "another")
    assert store.trained(rules_of(game)).search == ALPHA_BETA


@pytest.mark.parametrize(
    "command",
    [
        ("simulate", "hex", "--players", "ai,random", "--games", 1, "--effort", 20, "--jobs", 1),
        ("balance", "hex", "--games", 1, "--effort", 20, "--jobs", 1),
        ("play", "hex", "--plain"),
    ],
    ids=lambda command: command[0],
)
def test_commands_say_that_they_use_weights(run, monkeypatch, command):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    path = archive(load("hex"))
    said = f"uses the weights from 7 s of training, in {path}"
    assert said in "".join(run(*command)[1:])
    assert "weights" not in "".join(run(*command, "--untrained")[1:])


def test_balance_with_weights_plays_many_different_games_and_says_that_it_was_trained(run):
    game = load("connect_four")
    store.write(learned(game, ALPHA_BETA, 2000), rules_of(game), 1)
    report = run("balance", "connect_four", "--games", 40, "--effort", 30, "--jobs", 1, "--json").json
    assert report["trained"]
    assert not [finding for finding in report["runs"][0]["findings"] if "were different" in finding]
