"""Ataxx PGN, to games and from them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from _rulespec.bridges.protocols.uai import Uai
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from rulespec.diagnostics import Source, Span
from rulespec.errors import RulesError, RulespecError, mistake

RESULTS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")
_TAG = r'\[[^\S\n]*(?P<key>\w+)[^\S\n]+["“](?P<value>.*?)["”][^\S\n]*\]'
# A comment that is never closed must not swallow the next game.
_COMMENT = r"\{(?:[^}\n]|\n(?!\[\w+ ))*+\}|;.*|^%.*"
_WORD = re.compile(rf"{_TAG}|(?P<remark>{_COMMENT}|\$\d+|\d+\.+|\.+|[!?]+)|[(){{}}\[]|[^\s(){{}}\[!?;]+", re.MULTILINE)


class Imported(NamedTuple):
    """One of `state` and `error` is None."""

    state: State | None
    error: RulesError | None


def read_games(game: Game, source: Source) -> Iterator[Imported]:
    """Their main lines. A mistake spoils only the game that it is in."""
    for words in _games_in(source.text):
        try:
            yield Imported(_played(game, source, words), None)
        except RulesError as error:
            yield Imported(None, error)


def _games_in(text: str) -> Iterator[list[re.Match[str]]]:
    words: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        if word["remark"]:
            continue
        if words and ((word["key"] and not words[-1]["key"]) or words[-1][0] in RESULTS):
            yield words
            words = []
        words.append(word)
    if words:
        yield words


def _played(game: Game, source: Source, words: list[re.Match[str]]) -> State:
    state, protocol, opened = game.start(), Uai(), list[Span]()
    for word in words:
        span = Span(source, *word.span())
        if word[0] in ("{", "[", "}") or (word[0] == ")" and not opened):
            raise mistake(span, f"this `{word[0]}` {'closes nothing' if word[0] in '})' else 'is never closed'}")
        try:
            if word[0] == "(":
                opened.append(span)
            elif word[0] == ")":
                opened.pop()
            elif word["key"]:
                state = protocol.read_position(game, word["value"], 0) if word["key"].lower() == "fen" else state
            elif not opened and word[0] not in RESULTS:
                state = state._after(protocol.read_step(state, word[0]))
        except RulespecError as error:
            raise mistake(span, str(error)) from None
    if opened:
        raise mistake(opened[-1], "this `(` is never closed")
    return state


def write_game(state: State, seats: list[str] | None = None) -> str:
    """The moves are on one line, since some readers lose their place at a line break."""
    record, game = state.record(), state.game
    start = game.start() if record.position is None else game.position(record.position)
    result = "*" if not state.over else RESULTS[game.players.index(state.winner) if state.winner else 2]
    black, white = seats or ("?", "?")
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "-", "White": white, "Black": black}
    tags |= {"Result": result, "FEN": start.text(), "SetUp": "1"}
    first = 2 * int(start.text().split()[-1]) + (start.text().split()[1] == "o")
    moves = [
        f"{ply // 2}. {step}" if ply % 2 == 0 else f"{ply // 2}... {step}" if ply == first else step
        for ply, step in enumerate(record.steps, first)
    ]
    return "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"\n{' '.join([*moves, result])}\n"
