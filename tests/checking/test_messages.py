"""Each mistake in messages/ gives the messages written beneath it, and no others."""

import re

import pytest

import rulespec
from tests.checking.snapshots import FOLDER, annotated, read
from tests.tables import rows

MISTAKES = FOLDER.with_name("mistakes")
CASES = [
    pytest.param(path.stem, shared, title, case, id=f"{path.stem}: {title}")
    for path in sorted(FOLDER.glob("*.txt"))
    for shared, cases in [read(path)]
    for title, case in cases
]


@pytest.mark.parametrize(("topic", "shared", "title", "case"), CASES)
def test_messages(topic, shared, title, case):
    found = annotated(shared, case, topic == "warnings")
    assert found == case
    assert ("\n!" in found) != title.startswith("fine: ")
    assert ("error after [" in found) == (topic.startswith("play") and not title.startswith("fine: "))


def test_a_diagnostic_is_drawn_with_its_place_line_and_fix():
    text = 'game "G" extends "expansao"\nmove step:\n    choose from in mine\n    choose to in empty & nera of from'
    with pytest.raises(rulespec.RulesError) as caught:
        rulespec.loads(text)
    assert str(caught.value).split("\n") == [
        "error: there is no pattern called `nera`",
        "  --> <text>:4:26",
        "   |",
        " 4 |     choose to in empty & nera of from",
        "   |                          ^^^^ did you mean `near`?",
    ]


@pytest.mark.parametrize("row", rows(MISTAKES / "expected.tsv"), ids=lambda row: row["file"])
def test_a_sample_of_what_authors_get_wrong(row):
    """`line` is where the message must point, as `3|4` if either will do. `mentions` is a word it must hold, or `-`."""
    with pytest.raises(rulespec.RulesError) as caught:
        rulespec.load(MISTAKES / row["file"])
    found = caught.value.diagnostics[0]
    assert {other.line for other in caught.value.diagnostics} == {found.line}
    spans = [found.span, *(span for span, _ in found.notes)]
    assert any(span.source.name.endswith(row["file"]) and re.fullmatch(row["line"], str(span.line)) for span in spans)
    assert row["mentions"].strip("-") in f"{found.message} {found.hint}".lower()
