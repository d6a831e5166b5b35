"""Nothing that is shown depends on a secret, and a game in which one was learned says so."""

import functools
import json
import re
import shutil
from itertools import count
from pathlib import Path

import pytest
from prompt_toolkit.document import Document

import rulespec
from _rulespec.folders import state_folder
from _rulespec.session import evaluation
from _rulespec.session.session import Session
from _rulespec.terminal.launch import _say_farewell
from _rulespec.terminal.prompting import Words
from _rulespec.terminal.screen.controller import Screen
from _rulespec.terminal.screen.frame import draw_frame
from _rulespec.terminal.status import PEEKED
from tests.terminal.driver import session_of

CARDS = """game "Cards"
players ann, bob
option strict = false
option wobbly = false
neutral piece card(rank = 1) shown "{rank}"
zone deck holds 5
zone hand holds 1 per player
var pot = 0 in 0..3
var told = 0
setup:
    for n in 11..15: place card(rank = n) in deck
    hide deck
    shuffle deck
    for p in players:
        deal 1 from deck to hand(p)
        show hand(p) to p
    if wobbly: set pot = deck1.rank
move rest: require not strict or me == ann
move name:
    choose n in 11..15
    require me == bob and n == hand1.rank
move flip: reveal deck1
move tell: set told = deck2.rank
move bust: set pot = hand1(opponent).rank
move slip: set pot = turns + 4
move fork:
    if hand1(opponent).rank == 11 or hand1(opponent).rank == 13: set pot = turns + 9
    else: set pot = turns + 8
end done when turns == 6: draw
"""
LOOKING = ["board", "moves", "why name 11", "why 12", "name 13", "nonsense", "example x", "set"]
LOOKING += ["eval hand1(bob).rank", "eval 1 // (deck1.rank - 12)", "save g.json", "load g.json"]
FAILING = ["bust", "slip", "fork", "set wobbly=true", "set strict=true", "set strict=false", "undo", "redo"]


@pytest.fixture(autouse=True)
def cards(scratch_folder, monkeypatch):
    monkeypatch.setattr(evaluation, "IMAGINED_POSITIONS", 20)
    Path("cards.game").write_text(CARDS)


@functools.cache
def twin_seeds():
    """Finds two seeds that give ann the same card, and bob one that is odd and one that is even."""
    game, found = rulespec.load("cards.game"), {}
    for seed in count(700_000):
        state = game.start(seed)
        ann, bob = (re.search(r"rank=(\d+)", state.view(name).text())[1] for name in game.players)
        if ann == "15":
            found[int(bob) % 2] = seed
        if len(found) == 2:
            break
    return found.values()


def save_two_steps(seed, players=("human", "random")):
    record = json.loads(rulespec.load("cards.game").start(seed).play("rest").play("rest").record().to_json())
    Path("start.json").write_text(json.dumps(record | {"players": players}))
    shutil.rmtree(state_folder(), ignore_errors=True)
    Path("g.json").unlink(missing_ok=True)


def nameless(printed):
    return re.sub(r"cards-\w+-\w+", "FILE", printed)


def test_the_line_repl_prints_the_same_under_two_seeds_that_look_alike(run, monkeypatch):
    monkeypatch.setattr(Session, "goes_on_alone", False)

    def sitting(seed):
        Path("cards.game").write_text(CARDS)
        save_two_steps(seed)
        played = run("play --resume start.json", *LOOKING, *FAILING)
        Path("cards.game").write_text(
            CARDS.replace("if wobbly", "if not wobbly").replace("wobbly = false", "wobbly = true")
        )
        return nameless(played + run("play --resume start.json", status=1))

    one, other = map(sitting, twin_seeds())
    assert one == other
    assert "Step 2, `rest`, cannot be played.\n" in one and re.search(r"error: .*`pot`.*\b6\b", one)
    assert one.count("could tell a secret") == 4


def test_the_screen_shows_the_same_under_two_seeds_that_look_alike(capsys):
    def sitting(seed):
        shutil.rmtree(state_folder(), ignore_errors=True)
        Path("g.json").unlink(missing_ok=True)
        screen, shown = Screen(session_of("cards.game", "human,random", seed)), []
        for _ in range(2):
            screen.play(screen.session.position.steps_by_text()["rest"])
        for line in [*LOOKING, *FAILING, "rest", "moves", "hint", "why 11", "11", "eval hand1(bob).rank"]:
            screen.submit(line)
            words = [each.text for each in Words(screen).get_completions(Document("why "), None)]
            shown += [draw_frame(screen, 100, 24, False).lines(), words]
        _say_farewell(screen)
        return nameless(capsys.readouterr().out), shown

    one, other = map(sitting, twin_seeds())
    assert one == other and PEEKED in one[0] and PEEKED in "".join(text for line in one[1][-2] for _, text in line)


def test_an_answer_for_one_person_is_gone_when_the_next_takes_the_keyboard():
    Path("cards.game").write_text(CARDS.replace("ann, bob", "ann, bob, cy").replace("(opponent)", "(ann)"))
    screen = Screen(session_of("cards.game", "human,random,human"))
    for line in ("", "rest", "eval hand1.rank"):
        screen.submit(line)
    assert screen.notices[0][0].isdigit()
    screen.play(screen.session.position.steps_by_text()["rest"], by_hand=False)
    screen.confirm()
    assert screen.session.viewer == "cy" and not screen.notices


