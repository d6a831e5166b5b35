"""What a rule file says that players see."""

import os
import random
import re
import unicodedata
from pathlib import Path

import pytest

import rulespec
from _rulespec.api.game import rules_of
from _rulespec.model import Observation, Position, manual
from _rulespec.model.events import with_events
from _rulespec.model.observation import WATCHER, observed_by
from _rulespec.model.scene import scene_of
from _rulespec.model.wording import called, said, told
from _rulespec.testing.mutate.mutants import Workbench
from tests.games.library import load

BASE = """game "Looks"
players red, dark_blue
board 3 by 3
piece stone letters "xo"
var at_stake = 4
move put:
    choose to in empty
    place my stone at to
    set at_stake = at_stake + 1
end full when none(empty)
"""
SECRETS = """game "Secrets"
players red, blue
board 4 by 1
piece spy(rank = 1)
piece bomb
zone hand holds 4 per player sorted by rank
setup:
    place red spy(rank = 7) at a1
    place blue spy(rank = 8) at b1
    place blue bomb at c1
    for n in [3, 1, 2]: place red spy(rank = n) in hand(red)
    hide occupied | hand(red)
    shuffle occupied
    show hand(red) - hand1(red) to red
move turn_up told "{c.piece}, once a {before(c.piece)}, with rank {before(a1.rank)}, {change(count(mine))} more":
    choose c in board & face_down
    reveal c
end done when none(board & face_down)
panel "{count(bomb)} {count(pieces(red))} {a1.rank} {a1.kind} {b1.piece} {count(face_down & board)}"
panel "a bomb" when a1 is bomb
shade bomb
fence pieces(blue)
"""


def rules_from(text, **options):
    return rules_of(rulespec.loads(text, **options))


def played(rules, steps="", seed=0, viewer=None):
    """Gives the last scene, and the sentence of each step."""
    position, viewer, log = Position.start(rules, seed), rules.players[0] if viewer is None else viewer, []
    for text in steps.split():
        step = position.steps_by_text()[text]
        before, position = position, position.after(step)
        log.append(told(observed_by(before, viewer), step, observed_by(position, viewer)))
    return scene_of(observed_by(position, viewer)), log


def variant(lines, parent="expansao"):
    game = rulespec.loads(f'game "Mine" extends "{parent}"\n{lines}')
    assert game.warnings == ()
    return rules_of(game)


def test_a_file_with_no_looks_is_shown_plainly():
    scene, log = played(rules_from(BASE), "a1 b2")
    assert log == ["Red plays a1.", "Dark blue plays b2."]
    assert [(each.name, each.caption) for each in scene.figures.values()] == [
        ("red stone", ""),
        ("dark blue stone", ""),
    ]
    assert scene.panels == {"": ("At stake: 6",), "red": (), "dark_blue": ()}
    assert (scene.shades, scene.fences, scene.is_lined, scene.legend.names["dark_blue"]) == ({}, (), False, "dark blue")


def test_shades_fences_and_panels():
    looks = """look board lined
look var at_stake quiet
shade rows(1)
shade mine for me
shade z9 when false
fence([rows(1), rows(2)])
fence a1, {}
panel "{mine}: {count(mine) > 0}"
panel "no {first(theirs & mine as red) as red}"
panel "{1 / (at_stake - 5)}"
"""
    scene, _ = played(rules_from(BASE + looks), "a1")
    assert (scene.is_lined, scene.shades) == (True, {0: "red", 1: "", 2: ""})
    assert scene.fences == ({0, 1, 2}, {3, 4, 5}, {0})
    assert scene.panels == {"": ("No none",), "red": ("A1: yes",), "dark_blue": ("None: no",)}


def test_the_example_in_the_reference_reads_as_it_says():
    page = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
    rules = rules_from(re.search(r'game "Trumps".*?(?=```)', page, re.S)[0])
    scene, log = played(rules, "hand3")
    assert log == ["Ann lays the ace of Hearts."] and scene.panels[""] == ("Hearts were led. Beats any other suit.",)
    assert all(text in page for text in (*log, *scene.panels[""]))
    assert [scene.figures[cell].name for cell in scene.slots["ann.hand"]] == [
        "2 of Hearts",
        "ace of Clubs",
        "2 of Clubs",
    ]
    assert [scene.figures[cell].caption for cell in scene.slots["ann.hand"]] == ["2", "A", "2"]


def test_pocket_cats_speaks_of_its_clans_as_people_do():
    rules = rules_of(load("pocket_cats"))
    scene, log = played(rules, "royal_claws crooks")
    assert log == ["First picks the Royal Claws.", "Second picks the Crooks."]
    assert scene.panels[""] == () and scene.panels["first"][0].startswith("Royal Claws: Cats 1 2 3 4, Chief 5.")
    assert called(rules, "power_cats") == "Power Cats" and dict(manual.sections(rules))["Clan"][0][0] == "Royal Claws"


