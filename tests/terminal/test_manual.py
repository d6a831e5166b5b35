"""Runs the sessions in docs/playing.md."""

import json
import re
from pathlib import Path

import pytest

from _rulespec.terminal.commands import FOR_PLAY, FOR_REPLAY

PAGE = (Path(__file__).parents[2] / "docs" / "playing.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("block", re.findall(r"```console\n(.*?)```", PAGE, re.S), ids=lambda block: block[11:30])
def test_each_session_prints_what_the_page_shows(run, block):
    for session in block.split("$ rulespec ")[1:]:
        command, *lines = session.splitlines()
        printed = iter(run(command, *(line[2:] for line in lines if line.startswith("> "))).splitlines())
        for line in lines:
            assert line.startswith("> ") or line == "..." or line in printed, line


def test_the_saved_game_on_the_page_is_what_save_writes(run):
    run("play expansao --players human --seed 7", "b6", "b2", "save game.json")
    shown = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.S)[1])
    assert json.loads(Path("game.json").read_text()) | {"rules": shown["rules"]} == shown


def test_every_command_is_on_the_page():
    assert [name for name in FOR_PLAY | FOR_REPLAY if f"`{name}" not in PAGE] == []
