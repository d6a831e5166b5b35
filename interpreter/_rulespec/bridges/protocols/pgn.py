"""Ataxx PGN, to games and from them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from _rulespec.bridges.protocols.uai import Uai
from _rulespec.model import Position, Rules
from _rulespec.model.records import Record, record_of
from rulespec.diagnostics import Diagnostic, Source, Span, shortened
from rulespec.errors import RulesError, RulespecError, mistake

UNFINISHED = "*"
RESULTS = {"1-0": "1-0", "0-1": "0-1", "1/2-1/2": "1/2-1/2", "½-½": "1/2-1/2", UNFINISHED: UNFINISHED}
# The standard's Seven Tag Roster, in its order, with the values for what is not known.
ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "-", "White": "?", "Black": "?", "Result": "*"}
# cuteataxx writes some of these in small letters.
_NAMES = {name.lower(): name for name in (*ROSTER, "FEN", "SetUp")}
# The second form is for programs that do not escape a quote or a backslash.
_VALUE = r'(?<=")(?:[^"\\\n]|\\.)*+(?=")|.{0,255}?'
_TAG = rf'\[[^\S\n]*(?P<key>\w+)[^\S\n]+["“](?P<value>{_VALUE})["”][^\S\n]*\]'
# A comment that is never closed must not swallow the next game.
_OPEN_COMMENT = r"\{(?:[^}\n]|\n(?!\[\w+ ))*+"
_REMARK = rf"{_OPEN_COMMENT}\}}|;.*|^%.*|\$\d+|\d++\.+|\.+|[!?]+"
_WORD = re.compile(rf"{_TAG}|(?P<remark>{_REMARK})|{_OPEN_COMMENT}|[()}}\[]|[^\s(){{}}\[!?;]+", re.MULTILINE)
_NOT_IN_A_TAG = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Imported(NamedTuple):
    record: Record
    warnings: list[Diagnostic]


def read_games(rules: Rules, source: Source) -> Iterator[Imported | RulesError]:
    """Yields each game's main line and tags, or else its mistake, which spoils no other game."""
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


def _played(rules: Rules, source: Source, words: list[re.Match[str]]) -> Imported:
    position, protocol, opened = Position.start(rules), Uai(), list[Span]()
    tags, claims = dict[str, str](), list[tuple[str, Span]]()
    for word in words:
        span, sign = Span(source, *word.span()), "" if word["key"] else word[0][0]
        if sign in ("{", "[", "}") or (sign == ")" and not opened):
            problem = "closes nothing" if sign in "})" else "is never closed"
            raise mistake(Span(source, span.start, span.start + 1), f"this `{sign}` {problem}")
        try:
            if word[0] == "(":
                opened.append(span)
            elif word[0] == ")":
                opened.pop()
            elif word["key"]:
                name, value = _usual(word["key"]), re.sub(r'\\(["\\])', r"\1", word["value"])
                if name == "FEN":
                    position = protocol.read_position(rules, value, 0)
                elif name == "Result":
                    claims.append((value.strip(), span))
                elif name != "SetUp":
                    tags[name] = value
            elif word[0] in RESULTS:
                claims.append((word[0], span))
            elif not opened:
                position = position.after(protocol.read_step(position, word[0]))
        except RulespecError as error:
            raise mistake(span, str(error)) from None
    if opened:
        raise mistake(opened[-1], "this `(` is never closed")
    result, warnings = _result(position, claims)
    tags |= {"Result": result} if result != UNFINISHED else {}
    return Imported(attrs.evolve(record_of(position), tags=tags), warnings)


def _usual(name: str) -> str:
    return _NAMES.get(name.lower(), name)


def _result(position: Position, claims: list[tuple[str, Span]]) -> tuple[str, list[Diagnostic]]:
    """Settles the result from the `Result` tag and the mark after the moves, and tells where those or the board differ.

    The first that is decided stands, since a game may be adjudicated whatever the board shows.
    """
    decided = [(RESULTS[text], span) for text, span in claims if RESULTS.get(text, UNFINISHED) != UNFINISHED]
    result, doubts = decided[0][0] if decided else UNFINISHED, []
    for text, span in claims:
        if text not in RESULTS:
            doubts.append((f"`{shortened(text)}` is not a result; write 1-0, 0-1, 1/2-1/2 or *", span))
        elif RESULTS[text] != result:
            doubts.append((f"the `Result` tag and the mark after the moves disagree; {result} is kept", span))
    if decided and position.over and result != _on_the_board(position):
        doubts.append(
            (f"the moves end the game {_on_the_board(position)}, not {result}; {result} is kept", decided[0][1])
        )
    return result, [Diagnostic(message, span, severity="warning") for message, span in doubts]


def _on_the_board(position: Position) -> str:
    if not position.over:
        return UNFINISHED
    return ("1-0", "0-1")[position.rules.players.index(position.winner)] if position.winner else "1/2-1/2"


def write_game(position: Position, kept: dict[str, str], seats: list[str] | None = None) -> str:
    """Writes a game with the tags that it came with; if it has none, its seats stand for the players' names.

    The moves are on one line, since some readers lose their place at a line break.
    """
    record, rules = record_of(position), position.rules
    start = Position.start(rules, 0, record.position)
    given = {_usual(name): value for name, value in kept.items() if re.fullmatch(r"\w+", name)}
    given = given or dict(zip(("Black", "White"), seats or (), strict=False))
    result = RESULTS.get(given.get("Result", ""), UNFINISHED)
    result = _on_the_board(position) if result == UNFINISHED else result
    tags = ROSTER | dict(sorted((given | {"Result": result, "FEN": start.text(), "SetUp": "1"}).items()))
    first = 2 * int(start.text().split()[-1]) + (start.text().split()[1] == "o")
    moves = [
        f"{ply // 2}. {step}" if ply % 2 == 0 else f"{ply // 2}... {step}" if ply == first else step
        for ply, step in enumerate(record.steps, first)
    ]
    return (
        "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items()) + f"\n{' '.join([*moves, result])}\n"
    )


def _escaped(value: str) -> str:
    return _NOT_IN_A_TAG.sub(" ", value).replace("\\", "\\\\").replace('"', '\\"')
