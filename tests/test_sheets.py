"""Cards from a sheet, as people save it."""

import pickle

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.session.watching import Watcher

RULES = """game "Cards"
players red
enum Suit = clubs, red_hearts
enum Card from "cards.csv"
move buy:
    choose k in Card
    say "{k}: {k.cost + 0} {k.is_action and true} {k.suit == red_hearts} {k.text}"
end done when turns == 1
"""
CLEAN = """name,cost,is action,suit,text
Copper,0,no,clubs,One coin.
Café Room,-4,yes,red_hearts,"Play it, twice; or not."
"""
EXPECTED = ["copper: 0 false false One coin.", "café_room: -4 true true Play it, twice; or not."]
SAVED = {
    "clean": CLEAN.encode(),
    "mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Windows": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").replace(" it\t", " it,").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";").replace(" it;", " it,").replace("-4", "-4,00").encode(),
    "titles": f"sep=,\nCard\nMy cards, version 3,,,\n,,,,\n{CLEAN}".encode(),
    "empty rows and columns": "".join(f",{line},,\n\n,,,,,,,\n" for line in CLEAN.splitlines()).encode(),
    "case and spaces": CLEAN.replace("name,cost", " NAME , Cost")
    .replace("no,clubs", "FALSE, Clubs ")
    .replace("yes,red_h", "X,Red H")
    .encode(),
    "blanks": CLEAN.replace("0,no", ",").encode(),
    "the header again": CLEAN.replace("Café", CLEAN.split("\n")[0] + "\nCafé").encode(),
    "a line break in a cell": CLEAN.replace("it, ", "it,\n").encode(),
    "ticks in German": CLEAN.replace(",no,", ",FALSCH,").replace("yes", "WAHR").encode(),
    "initials": CLEAN.replace(",no,", ",N,").replace("yes", "Y").encode(),
    "totals": (CLEAN + "Total,-4,,,\n").encode(),
    "an accountant's minus": CLEAN.replace("-4", "(4)").encode(),
    "headed as the enum": CLEAN.replace("name,", "Card,").encode(),
}


def load(folder, sheet, rules=RULES):
    (folder / "cards.csv").write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
    (folder / "cards.game").write_text(rules, encoding="utf-8")
    return rulespec.load(folder / "cards.game")


def table(game):
    return [game.start().play(move).log[-1] for move in game.start().moves()]


@pytest.mark.parametrize("how", SAVED)
def test_it_reads_like_the_clean_one(tmp_path, how):
    assert table(load(tmp_path, SAVED[how])) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-4", "four", "row 3, column `cost`: `four` is not a number"),
        ("-4", "1.000", "row 3, column `cost`: `1.000` is not plainly a whole number"),
        ("Copper,0", "Copper,0.5", "row 2, column `cost`: `0.5` is not plainly a whole number"),
        ("-4", "3-4", "row 3, column `cost`: `3-4` is not a number"),
        ("-4", "3¹", "row 3, column `cost`: `3¹` is not a number"),
        ("-4", "1/2", "row 3, column `cost`: `1/2` is not a number"),
        ("Café Room", "Actions,,,,\nCafé Room", "row 3 has a name and nothing else"),
        ("yes", "3", "row 3, column `is_action`: this is a number, but a truth value"),
        ("Café Room", "COPPER", "row 3, column `name`: `copper` is in row 2 too"),
        ("Café Room", "", "row 3, column `name` has no name"),
        ("One coin.", "One, or two", "row 2 has more cells than the header"),
        ("name,", "title,", "no row of this sheet has a column headed `name`"),
        ("suit,", "Cost,", "row 1 has two columns headed `cost`"),
        ("cost,", "costs,", "`Card` has no field `cost`"),
        ("Copper", "Clubs", "`clubs` is already declared"),
        ('not."', "not.", "row 3 has a quote that is never closed"),
        ("Copper,0,no,clubs,One coin.\n", "".join(f"card {n},1\n" for n in range(300)), "at most 256 values"),
    ],
)
def test_a_mistake_is_placed(tmp_path, old, new, message):
    with pytest.raises(rulespec.RulesError, match=message):
        load(tmp_path, CLEAN.replace(old, new))


def test_declared_columns_are_demanded_and_give_defaults(tmp_path):
    rules = RULES.replace("enum Card ", 'enum Card(cost = 7, text = "Nothing.") ')
    assert table(load(tmp_path, "name,cost,is action,suit,text\nx 1,,no,clubs,\nx 2,1,no,clubs,5", rules)) == [
        "x_1: 7 false false Nothing.",
        "x_2: 1 false false 5",
    ]
    with pytest.raises(rulespec.RulesError, match="row 1 has no column headed `cost`"):
        load(tmp_path, CLEAN.replace("cost", "price"), rules)


def test_a_second_sheet_that_lacks_a_column_is_named(tmp_path):
    (tmp_path / "more.csv").write_text("name;suit\nCook;clubs", encoding="utf-8")
    game = load(tmp_path, CLEAN, RULES + 'extend enum Card from "more.csv"')
    with pytest.raises(rulespec.RulesError, match=r"cook has no `cost`: more\.csv has no such column"):
        game.start().play("cook")


def test_an_entry_can_be_a_pattern_and_a_value_is_typed_as_the_sheet_has_it(tmp_path):
    rules = 'game "G"\nplayers red\nboard 3 by 3\nenum Card from "cards.csv"\n'
    rules += 'move go:\n    choose k in Card\n    say "{k.moves of b2}"'
    game = load(tmp_path, "name;moves\nRed Fox;forward | left\nCrab;Backward\nLog;", rules)
    assert table(game) == ["{a2, b3}", "{b1}", "{}"]
    assert game.start().play("Red Fox").steps[-1] == "red_fox"


@pytest.mark.parametrize(
    ("name", "message"),
    [("../cards.csv", "outside"), ("/cards.csv", "outside"), ("cards.xlsx", "not a sheet"), ("card.csv", "cards.csv")],
)
def test_only_a_sheet_in_the_folder_is_read(tmp_path, name, message):
    with pytest.raises(rulespec.RulesError, match=message):
        load(tmp_path, CLEAN, RULES.replace("cards.csv", name))


def test_saving_the_sheet_reloads_the_game_and_a_copy_keeps_the_old_one(tmp_path):
    game, watcher = load(tmp_path, CLEAN), Watcher()
    rules = rules_of(game)
    watcher.watch(rules.spec.paths)
    copy = pickle.dumps(game)
    (tmp_path / "cards.csv").write_text(CLEAN + "Gold,6,no,clubs,Three coins.\n", encoding="utf-8")
    assert watcher.has_news()
    reloaded = watcher.reload(rules, {})
    assert reloaded != rules
    assert reloaded.components.enums["Card"][-1] == "gold"
    assert table(pickle.loads(copy)) == EXPECTED
