"""What a rule file says that players see reaches the board screen and the line REPL."""

import json
from pathlib import Path

import pytest

from _rulespec.session.saves import Pin
from _rulespec.terminal.screen.controller import Screen
from _rulespec.terminal.screen.frame import draw_frame
from tests.terminal.driver import session_of

# It deals Ann the 9, Bob the 8, and Ann the 7.
SEED = 31
DRAWS = """game "Draws"
players ann called "Ann", bob called "Bob"
neutral piece card(rank = 1) shown "r{rank}" called "rank {rank}"
zone stock holds 4
zone hand holds 4 per player sorted by rank
setup:
    for n in [6, 7, 8, 9]: place card(rank = n) in stock
    hide stock
    shuffle stock
move draw told "{me} draws the {last(hand).piece}":
    move last(stock) -> hand
    show hand to me
end gone when none(stock): draw
"""


def drawn(screen, columns=80, rows=23, colour=True):
    lines = draw_frame(screen, columns, rows, colour).lines()
    return "\n".join("".join(text for _, text in line).rstrip() for line in lines)


def screen_after(game, *steps, **options):
    screen = Screen(session_of(game, **options))
    for step in steps:
        screen.submit(step)
    return screen


@pytest.fixture
def draws():
    Path("draws.game").write_text(DRAWS)
    return "draws.game"


def test_stones_differ_in_shape_and_are_letters_without_colour():
    screen = screen_after("expansao")
    assert drawn(screen).splitlines()[1].split()[:8] == ["7", "●", *"·····", "◉"]
    assert drawn(screen, colour=False).split()[:8] == ["7", "x", *"·····", "o"]


def test_the_log_has_sentences_and_what_to_type():
    assert "1 Red jumps from a7 to c5. a7c5" in drawn(screen_after("expansao", "a7c5"))


def test_a_clan_is_shown_by_its_name_and_typed_as_declared_and_its_power_stays_in_sight():
    screen = screen_after("pocket_cats")
    assert "[Royal Claws]" in drawn(screen)
    screen.submit("royal_claws")
    screen.submit("crooks")
    text = drawn(screen)
    assert "Royal Claws: Cats 1 2 3 4," in text and "Crooks: Cats" in text and "offer" not in text.lower()
    assert "crooks" in text.partition("─" * 20)[2]
    short = drawn(screen, rows=17)
    assert "…" in short and "2 Second picks" in short


def test_a_roll_is_drawn_as_a_die():
    screen = screen_after("pig", "roll")
    [roll] = screen.perspective.scene.dice
    assert drawn(screen).count("●") == drawn(screen, colour=False).count("●") == roll


def test_a_hand_is_sorted_on_the_screen_and_the_log_keeps_secrets(draws):
    screen = screen_after(draws, players="human,random", seed=SEED)
    for _ in range(3):
        screen.play(screen.session.position.legal_steps()[0])
    text = drawn(screen)
    assert text.index(" r7 ") < text.index(" r9 ")
    assert "Ann draws the rank 9." in text and "Bob draws the face-down piece." in text and "8" not in text


def test_no_sentence_tells_a_secret_to_whoever_shares_the_keyboard(draws, run):
    screen = screen_after(draws, "", "draw", seed=SEED)
    assert "Hand the keyboard to Bob" in drawn(screen) and "Ann draws the face-down piece." in drawn(screen)
    screen.confirm()
    assert "Ann draws the face-down piece." in drawn(screen)
    printed = run(f"play {draws} --players human", "draw", "draw")
    assert "bob plays draw\nBob draws the face-down piece.\n" in printed and "draws the rank" not in printed
    assert "ann plays draw\nAnn draws the rank 9.\n" in run(
        f"play {draws} --players human,random --seed {SEED}", "draw"
    )


def test_notes_follow_their_steps_and_stay_text(run):
    run("play expansao --players human", "b6", "b2", "save game.json")
    pins = [Pin(0, "red", "Good luck"), Pin(1, "blue\n", "Why?\x1b[2J\nred to move")]
    saved = json.loads(Path("game.json").read_text()) | {"notes": [pin._asdict() for pin in pins]}
    Path("game.json").write_text(json.dumps(saved))
    printed = run("replay game.json --plain")
    assert "\nNote by red: Good luck\n" in printed
    assert "red plays b6 (clone)\nNote by blue\\n: Why?\\x1b[2J red to move\nblue plays b2" in printed
    screen = screen_after("expansao", "b6")
    screen.session.pins = pins
    text = drawn(screen)
    assert text.index("Good luck") < text.index("1 Red") < text.index("Why?\\x1b[2J")
