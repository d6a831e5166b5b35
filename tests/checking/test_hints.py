"""Following a hint gives what the author meant, and never a file that loads and means something else."""

import re

import pytest

import rulespec
from rulespec.diagnostics import closest
from tests.tiny import after, listed, one_move, tiny


def first_error(rules):
    with pytest.raises(rulespec.RulesError) as caught:
        tiny(rules)
    return caught.value.diagnostics[0]


def quoted(hint):
    return re.findall("`(.*?)`", hint)


@pytest.mark.parametrize(
    ("written", "quote", "meant"),
    [
        ("count(rows(1) + rows(2) - columns(1))", 1, 4),
        ("count(rows(1) | rows(2) and columns(1))", 0, 2),
        ("1 if a1 | b1 in rows(2) else 0", 0, 0),
        ("1 if a1 | b1 in board - b1 else 0", 1, 0),
        ("1 if a1 | b1 in rows(1) | c3 else 0", 1, 1),
    ],
)
def test_a_hint_keeps_the_grouping(written, quote, meant):
    error = first_error(one_move(f"set n = {written}"))
    snippet = quoted(error.hint)[quote]
    wrong = re.search(r"(?<=if ).*(?= else)", written)[0] if " if " in written else error.span.text
    assert after(one_move(f"set n = {written.replace(wrong, snippet)}"), "go").variables["n"] == meant


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("n == 1 or 2", "... or n == 2"),
        ("n == 1 or n == 2 or 3", "... or n == 3"),
        ("n != 1 or 2", "... and n != 2"),
        ("a1 in mine or theirs", "... or a1 in theirs"),
        ("n == 1 and mine", "any(mine)"),
        ("any(mine(opponent))", "mine as PLAYER"),
        ("empty(a1)", "CELL in empty"),
        ("any(forward(2) of a1)", "line(forward, N)"),
        ("any(stone(me))", "(stone & pieces(PLAYER))"),
        ("n(opponent) > 0", "per player"),
        ("a1", "a1 in occupied"),
        ("any(~mine)", "(board - CELLS)"),
        ("n > 6÷2", "/"),
        ("n > 0 xor n < 2", "(A) != (B)"),
        ("any(true for c in mine if n > 0 else theirs)", "for x in (A if CONDITION else B)"),
    ],
)
def test_the_advice_on_a_condition(written, advice):
    assert advice in quoted(first_error(one_move(f"require {written}")).hint)


@pytest.mark.parametrize("sign", "^@$√")
def test_a_sign_between_digits_is_not_simply_to_be_removed(sign):
    assert "remove" not in first_error(one_move(f"set n = 2{sign}3")).hint


@pytest.mark.parametrize(("word", "known"), [("unoccupied", "occupied"), ("not_empty", "empty"), ("safe", "unsafe")])
def test_a_word_is_not_taken_for_its_opposite(word, known):
    assert closest(word, [known]) is None
    assert closest(known + "d", [known]) == known


def test_a_statement_under_a_one_line_block_is_not_moved_out_of_it():
    assert "line it up" not in first_error(one_move("if n > 0: set n = 1\n    set n = 2")).hint


def test_return_is_not_taken_for_turn():
    assert "turn" not in quoted(first_error("move go\nplay: return").hint)


@pytest.mark.parametrize(
    ("reducer", "value", "meant"), [("count", "a < b", 3), ("sum", "b", 18), ("none", "a > b", False)]
)
def test_two_fors_are_nested(reducer, value, meant):
    nested = f"{reducer}({value} for a in 1..3 for b in 1..3)"
    assert after(one_move(f"if {nested} == {str(meant).lower()}: set n = 1"), "go").variables["n"] == 1


@pytest.mark.parametrize("text", ['{"B" if n > 0 else "s"}', "{'B' if n > 0 else 's'}", 'a {n if true else "s"}'])
def test_text_in_braces_becomes_an_enum(text):
    error = first_error(f'move go written "{text}"')
    assert error.message == "text cannot stand inside `{...}`"
    assert listed(after(quoted(error.hint)[0] + '\nmove go written "{big if n > 0 else small}"')) == "s"


def test_a_kind_that_is_worked_out_goes_in_brackets():
    pieces = "piece rook\npiece pawn\n"
    [placing] = quoted(first_error(pieces + one_move("place my a1.kind at a1")).hint)
    placing = placing.replace("KIND", "rook if n == 0 else pawn").replace("...", "at a1")
    assert after(pieces + one_move(f"{placing}\nset n = count(rook & mine)"), "go").variables["n"] == 1


def test_a_local_that_holds_cells_is_not_called_unknown():
    rules = "piece rook\n" + one_move("let k = rook if n == 0 else stone\nplace my k at a1")
    assert quoted(first_error(rules).hint) == ["kind(NAME)"]


@pytest.mark.parametrize("form", ["var it = {}", "option it = {}", "piece it(tall = {})"])
@pytest.mark.parametrize("value", ["1 if true else 2", "true and false", "1 < 2", "not true"])
def test_a_loose_starting_value_goes_in_brackets(form, value):
    assert "in brackets" in first_error("move go\n" + form.format(value)).hint
    tiny("move go\n" + form.format(f"({value})"))


def test_a_step_is_made_to_start_on_every_path():
    before = "choose k in 1..2\nif k == 1: set n = 1\n"
    opening = quoted(first_error(one_move(before + "choose again in 3..4\nset n = n + again")).hint)[0]
    rules = one_move(f"{before}{opening}\nchoose again in 3..4\nset n = n + again")
    assert [listed(after(rules, steps)) for steps in ("", "1", "2")] == ["1 2", "3 4", "3 4"]
    assert after(rules, "1 4").variables["n"] == 5


def test_a_roll_from_a_list_keeps_its_repeats():
    rolling, reading = quoted(first_error(one_move("roll face in [7, 7, 9]")).hint)
    rules = one_move(f"{rolling}\nset n = {reading}")
    assert rolling.endswith("1..3")
    assert {after(rules, "go", seed=seed).variables["n"] for seed in range(8)} == {7, 9}


def test_a_fraction_for_an_option_is_explained():
    with pytest.raises(rulespec.RulesError, match="no fractions"):
        tiny("option komi = 6\nmove go", komi="6.5")
