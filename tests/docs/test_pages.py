"""Runs the examples on the pages that have no test of their own, and follows every link."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import rulespec
from _rulespec.cli import COMMANDS, main

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_COMMANDS = ("tutorial", "commands", "opponents", "balancing", "editors", "rulebooks", "comparing", "proving")
_BLOCK = re.compile(r"`(\w+\.game)`:\n\n```game\n(.*?)```|```console\n(.*?)```", re.DOTALL)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page.relative_to(ROOT) for page in PAGES if "```pycon" in text_of(page)], ids=str)
def test_python_sessions(page):
    results = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in WITH_COMMANDS)])
def test_files_and_commands_in_the_order_given(page, tmp_path, monkeypatch, capsys, less_effort):
    """`...` stands for anything."""
    monkeypatch.chdir(tmp_path)
    blocks = _BLOCK.findall(text_of(page))
    assert blocks
    for name, rules, sessions in blocks:
        if name:
            Path(name).write_text(rules, encoding="utf-8")
        for session in sessions.split("$ rulespec ")[1:]:
            command, _, shown = session.partition("\n")
            main(shlex.split(command))
            printed = capsys.readouterr()
            pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
            assert re.fullmatch(pattern, (printed.err + printed.out).strip("\n"), re.DOTALL), printed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", prose)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_every_command_and_public_name_is_documented():
    assert [name for name in COMMANDS if f"`rulespec {name}" not in text_of("docs/commands.md")] == []
    assert [name for name in rulespec.__all__ if f"`{name}" not in text_of("docs/api.md")] == []
    for kind in (
        rulespec.Game,
        rulespec.State,
        rulespec.View,
        rulespec.Move,
        rulespec.Piece,
        rulespec.Record,
        rulespec.Computer,
    ):
        public = [name for name in dir(kind) if not name.startswith("_")]
        assert [name for name in public if not re.search(rf"[`.]{name}\b", text_of("docs/api.md"))] == []