def test_a_replay_of_an_unfinished_game_shows_one_hand(run):
    def watched(seed, flags=""):
        save_two_steps(seed, ["human", "human"])
        return run(f"replay start.json {flags}", "next", "moves", "why 11", "eval hand1(bob).rank", "example", "next")

    one, other = twin_seeds()
    assert watched(one) == watched(other)
    assert f"seed {one}" in watched(one, "--referee")


def test_a_hint_does_not_depend_on_the_seed(run):
    assert len({run(f"play kuhn_poker --seed {seed} --effort 60", "hint") for seed in kuhn_twins()}) == 1


def kuhn_twins():
    game = rulespec.load("kuhn_poker")
    return [seed for seed in range(12) if game.start(seed).view("opener") == game.start(0).view("opener")][:3]


def test_a_referee_is_told_the_whole_error(run):
    printed = run("play cards.game --seed 700001 --referee", "bust", status=1)
    assert re.search(r"error: .*\b1[1-5]\b", printed) and "seed 700001" in printed and PEEKED in printed


def edit(old, new):
    return lambda: Path("cards.game").write_text(CARDS.replace(old, new))


@pytest.mark.parametrize(
    ("arguments", "lines", "is_peek"),
    [
        ("cards.game", ["flip", "undo"], True),
        ("cards.game", ["tell", "undo"], True),
        ("cards.game", ["flip", "new 1"], True),
        ("cards.game", ["flip", "new 2", "new 1"], True),
        ("cards.game", ["save a.json", "flip", "load a.json"], True),
        ("cards.game", ["flip", "save a.json", "new", "load a.json", "undo"], True),
        ("cards.game", ["flip", edit("move flip: reveal deck1\n", ""), "board"], True),
        ("cards.game", [edit("show hand(p) to p", "reveal hand(p)"), "board"], True),
        ("cards.game", ["bust"], True),
        ("cards.game --referee", ["eval deck1.rank"], True),
        ("cards.game --referee", ["why 11"], True),
        ("cards.game --referee", ["example"], True),
        ("pig", ["roll", "undo"], True),
        ("cards.game", ["flip", "rest", "undo", "redo", "slip", "eval deck2.rank", "example"], False),
        ("cards.game", ["flip", "save a.json", "rest", "load a.json"], False),
        ("cards.game", ["flip", "new"], False),
        ("cards.game", ["rest", "new 1"], False),
        ("cards.game", ["flip", edit("turns == 6", "turns == 8"), "board"], False),
        ("cards.game --referee", ["flip"], False),
        ("tic_tac_toe --referee", ["a1", "undo", "eval me", "example", "new 1"], False),
    ],
)
def test_a_peek_is_told_and_saved(run, arguments, lines, is_peek):
    fails = bool({"bust", "slip"} & set(lines))
    printed = run(f"play {arguments} --seed 1 --players human", *lines, "save g.json", status=int(fails))
    assert ("error" in printed) == fails
    assert (PEEKED in printed, json.loads(Path("g.json").read_text()).get("peeked", False)) == (is_peek, is_peek)


def test_a_peek_is_still_told_after_resuming_and_at_the_end(run):
    run("play cards.game --players human", "flip", "undo")
    assert f"{PEEKED}\nGame over" in run("play cards.game", "resume", *["rest"] * 6)


def test_taking_the_other_seat_of_a_saved_game_is_a_peek(run):
    save_two_steps(1)
    assert PEEKED not in run("play --resume start.json --players human,easy")
    assert PEEKED in run("play --resume start.json --players human")


def test_an_example_of_a_finished_game_gives_away_no_later_one(run):
    Path("die.game").write_text(
        'game "D"\nplayers p\nvar v = 0\nmove go:\n    roll n in 1..999999\n    set v = n\nend e when turns == 1: draw'
    )
    printed = [run("play die.game --seed 5", "go", "example", "new", "go") for _ in range(2)]
    assert "seed 5" in printed[0] and printed[0] != printed[1]


CODE = """game "Code"
players p
neutral piece peg(n = 1, spin = 0) shown "{n}"
zone box holds 4
var found = 0 in 0..1
rule rolled:
    roll k in 1..4
    place peg(n = k) in box
    hide box
    forget box
rule burnt:
    for k in 1..2: place peg(n = k) in box
    hide box
    shuffle box
setup: SETUP
move begin: BEGIN
move guess: set found = 1 if box1.n == 1 else 0
move bust: set found = box1.n + 4
end done when turns == 3: draw
"""


@pytest.mark.parametrize(
    ("setup", "begin"), [("do rolled", "set found = 0"), ("set found = 0", "do rolled"), ("do burnt", "remove box2")]
)
def test_which_pieces_are_hidden_can_be_a_secret_too(setup, begin):
    Path("code.game").write_text(CODE.replace("SETUP", setup).replace("BEGIN", begin))
    screen = Screen(session_of("code.game", "human"))
    screen.submit("begin")
    assert screen.perspective.preview(screen.session.position.steps_by_text()["guess"]) is None
    screen.submit("hint")
    assert screen.stop_jobs() and not screen.notices
    screen.submit("guess")
    screen.submit("undo")
    assert screen.session.peeked
    for line, answer in {"eval box1.n": "has not seen", "bust": "could tell a secret"}.items():
        screen.submit(line)
        assert answer in screen.notices[0][0]
