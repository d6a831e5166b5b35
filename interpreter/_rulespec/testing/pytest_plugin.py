"""With `--rulespec`, pytest collects each `.game` file as a test. Without it, nothing more is imported."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

# A file that is only ever included has no such line, and is tested through the game that includes it.
_HEADER = re.compile(r"^\ufeff?(added +)?game\b", re.MULTILINE)


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from 1 up")
    return int(text)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rulespec")
    group.addoption("--rulespec", action="store_true", help="collect .game files, and run `rulespec test` on each")
    group.addoption("--rulespec-games", metavar="N", type=_count, help="how many games to play of each")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "RuleFile | None":
    if file_path.suffix == ".game" and parent.config.getoption("rulespec"):
        return RuleFile.from_parent(parent, path=file_path)
    return None


class RuleFile(pytest.File):
    def collect(self) -> Iterator["RulesTest"]:
        from rulespec import sources

        if _HEADER.search(sources.decode(self.path.read_bytes())):
            yield RulesTest.from_parent(self, name="rules")


class RulesTest(pytest.Item):
    def runtest(self) -> None:
        problem = self._problem()
        if problem:
            pytest.fail(problem, pytrace=False)

    def _problem(self) -> str | None:
        from _rulespec.engines.choice import EngineChoice
        from _rulespec.model.rules import load_rules
        from _rulespec.testing.reports import report_text
        from _rulespec.testing.runner import examine
        from rulespec.errors import RulesError

        try:
            rules = load_rules(self.path)
        except RulesError as error:
            return str(error)
        report = examine(rules, self.config.getoption("rulespec_games"), choice=EngineChoice())
        return None if report.ok else report_text(report)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
