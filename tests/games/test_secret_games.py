"""Games with secrets against OpenSpiel: the same steps, the same returns, and as many information states."""

import random
import re
from itertools import product

import pytest

from _rulespec.api.game import position_of
from tests.counting import perft
from tests.games.library import load

pyspiel = pytest.importorskip("pyspiel")

LETTERS = "abcdefghijklmnopqrstuvwxyz"


def offered(theirs, text=str):
    """Their legal actions, by our text for each."""
    return {text(theirs.action_to_string(action)): action for action in theirs.legal_actions()}


def step_both(ours, theirs, actions, chance, among=None):
    assert ours.player == ours.game.players[theirs.current_player()], ours.steps
    assert sorted(map(str, ours.moves())) == sorted(actions), ours.steps
    step = chance.choice(sorted(among or actions))
    theirs.apply_action(actions[step])
    return ours.play(step)


def pieces_in(state, zone, size):
    return [piece for slot in range(1, size + 1) if (piece := state.piece_at(f"{zone}{slot}"))]


def assert_same_results(ours, theirs):
    assert list(ours.results.values()) == [["draw", "win", "loss"][int(points)] for points in theirs.returns()]


def assert_same_payoffs(ours, theirs):
    assert ours.over
    assert [points for (points,) in ours.scores.values()] == theirs.returns(), ours.steps


def games(name, count, parameters=None, options=None, their_name=None):
    """Our start, theirs and a source of steps, for each seed."""
    game = pyspiel.load_game(their_name or name, parameters or {})
    for seed in range(count):
        yield load(name, **options or {}).start(seed), game.new_initial_state(), random.Random(seed)


def test_rock_paper_scissors():
    for throws in product(range(3), repeat=2):
        ours, theirs, _ = next(games("rock_paper_scissors", 1, their_name="matrix_rps"))
        for player, throw in enumerate(throws):
            ours = ours.play(theirs.action_to_string(player, throw))
        theirs.apply_actions(list(throws))
        assert_same_results(ours, theirs)


@pytest.mark.parametrize(("cards", "order"), [(13, "random"), (4, "random"), (5, "descending")])
def test_goofspiel(cards, order):
    options = {"cards": cards, "shuffled": order == "random"}
    for ours, theirs, chance in games("goofspiel", 30, {"num_cards": cards, "points_order": order}, options):
        while not theirs.is_terminal():
            if theirs.is_chance_node():
                theirs.apply_action(pieces_in(ours, "prizes", cards)[-1].attributes["worth"] - 1)
            bids = []
            for player in range(2):
                assert [int(str(move)) - 1 for move in ours.moves()] == theirs.legal_actions(player)
                bids.append(chance.choice(theirs.legal_actions(player)))
                ours = ours.play(str(bids[-1] + 1))
            theirs.apply_actions(bids)
        for _ in range(2):  # They play the last cards unasked.
            (last,) = ours.moves()
            ours = ours.play(last)
        assert_same_results(ours, theirs)


@pytest.mark.parametrize(("dice", "sides"), [(1, 6), (2, 2), (5, 6)])
def test_liars_dice(dice, sides):
    parameters, options = {"numdice": dice, "dice_sides": sides}, {"dice": dice, "sides": sides}
    for ours, theirs, chance in games("liars_dice", 100, parameters, options):
        for player in ours.game.players:
            for die in pieces_in(ours, f"{player}.cup", dice):
                theirs.apply_action(die.attributes["face"] - 1)
        while not theirs.is_terminal():
            actions = offered(theirs, str.lower)
            # Random bids soar, and are then nearly always lies.
            ours = step_both(ours, theirs, actions, chance, {*list(actions)[:sides], *actions.keys() & {"liar"}})
        assert_same_results(ours, theirs)


def test_leduc_poker():
    cards = ["Jh", "Js", "Qh", "Qs", "Kh", "Ks"]
    for ours, theirs, chance in games("leduc_poker", 300):
        dealt = iter(["opener.hand1", "dealer.hand1", "table1"])
        while not theirs.is_terminal():
            if theirs.is_chance_node():
                theirs.apply_action(cards.index(ours.piece_at(next(dealt)).shown))
                continue
            actions = offered(theirs, str.lower)
            if "fold" not in actions:
                actions = {"check": actions["call"], "bet": actions["raise"]}
            ours = step_both(ours, theirs, actions, chance)
        assert_same_payoffs(ours, theirs)


