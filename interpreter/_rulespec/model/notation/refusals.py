"""Says why a text is no legal step, and what would be. Tells the player nothing that their view does not."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from _rulespec.model.step import Move
from rulespec.diagnostics import closest, listed, shortened
from rulespec.errors import IllegalMoveError, RulespecError, UnreadableMoveError
from rulespec.program import code, offsets
from rulespec.program.components import CURRENT_MOVE
from rulespec.program.grid import CELL_NAME

if TYPE_CHECKING:
    from _rulespec.model.position import State

_FILLER = re.compile(r"[\s,:>→-]+|(?<=[0-9])x(?=[a-z][0-9])")


def refusal(state: State, typed: str, text: str) -> RulespecError:
    """`text` is what was typed, tidied."""
    quoted = f"`{shortened(typed.strip())}`"
    if state.over:
        return IllegalMoveError(f"{quoted} cannot be played: the game is over")
    moves = state.moves()
    legal = f"{state.player} can play {listed(map(str, moves), 'or')}"
    words, unknown = _words(state, text)
    if unknown or not words:
        cell = CELL_NAME.match(unknown)
        guess = closest(text, map(str, moves))
        reason = f": {cell[0]} is off the board" if cell and state.game._program.components.grid.size else ""
        reason = reason or (f" (did you mean `{guess}`?)" if guess else "")
        return UnreadableMoveError(
            f"cannot read {quoted} as a move{reason}; {legal}" if text else f"no move was given; {legal}"
        )
    return IllegalMoveError(f"{quoted} is not legal: {_reason(state, words, moves, legal)}")


def _words(state: State, text: str) -> tuple[list[str], str]:
    """The words of this game that the text is made of, and whatever is left where they stop."""
    vocabulary = sorted({word.casefold() for word in _vocabulary(state) if word}, key=len, reverse=True)
    words, position = [], 0
    while position < len(text):
        if filler := _FILLER.match(text, position):
            position = filler.end()
            continue
        number, cell = re.match("[0-9]+", text[position:]), CELL_NAME.match(text, position)
        known = (w for w in vocabulary if text.startswith(w, position) and not (cell and len(w) < len(cell[0])))
        word = next(known, number[0] if number else None)
        if word is None:
            break
        words.append(word)
        position += len(word)
    return words, text[position:]


def _vocabulary(state: State) -> list[str]:
    game = state.game
    program = game._program
    labels = [node.action for node in program.graph.nodes if isinstance(node.action, code.Label)]
    return [
        *game._cells,
        *(name.partition(".")[2] for name in game._cells),
        *game.players,
        *(move.name for move in program.moves),
        *(value for values in program.components.enums.values() for value in values),
        *(part.strip() for label in labels for part in label.wording if isinstance(part, str)),
        *(value for values in program.components.spellings.values() for value in values),
        *(word for kind in program.components.kinds.values() for word in (kind.name, kind.spelling)),
        *offsets.COMPASS,
        "skip",
        "yes",
    ]


def _first_words(move: Move) -> list[str]:
    given = [str(member) for members in move.given.values() for member in members]
    return [word.casefold() for word in (*move._spelling.parts[:1], *given)]


def _reason(state: State, words: list[str], moves: list[Move], everything: str) -> str:
    rules = {rule.name.casefold(): rule for rule in state.game._program.moves}
    offered = rules.get(moves[0].name.casefold()) if state._data[CURRENT_MOVE] < 0 else None
    if words[0] in rules:
        named = [move for move in moves if move.name.casefold() == words[0]]
        if named:
            return f"with `{named[0].name}`, {state.player} can play {listed(map(str, named), 'or')}"
        if rules[words[0]].priority == "fallback" and offered:
            return f"`{rules[words[0]].name}` is only allowed when no other move is; {everything}"
    if offered and offered.priority == "forced":
        return f"`{offered.name}` is forced; {everything}"
    from_there = [move for move in moves if words[0] in _first_words(move)]
    if len(words) > 1 and any(str(move).casefold() == words[0] for move in moves):
        return f"`{words[0]}` is a whole step, and `{' '.join(words[1:])}` cannot follow it in this turn"
    if from_there:
        return f"from {words[0]}, {state.player} can play {listed(map(str, from_there), 'or')}"
    if words[0] in state.game._cells and state.player:
        return f"{_what_is_on(state, state.player, words[0])}, and no move starts there; {everything}"
    return everything


def _what_is_on(state: State, player: str, cell: str) -> str:
    piece = state.view(player).piece_at(cell)
    if piece is None:
        is_hole = state.game._program.components.grid.holes >> state.game._cells[cell] & 1
        return f"{cell} is {'a hole' if is_hole else 'empty'}"
    if piece.kind is None:
        return f"{cell} holds a face-down piece"
    owner = f"{piece.owner}'s" if piece.owner else "an" if piece.kind[0] in "aeiou" else "a"
    return f"{cell} holds {owner} {piece.kind}"
