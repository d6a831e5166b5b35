"""Game, State, Move, View and Piece, as a user of the package meets them."""

import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import rulespec
from tests.strategies import library_game, random_play
from tests.tiny import after, one_move, tiny


@pytest.fixture(scope="module")
def game():
    return rulespec.load("expansao", options={"size": 5})


def test_a_game_describes_itself(game):
    assert (game.name, game.title, game.players) == ("expansao", "Expansão", ("red", "blue"))
    assert game.options == {"size": 5}


def test_games_are_equal_when_their_rules_and_options_are(game):
    assert game == rulespec.load("expansao", {"size": "5"}) != rulespec.load("expansao")
    assert len({rulespec.load("expansao"), rulespec.load("expansao", {"size": 7}), library_game("ataxx")}) == 2


def test_options_are_plain_values():
    rules = "option fast = false\noption trump = clubs in Suit\noption size = 3\nmove go"
    assert tiny(rules, fast=True, trump="hearts", size=-1).options == {"fast": True, "trump": "hearts", "size": -1}


@pytest.mark.parametrize("value", [3, 20, 5.5, True, None, "five", [5], 2**70, ""])
def test_a_wrong_option_is_refused(value):
    with pytest.raises(rulespec.RulesError, match="size"):
        rulespec.load("expansao", {"size": value})


def test_a_game_from_start_to_end(game):
    state = game.start()
    assert (state.text(), state.player, state.turns) == ("x3o/5/5/5/o3x x", "red", 0)
    assert (state.over, state.winner, state.results, state.ending) == (False, None, {}, None)
    state = game.position("x1o2/5/5/5/5 x").play("b4")
    assert (state.text(), state.player, state.turns, state.moves()) == ("x1x2/1x3/5/5/5 o", None, 1, [])
    assert (state.over, state.winner, state.ending) == (True, "red", "wiped_out")
    assert (state.results, state.scores) == ({"red": "win", "blue": "loss"}, {"red": (3,), "blue": (0,)})
    with pytest.raises(rulespec.IllegalMoveError, match="over"):
        state.play("a1")


def test_a_move_tells_its_name_choices_and_givens(game):
    moves = {str(move): move for move in game.start().moves()}
    assert (moves["b4"].name, moves["b4"].choices, moves["b4"].given) == ("clone", {"to": "b4"}, {"from": ("a5",)})
    assert (moves["a5c3"].name, moves["a5c3"].choices, moves["a5c3"].given) == ("jump", {"from": "a5", "to": "c3"}, {})


def test_choices_are_plain_values():
    (move,) = after(one_move("choose k in {3}\nchoose p in {blue}\nchoose s in {hearts}\nchoose d in west")).moves()
    assert move.choices == {"k": 3, "p": "blue", "s": "hearts", "d": "west"}


def test_a_move_of_another_state_is_played_only_if_it_is_legal_here(game):
    move = game.start().moves()[0]
    with pytest.raises(rulespec.IllegalMoveError):
        game.start().play(move).play(move)


def test_a_move_of_another_state_is_not_taken_for_one_that_reads_alike():
    rules = "move put:\n require n == 0\n choose c in a1\n set n = 1\nmove take:\n require n == 1\n choose c in a1"
    (put,) = after(rules).moves()
    with pytest.raises(rulespec.IllegalMoveError):
        after(rules, "a1").play(put)


@pytest.mark.parametrize("move", [None, 3, ("a5", "c3"), b"b4"])
def test_play_takes_only_a_move_or_text(game, move):
    with pytest.raises(TypeError):
        game.start().play(move)


def test_changing_an_answer_changes_no_state(game):
    state = game.start()
    state.moves()[0].choices.clear()
    state.moves().clear()
    game.options.clear()
    assert (state.moves()[0].choices, game.options) == ({"to": "d1"}, {"size": 5})


