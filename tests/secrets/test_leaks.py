"""`rulespec test` finds each way of giving a secret away, and neither views nor the computer give away any other."""

import re
from typing import NamedTuple

import pytest

import rulespec
from tests.secrets.small import small, source, who_can_tell

DEALT = """
neutral piece card(high = false) shown "{high}"
zone deck holds 2
zone hand holds 2 per player
zone laid holds 1
setup:
    for h in [true, false]: place card(high = h) in deck
    hide deck
    shuffle deck
"""


class Leak(NamedTuple):
    """`>>` stands before the statement that is to blame."""

    message: str
    rules: str
    turns: int = 1

    @property
    def text(self):
        return source(f"{self.rules}end done when turns == {self.turns}: draw\n")


LEAKS = {
    "steps": Leak(
        "the legal steps give away a secret to ann",
        DEALT + "move take:\n    >>choose c in {x in deck where x.high}\n    reveal c\n",
    ),
    "asked": Leak(
        "whether this is asked gives away a secret to (ann|cy)",
        DEALT
        + """\
    deal 1 from deck to hand(bob)
    show hand(bob) to bob
move attack:
    set total = 1
    as bob:
        >>may:
            choose c in {x in hand where x.high}
            reveal c
            set total = 0
""",
    ),
    "named": Leak(
        "this step's text names a piece that (bob|cy) has not seen",
        DEALT
        + """\
    deal 2 from deck to hand(ann)
    show hand(ann) to ann
move lay:
    >>choose c in hand written "{c.high}"
    move c -> laid
""",
    ),
    "chosen": Leak(
        "this choice is told to (bob|cy), and so is the secret that it decides",
        "move pick:\n    >>choose n in 1..3\n    set note = n\n",
        turns=2,
    ),
    "hidden late": Leak(
        "ann has seen these pieces: they were face up before this",
        "setup:\n    roll f in 1..6\n    place die(face = f) in cup\n    >>hide cup\nmove go: set total = 1\n",
    ),
}
GUESS = """
game "Secret die"
players ann, bob
neutral piece die(face = 1) shown "{face}"
zone cup holds 1
var guessed = 0
setup:
    roll f in 1..6
    HIDING
    show cup to bob
move guess:
    choose n in 1..6
    set guessed = n
end right when guessed == cup1.face: ann wins
end wrong when guessed > 0: bob wins
"""
# Merlin sees the spy, who must not learn which of the others he is.
NIGHT = """
enum Role = servant, merlin, spy
neutral piece card(role = servant) shown "{role}"
zone deck holds 2
zone identity holds 1 per player
let seer = only({p in players where identity1(p).role == merlin})
setup:
    for r in [merlin, servant]: place card(role = r) in deck
    hide deck
    shuffle deck
    for p in {bob, cy}: deal 1 from deck to identity(p)
    place card(role = spy) in identity(ann) face down
    for p in players: show identity(p) to p
    show identity(ann) to seer
move accuse:
    choose p in players - {me}
    set total = 1
"""


@pytest.fixture
def tested(run, write, less_effort):
    return lambda text: run("test", write(text), "--games", 10)


@pytest.mark.parametrize("sort", LEAKS)
def test_a_leak_is_reported_with_its_line_and_two_states(tested, sort):
    text = LEAKS[sort].text
    before = text[: text.index(">>")].split("\n")
    result = tested(text.replace(">>", ""))
    report = result.out + result.err
    assert result.status == 1
    assert re.search(rf"error: {LEAKS[sort].message}\n +--> mine.game:{len(before)}:", report), report
    one, other = re.search(r"can tell this state: (.*)\n +from this one: (.*)", report).groups()
    assert one != other
    assert "`openly`" in report


@pytest.mark.parametrize("sort", LEAKS)
def test_openly_says_that_a_leak_is_meant(tested, sort):
    result = tested(LEAKS[sort].text.replace(">>", "openly "))
    assert result.status == 0, result.out + result.err


@pytest.mark.parametrize("sort", ["named", "chosen"])
def test_choosing_secretly_mends_the_leak(tested, sort):
    result = tested(LEAKS[sort].text.replace(">>", "secretly "))
    assert result.status == 0, result.out + result.err


@pytest.mark.parametrize(
    ("hiding", "least", "most"),
    [
        ("place die(face = f) in cup face down", 8, 32),
        ("place die(face = f) in cup\n    hide cup\n    shuffle cup", 8, 32),
        ("place die(face = f) in cup face down\n    show cup to ann", 120, 120),
    ],
    ids=["face down", "shuffled alone", "shown"],
)
def test_the_computer_guesses_a_die_one_time_in_six_unless_it_has_seen_it(hiding, least, most):
    game, computer = rulespec.loads(GUESS.replace("HIDING", hiding)), rulespec.Computer(effort=50, engine="core")
    winners = [start.play(computer(start.view("ann"))).winner for start in map(game.start, range(120))]
    assert least <= winners.count("ann") <= most


def test_a_view_does_not_name_who_else_has_looked():
    game = small(NIGHT)
    by_role = {state.piece_at("bob.identity1").shown: state for state in map(game.start, range(10))}
    bob_sees, cy_sees = by_role["merlin"], by_role["servant"]
    assert [state.view("bob").piece_at("ann.identity1").shown for state in (bob_sees, cy_sees)] == ["spy", "?"]
    assert who_can_tell(bob_sees, cy_sees) == ["bob", "cy"]
    assert bob_sees.view("ann").text() == cy_sees.view("ann").text()
    imagined = {bob_sees.view("ann").sample(seed).piece_at("bob.identity1").shown for seed in range(20)}
    assert imagined == {"merlin", "servant"}
