"""The installed command, in a real pseudo-terminal."""

import re
import signal
import sys
from pathlib import Path

from tests.terminal.pseudo_terminal import PseudoTerminal


def test_a_killed_game_is_offered_again_with_no_step_lost():
    with PseudoTerminal("play", "expansao", "--players", "human") as terminal:
        terminal.wait_for("red>")
        terminal.click("a7")
        terminal.click("c5")
        terminal.send("b2\rf2\r")
        terminal.wait_for("3 Red ")
        terminal.process.send_signal(signal.SIGKILL)
    with PseudoTerminal("play", "expansao") as terminal:
        terminal.wait_for("red>")
        terminal.wait_for("unfinished game (expansao, 3 steps")
        terminal.send("resume\r")
        terminal.wait_for("blue>")
        assert re.findall(r"\d (?:Red|Blue) .*? (\w+)\.?$", terminal.text, re.M)[-3:] == ["a7c5", "b2", "f2"]
        terminal.resize(40, 12)
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 130
        assert b"Traceback" not in terminal.written
        assert terminal.written.rindex(b"\x1b[?1049l") > terminal.written.rindex(b"\x1b[?1049h")
        assert terminal.written.rindex(b"\x1b[?1003l") > terminal.written.rindex(b"\x1b[?1003h")


def test_the_library_is_offered_and_no_color_is_honoured():
    with PseudoTerminal("play", NO_COLOR="1") as terminal:
        terminal.wait_for("game>")
        terminal.send("pocket\r")
        terminal.wait_for("first> click")
        terminal.send("quit\r")
        assert terminal.wait_for_exit() == 0
        assert not re.search(rb"\x1b\[[0-9;]*[34]8;", terminal.written)


def test_edit_lends_the_terminal_and_reloads(run):
    run("new mine")
    Path("editor.py").write_text(
        "import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n"
        "file.write_text(file.read_text().replace('Mine', input('Title? ')))"
    )
    with PseudoTerminal("play", "mine.game", EDITOR=f"{sys.executable} editor.py") as terminal:
        terminal.wait_for("red>")
        terminal.send("edit\r")
        terminal.wait_for("Title?")
        terminal.send("Yours\r")
        terminal.wait_for("Reloaded Yours")


def test_the_plain_prompt_completes_and_reloads_while_it_waits(run):
    run("new mine")
    with PseudoTerminal("play", "mine.game", "--plain") as terminal:
        terminal.wait_for("red>")
        terminal.send("rul\t")
        terminal.wait_for("red> rules")
        Path("mine.game").write_text(Path("mine.game").read_text().replace("Mine", "Yours"))
        terminal.wait_for("Reloaded Yours")
        terminal.send("\r")
        terminal.wait_for("The game ends")
        # Until the next prompt is up, the terminal itself would swallow the key.
        terminal.wait_for("mine.game\nred>")
        terminal.send("\x04")
        assert terminal.wait_for_exit() == 0
        assert b"\x1b[?1049h" not in terminal.written


def test_a_dumb_terminal_gets_no_control_codes():
    with PseudoTerminal("play", "kuhn_poker", "--players", "human", TERM="dumb") as terminal:
        terminal.wait_for("Hand the keyboard to opener")
        terminal.send("\rbet\r")
        terminal.wait_for("Hand the keyboard to dealer")
        assert "opener's hand" not in terminal.text
        terminal.send("\x04")
        assert terminal.wait_for_exit() == 0
        assert b"\x1b" not in terminal.written
