"""The computer opponent."""

import itertools

import pytest

import rulespec
from _rulespec.api.game import position_of, rules_of
from _rulespec.engines.choice import EngineChoice
from _rulespec.model.observation import Observation
from _rulespec.players.appraisal import Budget
from _rulespec.players.kernels import tree
from _rulespec.players.learning.weights import ALPHA_BETA, MOBILE, TREE
from _rulespec.players.picking import searcher_for
from tests.games.library import SWEPT
from tests.strategies import library_game, random_play
from tests.tiny import after, one_move

SEEDS = range(2)


@pytest.fixture(params=["core", "native"])
def choice(request):
    def choose(state, seed, effort=3000):
        return str(rulespec.Computer(effort=effort, seed=seed, engine=request.param)(state.view(state.player)))

    return choose


def played(name, steps):
    state = library_game(name).start()
    for step in steps.split():
        state = state.play(step)
    return state


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("name", "steps", "best"),
    [
        ("tic_tac_toe", "a1 a2 b1 b2", "c1"),
        pytest.param("chess", "f2f3 e7e5 g2g4", "d8h4", marks=pytest.mark.slow),
        ("gomoku", "a1 a3 b1 b3 c1 c3 d1 h8", "e1"),
    ],
)
def test_it_takes_a_win_in_one(choice, name, steps, best, seed):
    assert choice(played(name, steps), seed) == best


@pytest.mark.parametrize("seed", SEEDS)
def test_it_blocks_a_win_in_one(choice, seed):
    assert choice(played("tic_tac_toe", "a1 b2 b1"), seed) == "c1"


@pytest.mark.parametrize("seed", SEEDS)
def test_it_plans_across_the_steps_of_a_turn(choice, seed):
    rules = one_move("choose x in 1..5\nset n = x\nchoose y in 1..5\nset n = n * 10 + y")
    assert choice(after(rules + "end won when n == 42: me wins\nend lost when n > 0: me loses"), seed) == "4"


GUESS = """
    setup:
        for k in 1..3: place stone(value = k) in board
        hide board
        shuffle board
        {}
    move guess:
        choose c in stone
        set n = c.value
    end right when n == 3: me wins
    end wrong when n > 0: me loses
"""


def test_it_cannot_see_a_face_down_piece(choice):
    states = [after(GUESS.format(""), seed=seed) for seed in range(8)]
    assert len({state.text() for state in states}) > 2
    assert len({choice(state, 1) for state in states}) == 1


def test_it_remembers_what_it_was_shown(choice):
    for state in (after(GUESS.format("show board to red"), seed=seed) for seed in range(5)):
        assert state.play(choice(state, 1)).winner == "red"


def test_it_cannot_foresee_a_roll(choice):
    rules = one_move("choose k in 1..6\nroll die in 1..6\nset n = 1 if k == die else 2")
    rules += "end right when n == 1: me wins\nend wrong when n == 2: me loses"
    assert len({choice(after(rules, seed=seed), 1) for seed in range(8)}) == 1


def test_it_takes_the_better_odds(choice):
    rules = one_move("choose k in 1..3\nroll die in 1..4\nset n = 1 if die <= k else 2")
    assert choice(after(rules + "end right when n == 1: me wins\nend wrong when n == 2: me loses"), 0) == "3"


@pytest.mark.parametrize("seed", range(3))
def test_it_sees_a_small_gain_under_much_luck_since_every_step_gets_the_same(choice, seed):
    rules = one_move("choose k in 1..6\nroll luck in 1..100\nset n = luck + (2 if k == 4 else 0)")
    assert choice(after(rules + "end high when n > 51: me wins\nend low when n > 0: me loses"), seed) == "4"


GAMBLE = """
    move go:
        choose k in 1..2
        roll die in 1..10
        set n = {} if k == 1 else 30 if die <= {} else -30
    score = n if me == red else 0
    end scored when n != 0
"""


@pytest.mark.parametrize(("sure", "tenths", "best"), [(1, 8, "1"), (-1, 2, "2")])
def test_the_margin_counts_for_less_than_the_win(choice, sure, tenths, best):
    assert choice(after(GAMBLE.format(sure, tenths)), 0) == best


@pytest.mark.parametrize("effort", [20, 60, 200])
def test_it_takes_a_sure_win_over_a_wide_one_however_little_it_thinks(choice, effort):
    state = after(GAMBLE.format(1, 4))
    assert {choice(state, seed, effort) for seed in range(20)} == {"1"}