def test_pieces_are_found_by_the_name_of_their_cell(game):
    state = game.start()
    assert state.piece_at("a5") == state.piece_at("A5") == rulespec.Piece("stone", "red", {}, True, "x")
    assert state.piece_at("c3") is None
    with pytest.raises(rulespec.PositionError, match="a1 to e5"):
        state.piece_at("f1")


def test_a_piece_is_shown_as_its_kind_says():
    rules = 'piece card(suit = clubs, rank = 2) shown "{rank * 2} of {suit}"\nsetup: place card(suit = hearts) at a1'
    piece = after(rules + "\nmove go").piece_at("a1")
    assert (piece.shown, piece.attributes) == ("4 of hearts", {"suit": "hearts", "rank": 2})


def test_only_the_player_who_is_asked_sees_steps(game):
    state = game.start()
    assert (state.view("red").moves(), state.view("blue").moves()) == (state.moves(), [])
    with pytest.raises(rulespec.PositionError, match="did you mean `red`"):
        state.view("Red")


def test_transpositions_are_equal_states(game):
    one, other = (game.start().play(a).play("a2").play(b) for a, b in [("a4", "b5"), ("b5", "a4")])
    assert (one, hash(one)) == (other, hash(other))
    assert one == game.position(one.text(), seed=5) != game.start()


@pytest.mark.parametrize(
    ("rules", "steps", "other_steps", "equal"),
    [
        (one_move("choose x in 1..2\nset n = 1\nchoose y in 1..2\nset n = y"), "1", "2", True),
        (one_move("choose x in 1..2\nset n = 1\nchoose y in 1..2\nset n = x"), "1", "2", False),
        (one_move("choose x in 1..2\nset n = 1\nchoose y in 1..2\nset n = x * 0"), "1 1", "2 2", True),
        ("move go", "", "go go", True),
        ("move go\nend late when turns > 5", "", "go go", False),
        ("move go\nend again when repetitions > 5", "", "go go", False),
        ("move go: roll r in 1..6", "", "go go", False),
        ("move go\nplay:\n for k in 1..9: turn", "", "go go", False),
        (one_move("choose k in 1..2\nplace stone(value = k) at a1\nremove a1"), "1", "2", True),
        (one_move("choose k in 1..2\nplace stone(value = k) at a1\nmove a1 -> b1\nset b1.value = 0"), "1", "2", True),
    ],
)
def test_states_are_equal_when_the_same_steps_give_the_same_game(rules, steps, other_steps, equal):
    assert len({after(rules, steps), after(rules, other_steps)}) == (1 if equal else 2)


def test_the_seed_decides_the_deal():
    game = library_game("crazy_eights")
    assert game.start(1) == game.start(1) != game.start(2)
    assert game.start(-1) == game.start(2**64 - 1)


@pytest.mark.parametrize("name", ["expansao", "pocket_cats", "international_draughts"])
def test_values_survive_pickling_and_copying(name):
    state = random_play(library_game(name), 3, 9)[-1]
    things = [state.game, state, state.moves(), state.view(state.player), state.record(), state.piece_at("a1")]
    assert pickle.loads(pickle.dumps(things)) == copy.deepcopy(things) == things
    revived = pickle.loads(pickle.dumps(state))
    assert (revived.steps, revived.log) == (state.steps, state.log)
    assert revived.play(state.moves()[0]) == state.play(state.moves()[0])


def test_a_long_game_survives_pickling():
    state = after("move go: set n = n + 1", "go " * 5000)
    assert pickle.loads(pickle.dumps(state)).steps == ("go",) * 5000


def test_threads_may_share_a_game():
    expected = [random_play(library_game("othello"), seed, 30)[-1].text() for seed in range(6)]
    game = rulespec.load("othello")
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda seed: random_play(game, seed, 30)[-1].text(), range(6))) == expected


def test_importing_the_package_loads_no_engine():
    script = "import sys, rulespec; sys.exit(bool({'lark', '_rulespec', 'hypothesis'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_every_public_name_is_there():
    assert all(hasattr(rulespec, name) for name in rulespec.__all__)
    assert not hasattr(rulespec, "Engine")
