"""Secret choices, private words and turns taken together, at one keyboard."""

import re
import shutil
from pathlib import Path

import pytest

from _rulespec.folders import state_folder
from _rulespec.session import evaluation, secrecy, tracing
from _rulespec.session.session import Session
from _rulespec.terminal.line_repl import CLEAR_SCREEN_AND_SCROLLBACK
from _rulespec.terminal.screen.controller import Screen
from _rulespec.terminal.screen.frame import draw_frame
from _rulespec.terminal.status import PEEKED
from tests.session.secret_games import BIDS, CLUES, HEIST
from tests.terminal.conftest import Script
from tests.terminal.driver import ENTER, playing, session_of

ASKING = ["board", "moves", "why a1 99", "a1 99", "trace", "trace a1 71", "eval code(ann)", "eval won(ann)", "example"]
TWINS = [("heist.game", "a1 71", "c1 73"), ("bids.game", "a1 71", "c2 73")]


@pytest.fixture(autouse=True)
def games(scratch_folder, monkeypatch):
    for module, name in ((evaluation, "IMAGINED_POSITIONS"), (secrecy, "IMAGINED"), (tracing, "WANTED")):
        monkeypatch.setattr(module, name, 12)
    for name, text in {"heist": HEIST, "bids": BIDS, "clues": CLUES}.items():
        Path(f"{name}.game").write_text(text)


def after(game, seats, *steps):
    session = session_of(game, seats)
    for text in steps:
        session.play(session.position.steps_by_text()[text.replace(" ", ":")])
    return session


def frame(screen):
    return "\n".join("".join(text for _, text in line) for line in draw_frame(screen, 100, 30, False).lines())


@pytest.mark.parametrize(("game", "one", "other"), TWINS)
def test_the_screen_is_the_same_whatever_the_last_player_chose(game, one, other):
    def sitting(step):
        shutil.rmtree(state_folder(), ignore_errors=True)
        screen = Screen(after(game, "random,human,random" if game == "bids.game" else "random,human", step))
        frames = [draw_frame(screen, 100, 30, True).lines()]
        for line in [*ASKING, "bust"]:
            screen.submit(line)
            frames.append(draw_frame(screen, 100, 30, True).lines())
        return frames

    assert sitting(one) == sitting(other)


@pytest.mark.parametrize(("game", "one", "other"), TWINS)
def test_the_line_repl_prints_the_same_to_the_next_person(run, game, one, other):
    def sitting(step):
        shutil.rmtree(state_folder(), ignore_errors=True)
        return run(f"play {game} --players human --seed 1", step, *ASKING)

    assert (printed := sitting(one)) == sitting(other)
    assert "ann chooses in secret\n" in printed and "in private" not in printed


def test_a_replay_and_a_cut_keep_a_secret_step(run):
    def sitting(step):
        Path("heist.game").write_text(HEIST)
        after("heist.game", "random,human", step).saved().write(Path("g.json"))
        watched = run("replay g.json")
        Path("heist.game").write_text(HEIST.replace("71..73", "81..83"))
        return watched + run("play --resume g.json")

    assert (printed := sitting("a1 71")) == sitting("c1 73")
    assert "Step 1 cannot be played.\n" in printed


def test_a_referee_is_told_every_step_of_a_replay(run):
    after("heist.game", "random,human", "a1 71").saved().write(Path("g.json"))
    assert "ann plays a1:71 (stash)\nAnn stashes it at a1, under 71.\nTo ann, in private" in run(
        "replay g.json --referee"
    )


def test_an_error_does_not_tell_the_secret_step_that_met_it(run, monkeypatch):
    Path("heist.game").write_text(HEIST.replace("in 0..99", "in 0..9"))
    assert not re.search(r"\b7[123]\b", run("play heist.game --players human", "a1 72", status=1).replace("71..73", ""))
    session = session_of("heist.game", "human,random")
    monkeypatch.setattr(Session, "goes_on_alone", False)
    (screen := Screen(session)).submit("a1 72")
    assert "72" in screen.notices[0][0]


def test_the_steps_are_told_when_the_last_has_chosen(run):
    printed = run("play bids.game --players human", "a1 72", "a2 73", "b1 71", "a1 73", "a1 71", "a1 71")
    assert "ann plays a1:72\nAnn bids 72 on a1.\nbob plays a2:73\nBob bids 73 on a2.\ncy plays b1:71\n" in printed
    assert printed.endswith("Payoffs: ann and cy +1, bob -1\nGame over: ann and cy win\n")


def test_the_log_of_the_screen_is_told_anew_when_the_last_has_chosen():
    screen = Screen(after("bids.game", "random,human,random", "a1 72"))
    screen.submit("a2 73")
    assert "1 Ann chooses in secret." in frame(screen) and "Bob plays a2 and 73." in frame(screen)
    screen.play(screen.session.position.legal_steps()[0], by_hand=False)
    assert "Ann bids 72 on a1." in frame(screen) and "Bob bids 73 on a2." in frame(screen)


def test_private_words_wait_for_the_hand_over_and_the_typed_step_is_wiped(run, monkeypatch):
    monkeypatch.setattr(Script, "isatty", lambda _: True)
    monkeypatch.setattr("_rulespec.terminal.line_repl.is_capable_terminal", lambda: False)
    printed = run("play heist.game --players human", "", "a1 72", "", "rest", "")
    *_, for_bob, for_ann = printed.replace(CLEAR_SCREEN_AND_SCROLLBACK, "\n" * 100).split("\n" * 100)
    assert "72" not in for_bob
    before, _, afterwards = for_ann.partition("Hand the keyboard to ann")
    assert "72" not in before and "To ann, in private: Your code is 72.\nbob plays rest" in afterwards


def test_neither_the_cursor_nor_the_prompt_remembers_a_secret_step():
    with playing(session_of("heist.game")) as board:
        board.press(ENTER)
        board.hover("c1")
        board.enter("c1 72")
        assert "Ann chooses in secret." in board.text and "Hand the keyboard to Bob." in board.text
        board.press(ENTER + "\x10")
        assert "72" not in board.text and "c1" not in board.text and board.screen.cursor != 2
        assert not (state_folder() / "history").exists()


@pytest.mark.parametrize(("steps", "is_peek"), [(["rock"], False), (["rock", "paper"], True)])
def test_to_undo_a_turn_that_has_been_opened_is_a_peek(run, steps, is_peek):
    assert (PEEKED in run("play rock_paper_scissors --players human", *steps, "undo")) == is_peek


def test_an_edit_that_tells_a_secret_step_is_a_peek(run):
    def edit():
        Path("heist.game").write_text(HEIST.replace("secretly ", ""))

    assert PEEKED in run("play heist.game --players human", "a1 72", edit, "board")


def test_a_pass_is_not_played_unasked_where_that_would_tell_of_a_hand():
    Path("heist.game").write_text(re.sub(r"(?s)move stash.*move rest", "move rest", HEIST).replace("move bust", "#"))
    assert not session_of("heist.game").goes_on_alone


def test_a_clue_is_written_on_the_back_and_a_team_has_one_payoff(run):
    printed = run("play clues.game --players human", "clue", "clue")
    assert "?green" in printed and printed.endswith("Payoffs: the team 7\nGame over (done)\n")


def test_two_seas_are_both_in_sight_on_a_small_screen():
    with playing(session_of("battleship", "human,random")) as board:
        assert "▶" not in board.text and "Ships sunk" in board.text
