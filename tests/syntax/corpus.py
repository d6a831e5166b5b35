"""Rule text of every kind, and its words as the parser reads them."""

import re
from functools import cache
from pathlib import Path

from rulespec.errors import RulesError
from rulespec.sources import from_text
from rulespec.syntax import indenter
from rulespec.syntax.drafts import settle
from rulespec.syntax.parser import declarations_in, parse_file

ROOT = Path(__file__).resolve().parents[2]
RARE = 'rule tidy: openly hide board\nexample "with another deal":\n    seed 3\n'
LIBRARY_FILES = sorted((ROOT / "games").rglob("*.game"))


def parses(text):
    try:
        return not parse_file(from_text(text, "<text>"))[1]
    except RulesError:
        return False


@cache
def fences():
    """The rule text that the docs show."""
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    return [text for page in pages for text in re.findall(r"```game\n(.*?)```", page.read_text("utf-8"), re.DOTALL)]


@cache
def texts():
    files = [*LIBRARY_FILES, *sorted((ROOT / "tests" / "builtins" / "rules").rglob("*.game"))]
    return [text for text in [*(path.read_text("utf-8") for path in files), *fences(), RARE] if parses(text)]


def settled_words(text):
    source = from_text(text, "<text>")
    for lines in declarations_in(source):
        words = list(indenter.with_blocks(lines))
        settle(words)
        yield from (word for word in words if word.text)
