"""Says why a text is no legal step, and what would be. Tells the player nothing that their view does not."""

import re

from _rulespec.model.observation import Observation
from _rulespec.model.position import Position
from _rulespec.model.step import Step
from rulespec.diagnostics import closest, listed, shortened
from rulespec.errors import IllegalMoveError, RulespecError, UnreadableMoveError
from rulespec.program import offsets
from rulespec.program.grid import CELL_NAME
from rulespec.program.notation import NONE

MOST_GUESSES = 5000
_FILLER = re.compile(r"[\s,:>→-]+|(?<=[0-9])x(?=[a-z]?[0-9])")


def refusal(position: Position, typed: str, text: str) -> RulespecError:
    """Makes the error for a text that is no legal step. `text` is what was typed, tidied."""
    quoted = f"`{shortened(typed.strip())}`"
    if position.over:
        return IllegalMoveError(f"{quoted} cannot be played: the game is over")
    steps = position.legal_steps()
    legal = f"{position.player} can play {_alternatives(steps)}"
    words, unknown = _words(position, text)
    if unknown or not words:
        cell = CELL_NAME.match(unknown)
        guess = closest(text, map(str, steps[:MOST_GUESSES]))
        reason = f": {cell[0]} is off the board" if cell and position.rules.topology.grid.size else ""
        reason = reason or (f" (did you mean `{guess}`?)" if guess else "")
        problem = f"cannot read {quoted} as a move{reason}" if text else "no move was given"
        return UnreadableMoveError(f"{problem}; {legal}")
    return IllegalMoveError(f"{quoted} is not legal: {_reason(position, words, steps, legal)}")


def _alternatives(steps: list[Step]) -> str:
    """Lists steps; in quotes, if some have commas of their own."""
    form = "`{}`" if any("," in step.text for step in steps) else "{}"
    return listed((form.format(step.text) for step in steps), "or")


def _words(position: Position, text: str) -> tuple[list[str], str]:
    """Splits the text into words of this game, and whatever is left where they stop."""
    vocabulary = sorted({word.casefold() for word in _vocabulary(position) if word}, key=len, reverse=True)
    words, at = [], 0
    while at < len(text):
        if filler := _FILLER.match(text, at):
            at = filler.end()
            continue
        number, cell = re.match("[0-9]+", text[at:]), CELL_NAME.match(text, at)
        known = (w for w in vocabulary if text.startswith(w, at) and not (cell and len(w) < len(cell[0])))
        word = next(known, number[0] if number else None)
        if word is None:
            break
        words.append(word)
        at += len(word)
    return words, text[at:]


def _vocabulary(position: Position) -> list[str]:
    program, cells = position.rules.program, position.rules.topology.known(position.asked)
    return [
        *cells,
        *(name.partition(".")[2] for name in cells),
        *position.rules.players,
        *(move.name for move in program.moves),
        *(value for values in program.components.enums.values() for value in values),
        *(part.strip() for label in program.labels for part in label.wording if isinstance(part, str)),
        *(value for values in program.components.spellings.values() for value in values),
        *(word for kind in program.components.kinds.values() for word in (kind.name, kind.spelling)),
        *offsets.COMPASS,
        "skip",
        "yes",
        NONE,
    ]


def _first_words(position: Position, step: Step) -> list[str]:
    groups = position.givens.members(step).values() if step.has_given else ()
    given = [str(member) for members in groups for member in members]
    known = position.rules.topology.known(position.asked)
    firsts = [word for part in step.parts[:1] for word in {part, *part.split(",")}] + given
    cells = {known.get(word) for word in firsts}
    return [word.casefold() for word in (*firsts, *(name for name, cell in known.items() if cell in cells))]


def _reason(position: Position, words: list[str], steps: list[Step], everything: str) -> str:
    declared = {rule.name.casefold(): rule for rule in position.rules.program.moves}
    offered = declared.get(steps[0].name.casefold()) if not position.is_in_turn else None
    if words[0] in declared:
        named = [step for step in steps if step.name.casefold() == words[0]]
        if named:
            return f"with `{named[0].name}`, {position.player} can play {_alternatives(named)}"
        if declared[words[0]].priority == "fallback" and offered:
            return f"`{declared[words[0]].name}` is only allowed when no other move is; {everything}"
    if offered and offered.priority == "forced":
        return f"`{offered.name}` is forced; {everything}"
    from_there = [step for step in steps if words[0] in _first_words(position, step)]
    if len(words) > 1 and any(str(step).casefold() == words[0] for step in steps):
        return f"`{words[0]}` is a whole step, and `{' '.join(words[1:])}` cannot follow it in this turn"
    if from_there:
        return f"from {words[0]}, {position.player} can play {_alternatives(from_there)}"
    known, grid = position.rules.topology.known(position.asked), position.rules.topology.grid
    # Where steps begin with a card or a link, what lies on a cell is beside the point.
    firsts = (known.get(word, grid.size) for step in steps[:MOST_GUESSES] for word in step.parts[:1])
    if words[0] in known and (known[words[0]] >= grid.size or any(cell < grid.size for cell in firsts)):
        return f"{_what_is_on(position, words[0])}, and no step begins with it; {everything}"
    return everything


def _what_is_on(position: Position, cell: str) -> str:
    number = position.rules.topology.known(position.asked)[cell]
    piece = Observation.of(position).piece_at(number)
    if piece is None:
        is_hole = position.rules.topology.grid.holes >> number & 1
        return f"{cell} is {'a hole' if is_hole else 'empty'}"
    if piece.kind is None:
        return f"{cell} holds a face-down piece"
    owner = f"{piece.owner}'s" if piece.owner else "an" if piece.kind[0] in "aeiou" else "a"
    return f"{cell} holds {owner} {piece.kind}"
