"""Whole games through the real application, by mouse and by keys."""

import random

import pytest

from _rulespec.api.game import rules_of
from _rulespec.model.wording import said
from tests.games.library import SWEPT
from tests.terminal.driver import BACK_TAB, ENTER, SPACE, TAB, playing, session_of
from tests.terminal.pseudo_terminal import click_at


def greedy(state):
    return max(state.moves(), key=lambda move: state.play(move).scores[state.player])


def cells_of(move):
    return [*(members[0] for members in move.given.values()), *move.choices.values()]


def tab_to(board, cell):
    game = board.state.game
    size = rules_of(game).program.components.grid.width
    order = [f"{'abcdefg'[column]}{row}" for row in range(size, 0, -1) for column in range(size)]
    if board.screen.cursor is None:
        board.press(TAB)
    distance = order.index(cell) - order.index(list(rules_of(game).topology.cells)[board.screen.cursor])
    return TAB * distance + BACK_TAB * -distance


def test_expansao_by_mouse():
    with playing(session_of("expansao", "human,random")) as board:
        while not board.state.over:
            before, move = board.state, greedy(board.state)
            for cell in cells_of(move):
                board.click(cell)
            assert board.state.steps[len(before.steps)] == str(move)
            board.wait_for_the_computer()
        assert board.state.winner == "red"
        assert "Game over: red wins" in board.text
        drawn = [board.at(cell) for cell in rules_of(board.state.game).topology.cells]
        assert {"red": (drawn.count("●"),), "blue": (drawn.count("◉"),)} == board.state.scores


def test_expansao_by_keys():
    with playing(session_of("expansao", "human,random", size=5), colour=False) as board:
        while not board.state.over:
            before, move = board.state, greedy(board.state)
            for cell, key in zip(cells_of(move), (SPACE, ENTER), strict=True):
                board.press(tab_to(board, cell) + key)
            assert board.state.steps[len(before.steps)] == str(move)
            board.wait_for_the_computer()
        assert "Game over" in board.text


@pytest.mark.parametrize("by_mouse", [True, False])
def test_pocket_cats_from_the_draft_to_the_last_stage(by_mouse):
    chance, told = random.Random(2), []
    with playing(session_of("pocket_cats", "human,random", seed=3)) as board:
        assert "Cats 1 2 3 4, Chief 7" in board.text
        board.click_text(" Crooks ") if by_mouse else board.press(TAB + TAB + ENTER)
        board.wait_for_the_computer()
        assert board.state.variables["clan"]["first"] == "crooks"
        while not board.state.over:
            before, move = board.state, chance.choice(board.state.moves())
            board.click(str(move)) if by_mouse else board.press(tab_to(board, str(move)) + ENTER)
            assert board.state.steps[len(before.steps)] == str(move)
            board.wait_for_the_computer()
        while board.screen.stages:
            assert "Game over" not in board.text
            told.append(" ".join(" ".join(board.lines[-4:-1]).split()))
            board.click("a1") if by_mouse else board.press(ENTER)
        assert len(told) > 5
        sentences = said(board.screen.session.position)
        assert len(sentences) == len(board.state.log)
        assert all(any(line in stage for stage in told) for line in sentences)
        assert "Game over" in board.text


@pytest.mark.parametrize("name", SWEPT)
def test_the_first_steps_of_every_library_game_can_be_clicked(name):
    session, chance = session_of(name), random.Random(0)
    session.seats = ["human"] * len(session.rules.players)
    with playing(session) as board:
        for _ in range(2):
            if board.screen.is_handing_over:
                board.press(ENTER)
            before = session.index
            while session.index == before:
                assert not {"▲", "▼", "◀", "▶"} & set(board.text)
                box = board.sheet.canvas.places[chance.choice(list(board.screen.perspective.picker.options()))]
                board.press(click_at(box.x, box.y))
            if board.state.over:
                break
