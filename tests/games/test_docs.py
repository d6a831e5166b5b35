"""The pages about the games say what the files do."""

import re

import pytest

from tests.games.library import GAMES, NAMES, ROOT

COOKBOOK = (ROOT / "docs/cookbook.md").read_text("utf-8")
LIST = (ROOT / "docs/games.md").read_text("utf-8")
EXCERPTS = re.findall(r"\]\(\.\./games/(\S+)\):\n\n```\w*\n(.*?)```", COOKBOOK, re.DOTALL)


def lines_of_rules(name):
    """Without blank lines, comments and examples; with the files that it includes."""
    text = (GAMES / f"{name}.game").read_text("utf-8")
    rules = re.sub(r"^example .*\n(?:(?: .*)?\n)*", "", text, flags=re.MULTILINE)
    included = re.findall(r'^include "(.*)"', rules, re.MULTILINE)
    return len(re.findall(r"^ *[^ #\n]", rules, re.MULTILINE)) + sum(map(lines_of_rules, included))


def without_comments(text):
    return "\n" + "".join(line.strip() + "\n" for line in text.splitlines() if line.strip()[:1] not in ("", "#"))


def test_the_list_has_every_game_and_its_length():
    listed = re.findall(r"^\| \[`(\w+)`\]\(\.\./games/\1\.game\) \| (\d+) \|", LIST, re.MULTILINE)
    assert {name: int(lines) for name, lines in listed} == {name: lines_of_rules(name) for name in NAMES}


def test_every_block_of_the_cookbook_names_its_file():
    assert 2 * len(EXCERPTS) == COOKBOOK.count("```")


@pytest.mark.parametrize(("file", "excerpt"), EXCERPTS, ids=[file for file, _ in EXCERPTS])
def test_an_excerpt_is_in_its_file(file, excerpt):
    """A blank line in an excerpt may stand for lines left out."""
    text = without_comments((GAMES / file).read_text("utf-8"))
    for passage in excerpt.split("\n\n"):
        assert without_comments(passage) in text


@pytest.mark.parametrize("page", ["cookbook", "games", "expansao", "pocket_cats"])
def test_links_lead_somewhere(page):
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    assert [link for link in re.findall(r"\]\(([^)#:]+)[)#]", text) if not (ROOT / "docs" / link).exists()] == []