def test_of_two_sure_wins_it_takes_the_wider_and_says_that_both_are_sure():
    advice = rulespec.Computer(effort=3000).advice(after(GAMBLE.format(1, 10)).view("red"))
    assert [(str(move), chance) for move, chance in advice] == [("2", 1), ("1", 1)]


def test_an_error_that_it_only_imagines_does_not_stop_it(choice):
    rules = one_move("choose k in 0..1\nset n = 1 / k") + "end won when n == 1: me wins"
    assert choice(after(rules), 0) == "1"


@pytest.mark.parametrize("name", SWEPT)
def test_its_choice_is_the_same_in_every_state_that_gives_the_same_view(name):
    state = next(state for state in reversed(random_play(library_game(name), 1, 7)) if not state.over)
    view, computer = state.view(state.player), rulespec.Computer(effort=3000, seed=5)
    others = [view.sample(seed).view(state.player) for seed in range(3)]
    assert {computer(each) for each in [view, *others]} == {computer(view)} <= set(state.moves())
    assert all(computer.advice(other) == computer.advice(view) for other in others)


@pytest.mark.parametrize(
    ("name", "search"),
    [
        ("expansao", ALPHA_BETA),
        ("connect_four", TREE),
        ("othello", TREE),
        pytest.param("go", TREE, marks=pytest.mark.slow),
        pytest.param("breakthrough", MOBILE, marks=pytest.mark.slow),
        ("pig", TREE),
        ("pocket_cats", TREE),
    ],
)
def test_the_search_is_the_one_that_beats_the_others(name, search):
    assert searcher_for(rules_of(library_game(name)), EngineChoice("native")).weights.search == search


@pytest.mark.parametrize(
    ("change", "counts_pieces"),
    [("", True), ("hint = 0", False), ("replace end blocked when not can_move(opponent): me loses", False)],
)
def test_with_no_hint_it_counts_pieces_if_that_wins(change, counts_pieces):
    game = rulespec.loads(f'game "G" extends "draughts"\n{change}')
    assert searcher_for(rules_of(game), EngineChoice("native")).weights.goes_by_depth == counts_pieces


def test_it_plays_for_any_of_eight_players(choice):
    rules = 'game "G"\nplayers a, b, c, d, e, f, g, h\nvar n = 0\nmove add:\n choose k in 1..3\n set n = n + k\n'
    state = rulespec.loads(rules + "end reached when n >= 10: me wins").start()
    for _ in range(7):
        state = state.play("1")
    assert (state.player, choice(state, 0)) == ("h", "3")


def test_advice_is_best_first_and_knows_a_forced_result():
    state = played("tic_tac_toe", "a1 b2 b1")
    advice = rulespec.Computer(effort=50_000).advice(state.view("nought"), 2)
    assert (str(advice[0][0]), advice[0][1]) == ("c1", 0.5)
    assert [chance for _, chance in advice[1:]] == [0]


def test_a_search_with_no_limit_ends_when_it_is_told_to():
    game, looks = library_game("expansao"), iter(range(5))
    searcher = searcher_for(rules_of(game), EngineChoice("native"))
    analysis = searcher.analyse(
        Observation.of(position_of(game.start())), Budget(), stop=lambda: next(looks, None) is None
    )
    assert analysis.steps[0].step in position_of(game.start()).legal_steps()


def test_a_full_tree_stops_growing_and_still_answers(monkeypatch):
    monkeypatch.setattr(tree, "MOST_NODES", 8)
    state = played("connect_four", "a1 b1 a2 b2 a3")
    searcher = searcher_for(rules_of(state.game), EngineChoice("core"))
    assert str(searcher.analyse(Observation.of(position_of(state)), Budget(effort=5000)).steps[0].step) == "a4"
    assert searcher.kernel.nodes == 7


@pytest.mark.parametrize(("stronger", "weaker"), [("medium", "easy"), ("easy", "random")])
def test_the_levels_are_in_order(stronger, weaker):
    report = rulespec.simulate(library_game("expansao"), [stronger, weaker], 20, alternate=True, max_turns=300)
    assert report["seats"][0]["interval"][0] > 0.5


