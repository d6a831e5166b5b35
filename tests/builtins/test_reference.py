"""docs/language.md is true. To rewrite its tables of built-ins: `python -m tests.builtins.test_reference`."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

import rulespec
import rulespec.builtins
from _rulespec.api.game import rules_of
from _rulespec.testing.examples import failed_examples
from rulespec import limits
from rulespec.builtins import EFFECTS
from rulespec.builtins.registry import ANYTHING, BUILTINS, MEMBERS, REDUCERS
from rulespec.syntax.parser import grammar
from tests.strategies import random_play

PAGE = Path(__file__).parents[2] / "docs" / "language.md"
TEXT = PAGE.read_text(encoding="utf-8")
ENTRIES = [entry for table in (BUILTINS, MEMBERS, REDUCERS) for entry in table.values()]
TABLES = re.compile(r"(<!-- builtins: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def topic_of(entry):
    return entry.lower.__module__.rpartition(".")[2]


def table_of(topic):
    if topic == "effects":
        return as_table([("Effect", "Does"), *((f"`{each.form}`", each.documentation) for each in EFFECTS.values())])
    forms = defaultdict(list)
    for entry in (entry for entry in ENTRIES if topic_of(entry) == topic):
        gives = "" if entry.result == ANYTHING else str(entry.result)
        forms[gives, entry.documentation].append(f"`{entry.form}`")
    rows = [("Built-in", "Gives", "Meaning"), *((", ".join(names), *rest) for rest, names in forms.items())]
    if len({row[1] for row in rows[1:]}) == 1:
        rows = [row[::2] for row in rows]
    return as_table(rows)


def as_table(rows):
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in rows]
    return "".join([lines[0], "|---" * len(rows[0]) + "|\n", *lines[1:]])


def with_current_tables(text):
    return TABLES.sub(lambda match: match[1] + table_of(match[2]) + match[3], text)


def test_the_tables_hold_every_built_in_as_it_is_now():
    assert {match[2] for match in TABLES.finditer(TEXT)} == {"effects", *(topic_of(entry) for entry in ENTRIES)}
    assert with_current_tables(TEXT) == TEXT, "run: python -m tests.builtins.test_reference"


@pytest.mark.parametrize("text", re.findall(r"```game\n(.*?)```", TEXT, re.DOTALL), ids=lambda text: text.split('"')[1])
def test_a_game_on_the_page_passes_its_examples_and_plays(text):
    game = rulespec.loads(text)
    assert [str(warning) for warning in game.warnings] == []
    assert [str(failure.diagnostic) for failure in failed_examples(rules_of(game))] == []
    assert random_play(game, 0, 2000)[-1].over


def test_every_keyword_of_the_grammar_is_on_the_page():
    text = (Path(rulespec.__file__).parent / "syntax" / "grammar.lark").read_text(encoding="utf-8")
    quoted = " ".join(re.findall(r"`([^`\n]+)`", TEXT))
    assert set(re.findall(r'"([a-z]+)"', text)) - set(re.findall(r"\w+", quoted)) == set()


def test_the_grammar_has_a_line_for_each_effect_with_the_words_and_operands_of_its_entry():
    spellings = {terminal.name: terminal.pattern.value for terminal in grammar().terminals}
    lines = [rule.expansion for rule in grammar().rules if rule.origin.name == "effect"]
    written = {tuple(spellings.get(symbol.name, "VALUE") for symbol in line) for line in lines}
    forms = {form for each in EFFECTS.values() for form in (each.form, re.sub(r"\[.*\]", "", each.form))}
    assert written == {tuple(re.findall(r"\w+|->|,", re.sub("[A-Z]+", "VALUE", form))) for form in forms}
    assert all(len(re.findall("[A-Z]+", each.form)) == len(each.parameters) for each in EFFECTS.values())


def test_the_limits_are_the_programs():
    stated = re.findall(r"\| ([\d,]+)(?: MB)? \|$", TEXT.partition("\n## Limits")[2], re.MULTILINE)
    assert [int(number.replace(",", "")) for number in stated] == [
        *[limits.FILE_BYTES >> 20, limits.FILE_CHAIN, limits.NESTING, limits.CHAIN, limits.EXPANDED_SIZE],
        *[limits.LIST_ITEMS, limits.ERRORS],
        *[limits.PLAYERS, limits.BOARD_SIDE, limits.KINDS, limits.ENUM_VALUES, limits.FIELDS],
        *[limits.VALUES_PER_VAR, limits.COVERED_PIECES, limits.ITEMS_IN_A_TEXT, limits.ZONE_SLOTS],
        *[limits.CELLS_AND_SLOTS, limits.CANDIDATES, limits.ROUNDS, limits.SAYS],
        *[limits.PLANNED_STEPS, limits.STEPS_IN_A_TURN, limits.TURNS],
    ]


def test_links_within_the_page_lead_to_headings():
    headings = {title.lower().replace(" ", "-") for title in re.findall(r"^##+ (.*)", TEXT, re.MULTILINE)}
    assert set(re.findall(r"\]\(#(.*?)\)", TEXT)) <= headings


if __name__ == "__main__":
    PAGE.write_text(with_current_tables(TEXT), encoding="utf-8")