def test_a_move_is_told_once_all_that_it_names_is_chosen():
    rules = variant('look move flip told "{me} flips {tile} and swaps it with {other}"', "pocket_cats")
    assert played(rules, "crooks gourmets a1 b1")[1][-1] == "First flips a1 and swaps it with b1."


def test_a_die_is_shown_if_a_say_prints_it():
    start = Position.start(rules_of(load("pig")), 1)
    after = start.after(roll := start.steps_by_text()["roll"])
    assert scene_of(Observation.of(after)).dice == (4,)
    assert said(after) == [with_events(start, roll)[1][0].sentence] == ["The die shows 4: First has 4 at stake."]
    assert after.log == ("The die shows 4: first has 4 at stake.",)
    throw = 'move throw:\n for n in 1..2:\n  roll d in 5..5\n  roll unsaid in 1..6\n  say "{d}"\n  say "{n}, {d}!"\n'
    assert played(rules_from(BASE + throw), "throw")[0].dice == (5, 5)


def test_a_piece_with_one_number_to_six_is_a_die():
    rules = rules_from(
        BASE + "neutral piece die(face = 3 in 1..6)\npiece king\nsetup:\n place die at a1\n place my king at b1"
    )
    assert [(each.pips, each.caption) for each in played(rules)[0].figures.values()] == [(3, "D 3"), (0, "K")]


def test_what_needs_an_unseen_piece_is_not_told():
    rules = rules_from(SECRETS)
    scene, _ = played(rules)
    assert (scene.panels[""], scene.shades, scene.fences) == (("? ? ? ? face-down piece 3",), {}, ())
    assert [rules.topology.names[cell] for cell in scene.slots["red.hand"]] == ["red.hand2", "red.hand3", "red.hand1"]
    assert list(played(rules, viewer=WATCHER)[0].slots["red.hand"]) == sorted(scene.slots["red.hand"])
    assert played(rules, "c1")[1][0].endswith(", once a face-down piece, with rank ?, ? more.")


def test_unseen_pieces_may_be_of_several_kinds():
    text = """game "Pets"
players one
board 2 by 1
piece cat
piece dog
setup:
    place cat at a1
    place dog at b1
    hide board
    shuffle board
move wait
panel "{any(cat) and any(dog)} {min(count(cat), count(dog))}"
"""
    assert scene_of(Observation.of(Position.start(rules_from(text)))).panels[""] == ("? ?",)


@pytest.mark.parametrize("name", ["pocket_cats", "crazy_eights", "kuhn_poker", "secrets"])
def test_positions_that_look_alike_give_equal_scenes_and_sentences(name):
    chance, compared = random.Random(1), 0
    position = Position.start(rules_from(SECRETS) if name == "secrets" else rules_of(load(name)), 3)
    while not position.over and len(position.history) < 30:
        step = chance.choice(position.legal_steps())
        after = position.after(step)
        for seat in (0, 1):
            twins = [each.redealt(seat, list.reverse) for each in (position, after)]
            twins[0].chapter, twins[1].chapter = position.chapter, after.chapter
            (old, new), (old_twin, new_twin) = (
                [Observation(p, seat) for p in pair] for pair in ((position, after), twins)
            )
            assert scene_of(new) == scene_of(new_twin) and told(old, step, new) == told(old_twin, step, new_twin)
            compared += twins[1].data != after.data
        position = after
    assert compared


@pytest.mark.parametrize(
    "word", ["shade", "fence", "panel", "look", "called", "marked", "picture", "told", "sorted", "quiet", "lined"]
)
def test_no_word_is_reserved(word):
    text = BASE.replace("stone", word).replace("place my", "place red") + f"move {word}: choose {word} in {word}\n"
    assert rules_from(text + f"rule {word}\nsetup: do {word}").program.warnings == ()


def test_a_word_of_the_looks_may_be_dropped_as_a_name(tmp_path):
    (tmp_path / "old.game").write_text(BASE + "move told\nvar quiet = 0\nlet look = 1")
    (tmp_path / "new.game").write_text('game "New" extends "old"\ndrop move told\ndrop var quiet\ndrop let look')
    assert list(rulespec.load(tmp_path / "new.game").start().variables) == ["at_stake"]


def test_looks_leave_the_program_alone():
    plain, dressed = (
        rules_from(BASE),
        rules_from(BASE + 'let age = turns\npanel "{age}"\nlook move put told "{change(age)}"'),
    )
    assert not dressed.program.reads_turns and dressed.program.warnings == ()
    assert Position.start(plain).data == Position.start(dressed).data


def test_looks_are_not_mutated():
    plain, shaded = (rules_from(BASE + looks) for looks in ("", "let home = rows(1)\nshade home | rows(2)"))
    assert len(Workbench(shaded.spec, shaded.components.looks.helpers).mutants) == len(Workbench(plain.spec).mutants)


