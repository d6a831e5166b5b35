"""However many steps are legal, only so many are printed, completed and offered."""

from pathlib import Path

import pytest
from prompt_toolkit.document import Document

from _rulespec.session import picking
from _rulespec.terminal.prompting import MOST_COMPLETIONS, Words
from _rulespec.terminal.screen.controller import Screen
from _rulespec.terminal.screen.frame import draw_frame
from tests.terminal.driver import session_of


@pytest.fixture(autouse=True)
def bid(scratch_folder, monkeypatch):
    monkeypatch.setattr(picking, "MOST_STEPS", 300)
    moves = "move bid:\n    choose n in 1..2000\n    set v = n\nmove fold\n"
    Path("bid.game").write_text(f'game "Bid"\nplayers p\nvar v = 0\n{moves}end full when turns == 1: draw\n')


def test_the_line_repl_keeps_its_lists_short(run):
    Path("bid.game").write_text(Path("bid.game").read_text().replace("move fold\n", ""))
    assert len(run("play bid.game")) < 400
    printed = run("play bid.game", "moves", "moves 199", "why 0", "1999")
    assert "and 1,324 more\nbid: 199 1990 1991" in printed and "`n` cannot be 0" in printed and "V: 1999" in printed


def test_the_screen_offers_some_steps_of_every_move_and_takes_any():
    screen = Screen(session_of("bid.game", "human"))
    assert list(screen.perspective.picker.menu()) == ["bid", "fold"]
    screen.click("bid")
    drawn = "".join(text for line in draw_frame(screen, 80, 24, False).lines() for _, text in line)
    assert len(screen.perspective.picker.menu()) == 299 and "1,701 more can only be typed" in drawn
    words = [each.text for each in Words(screen).get_completions(Document(""), None)]
    assert len(words) <= MOST_COMPLETIONS + 2 and {"1", "fold", "quit"} <= set(words)
    screen.submit("1999")
    assert screen.session.position.history == ("1999",)
