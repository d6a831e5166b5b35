"""Reads position text."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from _rulespec.engines.dealing import Front, put_front
from _rulespec.model.notation.pasting import as_typed
from _rulespec.model.rules import Rules
from rulespec import limits
from rulespec.diagnostics import counted, did_you_mean, listed, shortened
from rulespec.errors import PositionError
from rulespec.lowering.domains import domain_text, is_allowed
from rulespec.program import code, offsets
from rulespec.program.components import Field, Keys, Kind
from rulespec.program.masks import mask_of, members
from rulespec.program.notation import names_of, runs_together, write_wording
from rulespec.program.schema import Data, Draft, StateField, clear
from rulespec.program.slots import FACE_DOWN, KINDS, MOVER, RETIRED
from rulespec.program.types import NOWHERE, NUMBER, PLAYERS, STEPS, Type

T = TypeVar("T")
# A text with this word in it is not shown to the `position` block.
UNCHECKED = "~unchecked"
_PIECE = re.compile(r"[0-9]+|\([^()]*\)|.")
_STACK = re.compile(r"\[[^\[\]]+\]|" + _PIECE.pattern)
_NUMBER = re.compile(r"[-+]?[0-9]{1,19}")


def read_position(rules: Rules, text: str, start: Data, checked: bool = True) -> Draft:
    """Reads a position, for the rules to tidy or refuse. Whatever the text leaves out stays as it is at the start."""
    plain = as_typed(text).strip()
    unquoted = plain[1:-1] if plain[:1] in ("'", '"') and plain[-1] == plain[0] else plain
    block = rules.program.position if checked and UNCHECKED not in unquoted.split() else None

    def hear(event: code.Emit, draft: Draft, values: Data) -> None:
        if event.keyword == "refuse":
            why = write_wording(rules.components, event.wording, values)
            raise PositionError(f"`{shortened(unquoted, 100)}` is no position of {rules.title}: {why}")

    # A piece's letter may be any sign, so the text as it stands comes first.
    for reading in dict.fromkeys([text, plain, unquoted]):
        draft = list(start)
        try:
            words = _Reader(rules, draft).read(reading, needs_mover=not (block and block.parameters))
        except PositionError as error:
            reason = str(error)
            continue
        if block:
            rules.plain_engine.perform(block, draft, hear, *[words][: len(block.parameters)])
        return draft
    raise PositionError(f"cannot read the position `{shortened(unquoted, 100)}`: {reason}")


def is_tidy(rules: Rules, text: str, start: Data) -> bool:
    """Tells whether the rules take the text just as it stands."""
    try:
        return read_position(rules, text, start) == read_position(rules, text, start, checked=False)
    except PositionError:
        return False


def _pick(text: str, choices: Mapping[str, T], what: str) -> T:
    matches = [text] if text in choices else [name for name in choices if name.casefold() == text.casefold()]
    if len(matches) != 1:
        hint = did_you_mean(text, choices, f"write {listed(choices, 'or', most=10)}" if choices else "there is none")
        raise PositionError(f"`{shortened(text)}` is not {what}; {hint}")
    return choices[matches[0]]


class _Reader:
    def __init__(self, rules: Rules, state: Draft) -> None:
        self.components, self.schema, self.topology, self.state = rules.components, rules.schema, rules.topology, state
        self.tables = rules.schema.tables
        # The pieces beneath the top of each stack, from the top down.
        self.covered: dict[int, list[str]] = {}
        self.seats = {name: seat for seat, name in enumerate(rules.players)}

    def read(self, text: str, needs_mover: bool) -> int:
        """Fills the state in, and counts the words that gave the mover and the vars."""
        components = self.components
        words = re.sub(r"\s*/\s*", "/", unicodedata.normalize("NFC", text)).split()
        words = [word for word in words if word != UNCHECKED]
        clear(self.state, mask_of(self.topology.borders), self.schema.piece_masks, self.schema.piece_arrays)
        if components.grid.size:
            self.board(words.pop(0) if words else "")
        spellings = {player.spelling: seat for seat, player in enumerate(components.players)}
        if names_mover := bool(words):
            self.state[MOVER] = _pick(words.pop(0), self.seats | spellings, "a player")
        elif needs_mover:
            raise PositionError(f"it does not say who is to move; add {listed(spellings, 'or')}")
        words = re.sub(r"\{[^{}]*\}", lambda braces: braces[0].replace(" ", ""), " ".join(words)).split()
        zones = {part.name: part.cells for part in self.topology.zones}
        borders = {name: range(cell, cell + 1) for cell, it in self.topology.borders.items() for name in it.names}
        self.state[RETIRED] = 0
        for name, _, contents in (word.partition("=") for word in words if "=" in word):
            if name == "~retired" and components.can_retire:
                self.state[RETIRED] = self.value(PLAYERS, contents)
            elif name in self.tables:
                self.table(contents, *self.tables[name])
            else:
                what = listed(
                    ["a zone", *["a var"] * bool(self.tables), *["an edge or a corner"] * bool(borders)], "or"
                )
                cells = _pick(name, dict.fromkeys(self.tables, range(0)) | zones | borders, what)
                self.run(contents, cells, f"`{name}`", may_stop_short=True)
        self.cover()
        self.variables(values := [word for word in words if "=" not in word])
        return names_mover + len(values)

    def board(self, text: str) -> None:
        rows, written = self.topology.rows, text.split("/")
        if len(written) != len(rows):
            found = counted(len(written) if text else 0, "row")
            raise PositionError(f"it has {found}, and the board has {len(rows)}")
        for number, (row, cells) in enumerate(zip(written, rows, strict=True)):
            self.run(row, cells, f"row {len(rows) - number}")

    def run(self, text: str, cells: range, where: str, may_stop_short: bool = False) -> None:
        clear(self.state, mask_of(cells), self.schema.piece_masks, self.schema.piece_arrays)
        length = 0
        for token in (_STACK if self.components.stacks else _PIECE).findall(text):
            is_gap = token[0] in "0123456789"
            if not is_gap and length < len(cells):
                self.pile(token, cells[length])
            length += int(token[:9]) if is_gap else 1
        if length > len(cells) or (length < len(cells) and not may_stop_short):
            raise PositionError(f"{where} (`{shortened(text)}`) has {counted(length, 'cell')}, not {len(cells)}")

    def pile(self, token: str, cell: int) -> None:
        *covered, top = _PIECE.findall(token[1:-1]) if token[0] == "[" and token[1:] else [token]
        if covered and cell >= self.components.first_slot:
            raise PositionError(f"pieces stack only on the board, so a zone cannot hold `{shortened(token)}`")
        self.piece(top, cell)
        self.covered[cell] = covered[::-1]

    def cover(self) -> None:
        """Lays the covered pieces in their slots, once all are known."""
        if not (stacks := self.components.stacks):
            return
        if (count := sum(map(len, self.covered.values()))) > stacks.most:
            raise PositionError(f"it has {count:,} covered pieces, and this board's stacks hold {stacks.most:,}")
        clear(self.state, stacks.slots, self.schema.piece_masks, self.schema.piece_arrays)
        self.state[stacks.tall], self.state[stacks.bottoms], first = 0, 0, stacks.first
        for cell, tokens in sorted(pair for pair in self.covered.items() if pair[1]):
            for slot, token in enumerate(tokens, first):
                self.piece(token, slot)
            first += len(tokens)
            self.state[stacks.tall] |= 1 << cell
            self.state[stacks.bottoms] |= 1 << first - 1

    def table(self, text: str, field: StateField, keys: Keys, slots: range) -> None:
        """Reads `a1:2;b3:1`. The other keys have their starting values."""
        self.state[slots.start : slots.stop] = keys.starts
        for key, colon, value in (entry.partition(":") for entry in text.split(";") if entry):
            if not (colon and field.declared):
                raise PositionError(
                    f"for `{field.name}`, write `{shortened(key)}:` and its value, with `;` between entries"
                )
            if (member := self.value(keys.type, key)) not in keys.members:
                raise PositionError(f"`{field.name}` has no value for `{shortened(key)}`")
            self.state[slots[keys.members.index(member)]] = self.field(field.declared, value)

    def piece(self, token: str, cell: int) -> None:
        components = self.components
        if components.grid.holes >> cell & 1:
            raise PositionError(f"{components.grid.name_of(cell)} is a hole, and cannot hold `{shortened(token)}`")
        if token.startswith(("(?)", "(?;")):
            raise PositionError("`(?)` is an unknown piece: this is one player's view, not a whole position")
        kind, owner, details = self.by_letter(token) if len(token) == 1 else self.in_full(token[1:-1])
        values = {name: field.default for name, field in kind.attributes.items()}
        for name, text in details.items():
            if not name.startswith("~"):
                field = _pick(name, kind.attributes, f"an attribute of `{kind.name}`")
                values[field.name] = self.field(field, text)
        put_front(components, self.state, cell, Front(kind.slot - KINDS, owner, tuple(values.values())))
        self.secrets({name: text for name, text in details.items() if name.startswith("~")}, cell)

    def by_letter(self, letter: str) -> tuple[Kind, int, dict[str, str]]:
        for kind in self.components.kinds.values():
            if letter in kind.letters:
                return kind, NOWHERE if kind.neutral else kind.letters.index(letter), {}
        if letter in "[(":
            raise PositionError(f"a `{letter}` is never closed")
        letters = [f"`{letter}`" for kind in self.components.kinds.values() for letter in kind.letters]
        known = f"the letters are {listed(letters)}" if letters else "this game's pieces are written `(player.kind)`"
        raise PositionError(f"no piece has the letter `{letter}`; {known}, and a number counts empty cells")

    def in_full(self, text: str) -> tuple[Kind, int, dict[str, str]]:
        head, *details = text.split(";")
        owner, _, name = head.rpartition(".")
        kind = _pick(name, self.components.kinds, "a kind of piece")
        if owner and kind.neutral:
            raise PositionError(f"`{kind.name}` is neutral, so it has no owner")
        seat = _pick(owner, self.seats, "a player") if owner else NOWHERE
        return kind, seat, {name: value for name, _, value in (detail.partition("=") for detail in details)}

    def secrets(self, details: dict[str, str], cell: int) -> None:
        components, state = self.components, self.state
        if not details:
            return
        glimpses = {f"~seen.{aspect.lstrip('.')}": first for aspect, first in components.glimpses.items()}
        known = ["~down", "~seen", "~pool", *["~unseen"][: components.concealed is not None], *glimpses]
        for name in details:
            _pick(name, dict.fromkeys(known), "a detail of a piece")
        if components.pools is None:
            raise PositionError("this game never hides a piece, so none can be `~down`")
        state[FACE_DOWN] |= 1 << cell
        seen = self.value(PLAYERS, details.get("~seen", "{}"))
        for seat, slot in enumerate(components.per_player(components.unseen)):
            state[slot] |= (~seen >> seat & 1) << cell
        for name in glimpses.keys() & details.keys():
            for seat in members(self.value(PLAYERS, details[name]) & ~seen):
                state[glimpses[name] + seat] |= 1 << cell
        if components.concealed is not None and "~unseen" in details:
            state[components.concealed] |= 1 << cell
        state[components.pools + cell] = pool = self.value(NUMBER, details.get("~pool", "0"))
        if not 0 <= pool <= components.cell_count:
            raise PositionError(f"a pool is numbered 1 to {components.cell_count}, not {pool}")

    def variables(self, words: list[str]) -> None:
        components = self.components
        plain = [field for field in components.variables.values() if not field.keys]
        slots = [(field, slot) for field in plain for slot in components.slots_of(field)]
        if len(words) > len(slots):
            has = (
                f"its vars are {listed(field.name for field in plain)}"
                if slots
                else "it has no vars" + " but those written by name" * bool(self.tables)
            )
            raise PositionError(f"`{shortened(words[len(slots)])}` is one word too many for this game; {has}")
        for word, (field, slot) in zip(words, slots, strict=False):
            self.state[slot] = self.field(field, word)

    def field(self, field: Field, text: str) -> int:
        if text == field.blank != "":
            return field.type.blank
        try:
            value = self.value(field.type, text)
        except PositionError as error:
            raise PositionError(f"for `{field.name}`, {error}") from None
        if not is_allowed(field, value):
            domain = domain_text(self.components, field)
            raise PositionError(f"`{field.name}` cannot be {text}: that is outside {domain}")
        return value

    def value(self, type: Type, text: str) -> int:
        if type == NUMBER:
            if not (_NUMBER.fullmatch(text) and limits.SMALLEST_NUMBER <= int(text) <= limits.LARGEST_NUMBER):
                raise PositionError(f"`{shortened(text)}` is not a whole number that fits 64 bits")
            return int(text)
        if type == STEPS:
            compass = {name: 1 << index for index, name in enumerate(offsets.COMPASS)}
            compass |= {"orthogonal": offsets.ORTHOGONAL, "diagonal": offsets.DIAGONAL, "{}": 0}
            return mask_of(i for name in text.split("|") for i in members(_pick(name, compass, "a direction")))
        if type.member:
            if runs_together(self.components, type) and not text.startswith("{"):
                text = "{" + ",".join(text) + "}"
            if text[:1] + text[-1:] != "{}":
                raise PositionError(f"`{shortened(text)}` is not a set; write its members in braces")
            found = [self.value(type.member, member) for member in text[1:-1].split(",") if member]
            if type.member == NUMBER and not all(0 <= number < limits.NUMBERS_IN_A_SET for number in found):
                raise PositionError(f"a set of numbers holds only 0 to {limits.NUMBERS_IN_A_SET - 1}")
            return mask_of(member for member in found if member != NOWHERE)
        return _pick(text, self.vocabulary(type), str(type))

    def vocabulary(self, type: Type) -> dict[str, int]:
        if type.kind == "truth":
            return {"false": 0, "true": 1}
        if type.kind == "cell":
            holes = self.components.grid.holes
            names = {
                name: cell
                for name, cell in (self.topology.known(0) | self.topology.cells).items()
                if not holes >> cell & 1
            }
        else:
            spellings = (enumerate(names_of(self.components, type, spelled)) for spelled in (False, True))
            names = {name: index for numbered in spellings for index, name in numbered if name}
            names = self.components.also_read.get(type.name, {}) | names
        return {"nothing": NOWHERE} | names