@pytest.mark.parametrize(
    ("parent", "lines"),
    [
        ("go", "replace board hex 3 by 3"),
        ("go", "replace option size = 3\nreplace board 2 by 2"),
        ("hex", "drop let home\ndrop position\nreplace end connected when none(empty)\ndrop let goal"),
        ("expansao", "replace move jump: choose c in far of mine\nvar converted = 0\nhint = converted"),
        ("breakthrough", "replace players ann, bob\ndrop setup"),
    ],
)
def test_an_inherited_look_that_no_longer_fits_is_left_out(parent, lines):
    rules = variant(lines, parent)
    first = Position.start(rules)
    assert played(rules, "" if first.over else first.legal_steps()[-1].text)[0].is_lined == (
        parent == "go" and "hex" not in lines
    )


def test_a_variant_changes_looks_without_changing_play():
    lines = 'drop lined\nreplace shade a1\ndrop panel\ndrop quiet ko\ndrop told drop\nlook move pass told "no"'
    rules = variant(lines + '\nlook player black called "Kuro"', "go")
    scene, log = played(rules, "b2 pass")
    assert (scene.is_lined, scene.shades, scene.panels[""], scene.panels["white"]) == (
        False,
        {0: ""},
        ("Ko: none",),
        (),
    )
    assert log == ["Kuro plays drop at b2.", "No."] and rules.program.position


@pytest.fixture
def pictured(tmp_path):
    (folder := tmp_path / "game" / "art").mkdir(parents=True)
    for path in (folder / "red.svg", folder / unicodedata.normalize("NFD", "pé.png"), tmp_path / "secret.png"):
        path.write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')

    def load_with(name):
        text = f'{BASE}look piece stone picture "{name}"\n'.replace("piece stone letters", "piece stone(n = 0) letters")
        (folder.parent / "it.game").write_text(text, encoding="utf-8")
        return rules_of(rulespec.load(folder.parent / "it.game"))

    return folder, load_with


def test_a_missing_picture_is_a_warning(pictured):
    folder, load_with = pictured
    rules = load_with("art\\{owner}.svg")
    assert [each.message for each in rules.program.warnings] == ["there is no picture called `art\\dark_blue.svg`"]
    assert [each.picture for each in played(rules, "a1 b1")[0].figures.values()] == [
        (folder.resolve() / "red.svg", True),
        None,
    ]
    assert load_with("art/rad.svg").program.warnings[0].hint == "did you mean `art/red.svg`?"
    assert played(load_with("art/pé.png"), "a1")[0].figures[0].picture.tells_owner is False


@pytest.mark.parametrize(
    "name", ["../secret.png", "art\\..\\..\\secret.png", "/secret.png", "C:x.png", "it.game", "big.png"]
)
def test_a_picture_is_a_small_file_in_the_folder(pictured, name):
    folder, load_with = pictured
    (folder.parent / "big.png").write_bytes(bytes(2**20 + 1))
    with pytest.raises(rulespec.RulesError, match=r"it\.game:11:26"):
        load_with(name)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_link_may_not_lead_out_of_the_folder(pictured):
    folder, load_with = pictured
    (folder / "0.png").symlink_to(folder.parents[1] / "secret.png")
    with pytest.raises(rulespec.RulesError, match="leads out"):
        load_with("art/0.png")
    assert played(load_with("art/{n}.png"), "a1")[0].figures[0].picture is None


def test_kinds_that_begin_alike_are_marked_with_their_letters():
    kinds = 'piece king letters "Kk"\npiece knight letters "Nn"\nsetup: place red king at a1\n'
    rules = rules_from(BASE.replace("var at_stake", kinds + "var at_stake"))
    legend = scene_of(Observation.of(Position.start(rules, 0))).legend
    assert [figure.caption for figure in legend.samples] == ["X", "K", "N"]


def test_a_value_is_drawn_without_its_underscores():
    cards = (
        'enum Name = net_mender, pilot\nneutral piece card(name = net_mender) shown "{name}"\nsetup: place card at a1\n'
    )
    rules = rules_from(BASE.replace("var at_stake", cards + "var at_stake"))
    [figure] = scene_of(Observation.of(Position.start(rules, 0))).figures.values()
    assert (figure.caption, figure.words) == ("net mender", ("net", "mender"))


def test_a_choice_that_is_not_written_is_not_told():
    choices = 'choose from in empty written ""\n    choose to in empty written "{from}/{to}"'
    before = Position.start(rules_from(BASE.replace("choose to in empty", choices)), 0)
    step = next(step for step in before.legal_steps() if step.text == "a1/b1")
    assert told(observed_by(before, "red"), step, observed_by(before.after(step), "red")) == "Red plays a1/b1."