def test_a_beginner_who_only_takes_the_most_beats_easy():
    def greedy(view):
        return max(view.moves(), key=lambda move: view.sample().play(move).scores[view.viewer])

    report = rulespec.simulate(library_game("expansao"), [greedy, "easy"], 20, alternate=True, max_turns=300)
    assert report["seats"][0]["seat"] == "greedy"
    assert report["seats"][0]["points"] > 0.7


@pytest.mark.parametrize("settings", [{"level": "best"}, {"seconds": 0}, {"effort": 1.5}, {"engine": "fast"}])
def test_a_computer_refuses_senseless_settings(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        rulespec.Computer(**settings)


def test_a_computer_refuses_a_whole_state():
    with pytest.raises(TypeError, match="takes a view"):
        rulespec.Computer()(library_game("pocket_cats").start())


def analysed(state, budget, searcher=None, looks=None):
    searcher = searcher or searcher_for(rules_of(state.game), EngineChoice("native"))
    return searcher.analyse(Observation.of(position_of(state)), budget, stop=looks)


@pytest.mark.parametrize(("row", "is_gain"), [("1b4", False), ("4b1", True)])
def test_it_searches_on_until_no_piece_can_be_taken_back(row, is_gain):
    state = rulespec.load("breakthrough", {"size": 6}).position(f"6/{row}/b5/1w4/6/5w white")
    searcher = searcher_for(rules_of(state.game), EngineChoice("core"))
    steps = searcher.analyse(Observation.of(position_of(state)), Budget(depth=1), best=9).steps
    chances = {each.step.text: each.chance for each in steps}
    assert (chances["b3a4"] > chances["b3b4"]) == is_gain
    assert chances["f1f2"] < chances["b3b4"]


def test_a_search_by_the_clock_goes_on_with_its_tree_and_one_by_effort_does_not():
    start = library_game("connect_four").start()
    searcher = searcher_for(rules_of(start.game), EngineChoice("native"))
    first = analysed(start, Budget(effort=50_000), searcher)
    following, kernel = start.play(first.steps[0].step.text), searcher.kernel
    analysed(following, Budget(), searcher, lambda: True)
    assert kernel.node_visits[kernel.root] > 100
    analysed(following, Budget(effort=1), searcher)
    assert kernel.node_visits[kernel.root] <= 1


def test_alpha_beta_keeps_its_table_likewise():
    start = library_game("expansao").start()
    searcher = searcher_for(rules_of(start.game), EngineChoice("native"))
    first, again = (analysed(start, Budget(depth=5), searcher).effort for _ in range(2))
    assert searcher.simulator.run(searcher.kernel.search, 10**9, 5, 1, True) == 1
    assert searcher.kernel.effort < first / 4 and again == first


@pytest.mark.parametrize(("name", "steps", "best"), [("connect_four", "d1 a1 d2 a2 d3", "d4"), ("expansao", "", None)])
def test_a_second_core_adds_its_work(name, steps, best):
    state, budget, looks = played(name, steps), Budget(cores=2), itertools.count()
    searcher = searcher_for(rules_of(state.game), EngineChoice("native"), budget)
    [helper] = vars(vars(searcher)["_search"])["_helpers"]
    analysis = analysed(state, budget, searcher, lambda: next(looks) > 50)
    assert analysis.effort > helper.kernel.effort > 0
    assert analysis.steps[0].step.text == best or best is None


def test_hearsay_finds_the_key_step_among_many_in_few_playouts():
    rules = 'game "G" extends "hex"\ndrop end connected\nend full when none(empty)\n'
    rules += "score = count(mine & {c3})\nhint = 0"
    view = rulespec.loads(rules).start().view("black")
    assert [str(rulespec.Computer(effort=8000, seed=seed)(view)) for seed in range(3)] == ["c3"] * 3


@pytest.mark.parametrize("level", [1, "2", "easy", 9])
def test_every_level_takes_a_win_in_one(level):
    view = played("tic_tac_toe", "a1 a2 b1 b2").view("cross")
    assert {str(rulespec.Computer(level, seed=seed)(view)) for seed in range(10)} == {"c1"}


def test_a_lower_level_overlooks_a_threat_more_often():
    view = played("connect_four", "d1 a1 d2 g1 d3").view("yellow")
    blocks = [sum(str(rulespec.Computer(level, seed=seed)(view)) == "d4" for seed in range(25)) for level in (1, 4, 9)]
    assert blocks[0] < blocks[1] < blocks[2] == 25
