"""Position text, short and long."""

import pytest

import rulespec
from tests.strategies import library_game

RULES = """
game "Everything"
players red as "r", blue
board 12 by 2 without b1
enum Suit = clubs, hearts
piece man(power = 1 in 0..9, aim = north, suits = {} in Suit) letters "xé"
neutral piece wall letters "-"
zone deck holds 3
zone hand holds 2 per player
var total = 0 in -5..99
var open = true
var ko = nothing in board
var marks = {} in board
var purse per player = 3
var chief = nothing in players
setup:
    set total = 7
    place wall in deck
move mix:
    hide board
    shuffle board
"""
VARS, ZONES = "7 true nothing {} 3 3 nothing", "deck=-2 red.hand=2 blue.hand=2"
FEN = "x5o/7/2-1-2/7/7/7/o5x o 3 12"


@pytest.fixture(scope="module")
def game():
    return rulespec.loads(RULES)


def test_ataxx_and_chess_are_written_in_their_fen():
    assert library_game("ataxx").start().text() == "x5o/7/7/7/7/7/o5x x 0 1"
    assert library_game("chess").start().play("g1f3").text() == (
        "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1"
    )


def test_what_is_left_out_keeps_its_set_up_value(game):
    assert game.start().text() == f"12/12 r {VARS} {ZONES}"
    assert game.position("12/x11 blue").text() == f"12/x11 blue {VARS} {ZONES}"
    assert (
        game.position("12/12 red 9 false deck=")
        .text()
        .endswith(" 9 false nothing {} 3 3 nothing deck=3 red.hand=2 blue.hand=2")
    )


def test_the_long_form_is_read_and_written(game):
    text = (
        "(man)10é/(red.man;power=9;aim=north|west;suits={clubs,hearts})1(wall;~down;~seen={blue};~pool=1)9 blue "
        "-5 false l2 {a1,c1} 0 -9 blue deck=1x1 red.hand=2 blue.hand=(blue.man;~down)1"
    )
    state = game.position(text)
    assert state.text() == text.replace("~pool=1", state.text().partition("{blue};")[2].partition(")")[0])
    assert (state.piece_at("a2").owner, state.piece_at("l2").owner, state.piece_at("deck2").owner) == (
        None,
        "blue",
        "red",
    )
    assert state.piece_at("a1").attributes["power"] == 9
    assert (state.view("blue").piece_at("c1").kind, state.view("red").piece_at("c1").kind) == ("wall", None)
    assert (state.variables["ko"], state.variables["purse"]) == ("l2", {"red": 0, "blue": -9})


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{FEN}\r\n",
        f"\ufeff {FEN}",
        f"  {FEN.replace(' ', '   ')}\t",
        FEN.replace(" ", "\u00a0"),
        FEN.replace("/", " / "),
        FEN.replace("/", "/\n"),
        FEN.replace(" o ", " O "),
        FEN.replace(" o ", " blue "),
        FEN.replace("-", "\u2013"),
        FEN + "\u200b",
        f'"{FEN}"',
    ],
)
def test_a_position_is_read_however_it_was_pasted(text):
    assert library_game("ataxx").position(text).text() == FEN


def test_a_decomposed_letter_is_read(game):
    assert game.position("e\u030111/12 r").piece_at("a2").owner == "blue"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "0 rows, and the board has 2"),
        ("12/12/12 r", "3 rows"),
        ("12/11 r", "row 1 .* has 11 cells, not 12"),
        ("12x/12 r", "row 2 .* has 13 cells"),
        ("12/1x10 r", "b1 is a hole"),
        ("12/q11 r", "letter `q`"),
        ("12/12", "who is to move"),
        ("12/12 green", "`green` is not a player"),
        ("12/12 r 100", "outside -5..99"),
        ("12/12 r seven", "for `total`"),
        ("12/12 r 1 true b1", "for `ko`"),
        ("12/12 r 1 true deck1", "`ko` cannot be deck1"),
        ("12/12 r 1 true a1 a1", "not a set"),
        (f"12/12 r {VARS} 1", "one word too many"),
        ("12/12 r deck=xxxx", "has 4 cells"),
        ("12/12 r dek=x", "did you mean `deck`"),
        ("12/(red.wall)11 r", "neutral"),
        ("12/(man;power=10)11 r", "outside 0..9"),
        ("12/(man;colour=1)11 r", "not an attribute"),
        ("12/(?)11 r", "view"),
    ],
)
def test_a_wrong_position_says_what_is_wrong(game, text, words):
    with pytest.raises(rulespec.PositionError, match=words):
        game.position(text)


def test_a_game_without_a_board_has_no_rows():
    game = rulespec.loads('game "G"\nplayers ann, bob\nvar left = 21\nmove take: set left = left - 1')
    assert game.position("bob 5").play("take").text() == "ann 4"