def test_phantom_tic_tac_toe():
    for ours, theirs, chance in games("phantom_tic_tac_toe", 200, their_name="phantom_ttt"):
        while not theirs.is_terminal():
            actions = {f"{LETTERS[action % 3]}{action // 3 + 1}": action for action in theirs.legal_actions()}
            ours = step_both(ours, theirs, actions, chance)
        assert_same_results(ours, theirs)


@pytest.mark.parametrize(
    ("size", "ships", "shots", "repeats", "count"), [(10, 5, 50, True, 3), (5, 3, 25, False, 15), (3, 2, 7, True, 40)]
)
def test_battleship(size, ships, shots, repeats, count):
    lengths = [2, 3, 3, 4, 5][:ships]
    parameters = {
        "board_width": size,
        "board_height": size,
        "num_shots": shots,
        "allow_repeated_shots": repeats,
        "ship_sizes": f"[{';'.join(map(str, lengths))}]",
        "ship_values": f"[{';'.join('1' * ships)}]",
    }

    def text(action):
        row, column = map(int, re.search(r"(\d+), (\d+)", action).groups())
        is_shot = "shoot" in action
        if is_shot == action.startswith("Pl1"):  # The first player's ocean is the eastern one.
            column += size + 1
        if is_shot:
            return f"{LETTERS[column]}{row + 1}"
        more = lengths[len(theirs.history()) // 2] - 1
        east, north = (more, 0) if "horizontally" in action else (0, more)
        return f"{LETTERS[column]}{row + 1}-{LETTERS[column + east]}{row + north + 1}"

    options = {"size": size, "ships": ships, "shots": shots, "repeats": repeats}
    for ours, theirs, chance in games("battleship", count, parameters, options):
        while not theirs.is_terminal():
            ours = step_both(ours, theirs, offered(theirs, text), chance)
        assert_same_payoffs(ours, theirs)


def deal_hands(ours, theirs, text):
    hands = [pieces_in(ours, f"{player}.hand", 13) for player in ours.game.players]
    for cards in zip(*hands, strict=True):
        for card in cards:
            theirs.apply_action(offered(theirs, text)[card.shown])


@pytest.mark.parametrize("count", [25, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("passing", [True, False])
def test_hearts(passing, count):
    def text(card):
        return card[0] + card[1].lower()

    for ours, theirs, chance in games("hearts", count, {"pass_cards": passing}, {"passing": passing}):
        seats = ours.variables["seats_passed"]
        theirs.apply_action(seats)
        deal_hands(ours, theirs, text)
        for _ in range(4 if seats else 0):
            actions = offered(theirs, text)
            cards = chance.sample(sorted(actions), 3)
            ours = ours.play(",".join(cards))
            for card in cards:
                theirs.apply_action(actions[card])
        while not theirs.is_terminal():
            ours = step_both(ours, theirs, offered(theirs, text), chance)
        assert_same_payoffs(ours, theirs)


@pytest.mark.parametrize("count", [30, pytest.param(500, marks=pytest.mark.slow)])
def test_spades(count):
    """OpenSpiel never counts spades as broken."""

    def text(action):
        return action[1] + action[0].lower() if action[0] in "CDHS" else action.lower()

    for ours, theirs, chance in games("spades", count, options={"breaking": False}):
        deal_hands(ours, theirs, text)
        highest = chance.choice([1, 4, 13])  # Low bids are made, and earn bags.
        while not theirs.is_terminal():
            actions = offered(theirs, text)
            ours = step_both(ours, theirs, actions, chance, list(actions)[: highest + 1] if "nil" in actions else None)
        assert_same_payoffs(ours, theirs)


HANABI_COLOURS = {colour[0].upper(): colour for colour in ("red", "yellow", "green", "white", "blue")}


def hanabi_steps(ours, theirs, slots):
    """Their cards close up and a new one comes last; `slots` has our slot for each."""
    seat, players = theirs.current_player(), ours.game.players

    def text(action):
        verb, *words = action.strip("()").split()
        if verb == "Reveal":
            return f"{players[(seat + int(words[1])) % len(players)]}:{HANABI_COLOURS.get(words[3], words[3])}"
        return f"{verb.lower()}:{slots[ours.player][int(words[0])]}"

    return offered(theirs, text)


def careful_steps(ours, actions):
    """Steps that burn no fuse, by a player who peeks: random play would end long before the deck."""
    heights = {card.attributes["colour"]: card.attributes["number"] for card in pieces_in(ours, "fireworks", 5)}
    plays = {step: ours.piece_at(f"{ours.player}.hand{step[-1]}").attributes for step in actions if "play" in step}
    fitting = [step for step, card in plays.items() if card["number"] == heights.get(card["colour"], 0) + 1]
    return fitting or actions.keys() - plays.keys()


@pytest.mark.parametrize("table", [2, 3, 4, 5])
def test_hanabi(table):
    def deal(player, slot):
        card = ours.piece_at(f"{player}.hand{slot}").attributes
        theirs.apply_action(offered(theirs)[f"(Deal {card['colour'][0].upper()}{card['number']})"])
        slots[player].append(slot)

    endings = set()
    for ours, theirs, chance in games("hanabi", 10, {"players": table}, {"table": table}):
        slots = {player: [] for player in ours.game.players}
        for player, slot in product(slots, range(1, 6 if table <= 3 else 5)):
            deal(player, slot)
        care = chance.choice([0.5, 1])
        while not theirs.is_terminal():
            player, actions = ours.player, hanabi_steps(ours, theirs, slots)
            among = careful_steps(ours, actions) if chance.random() < care else None
            ours = step_both(ours, theirs, actions, chance, among)
            verb, _, slot = ours.steps[-1].partition(":")
            if verb in ("play", "discard"):
                slots[player].remove(int(slot))
                if theirs.is_chance_node():
                    deal(player, int(slot))
        assert_same_payoffs(ours, theirs)
        endings.add(ours.ending)
    assert endings >= {"blown_up", "show_over"}


def test_phantom_tic_tac_toe_has_a_turn_for_each_try():
    assert perft(position_of(load("phantom_tic_tac_toe").start()), 5) == 36_288


def information_states(game, seeds):
    """For each player, how many views have a choice in them. The seeds must bring about every run of chance."""
    views = {player: set() for player in game.players}

    def walk(state):
        moves = state.moves()
        if len(moves) > 1:
            views[state.player].add(state.view(state.player))
        for move in moves:
            walk(state.play(move))

    for seed in seeds:
        walk(game.start(seed))
    return [len(seen) for seen in views.values()]


def seeds_that_differ(game, wanted):
    """One seed for each way that chance can go, told apart by where taking the first step always leads."""
    found = {}
    for seed in range(10_000):
        state = game.start(seed)
        while not state.over:
            state = state.play(state.moves()[0])
        found.setdefault(state.text(), seed)
        if len(found) == wanted:
            return found.values()
    raise AssertionError(f"chance went only {len(found)} ways")


@pytest.mark.parametrize(
    ("name", "options", "deals", "count"),
    [
        ("rock_paper_scissors", {}, 1, 1),
        ("goofspiel", {"cards": 3, "shuffled": False}, 1, 10),
        ("goofspiel", {"cards": 4, "shuffled": False}, 1, 135),
        ("goofspiel", {"cards": 3}, 6, 57),
        pytest.param("goofspiel", {"cards": 4}, 24, 3028, marks=pytest.mark.slow),
        ("leduc_poker", {}, 120, 468),
        ("liars_dice", {"dice": 2, "sides": 2}, 9, 192),
        pytest.param("liars_dice", {}, 36, 6144, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_a_player_tells_apart_as_many_states_as_in_openspiel(name, options, deals, count):
    game = load(name, **options)
    assert information_states(game, seeds_that_differ(game, deals)) == [count, count]
