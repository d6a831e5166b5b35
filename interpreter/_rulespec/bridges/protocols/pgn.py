"""Ataxx PGN, to games and from them."""

import re
from collections.abc import Iterator

from _rulespec.bridges.protocols.uai import Uai
from _rulespec.model import Position, Rules
from _rulespec.model.records import record_of
from rulespec.diagnostics import Source, Span
from rulespec.errors import RulesError, RulespecError, mistake

RESULTS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")
_TAG = r'\[[^\S\n]*(?P<key>\w+)[^\S\n]+["“](?P<value>.*?)["”][^\S\n]*\]'
# A comment that is never closed must not swallow the next game.
_COMMENT = r"\{(?:[^}\n]|\n(?!\[\w+ ))*+\}|;.*|^%.*"
_WORD = re.compile(rf"{_TAG}|(?P<remark>{_COMMENT}|\$\d+|\d+\.+|\.+|[!?]+)|[(){{}}\[]|[^\s(){{}}\[!?;]+", re.MULTILINE)


def read_games(rules: Rules, source: Source) -> Iterator[Position | RulesError]:
    """Yields the last position of each game's main line, or else its mistake, which spoils no other game."""
    for words in _games_in(source.text):
        try:
            yield _played(rules, source, words)
        except RulesError as error:
            yield error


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


def _played(rules: Rules, source: Source, words: list[re.Match[str]]) -> Position:
    position, protocol, opened = Position.start(rules), Uai(), list[Span]()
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
                position = protocol.read_position(rules, word["value"], 0) if word["key"].lower() == "fen" else position
            elif not opened and word[0] not in RESULTS:
                position = position.after(protocol.read_step(position, word[0]))
        except RulespecError as error:
            raise mistake(span, str(error)) from None
    if opened:
        raise mistake(opened[-1], "this `(` is never closed")
    return position


def write_game(position: Position, seats: list[str] | None = None) -> str:
    """Writes a game. The moves are on one line, since some readers lose their place at a line break."""
    record, rules = record_of(position), position.rules
    start = Position.start(rules, 0, record.position)
    result = "*" if not position.over else RESULTS[rules.players.index(position.winner) if position.winner else 2]
    black, white = seats or ("?", "?")
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "-", "White": white, "Black": black}
    tags |= {"Result": result, "FEN": start.text(), "SetUp": "1"}
    first = 2 * int(start.text().split()[-1]) + (start.text().split()[1] == "o")
    moves = [
        f"{ply // 2}. {step}" if ply % 2 == 0 else f"{ply // 2}... {step}" if ply == first else step
        for ply, step in enumerate(record.steps, first)
    ]
    return "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"\n{' '.join([*moves, result])}\n"
