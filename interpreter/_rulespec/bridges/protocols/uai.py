"""The words of UAI, the protocol of Ataxx engines. Ataxx PGN writes its moves and positions the same way."""

import re

from _rulespec.bridges.protocols.ugi import Ugi
from _rulespec.model import Position, Rules, Step
from rulespec.errors import RulespecError

GAME = "ataxx"
PASS = "0000"
_FEN = re.compile(r"[-xo1-7]+(/[-xo1-7]+){6} [xo]( \d+ \d+)?")
_PASSES = re.compile(r"pass|null|(..)\1")
_FROM_AND_TO = re.compile(r"([a-g][1-7]){2}")
_USUAL_LETTERS = str.maketrans("XbBOwW", "xxxooo")


class Uai(Ugi):
    name = "uai"
    clocks = (("btime", "binc"), ("wtime", "winc"))
    no_move = PASS

    def check(self, rules: Rules) -> None:
        super().check(rules)
        if rules.components.grid.width != 7 or not _FEN.fullmatch(Position.start(rules).text()):
            raise RulespecError(f"UAI is for Ataxx, and the positions of {rules.title} are not Ataxx's; try UGI")

    def options(self, rules: Rules, seed: int) -> dict[str, str]:
        return {}

    def read_step(self, position: Position, word: str) -> Step:
        """Reads a move in any spelling that the runner cuteataxx takes."""
        text = word.lower()
        if _PASSES.fullmatch(text) and position.legal_steps() and position.legal_steps()[0].name == "pass":
            return position.legal_steps()[0]
        is_next_door = _FROM_AND_TO.fullmatch(text) and max(abs(ord(text[i]) - ord(text[i + 2])) for i in (0, 1)) == 1
        return super().read_step(position, word[2:] if is_next_door or word[1:2] == "@" else word)

    def write_position(self, position: Position) -> str:
        fields = position.text().split()
        return " ".join(["fen", *fields, *["0", "1"][len(fields) - 2 :]])

    def read_position(self, rules: Rules, text: str, seed: int) -> Position:
        if text == "startpos":
            return Position.start(rules, seed)
        fields = text.split() or [""]
        board_and_side = " ".join([*fields, "x"][:2]).translate(_USUAL_LETTERS)
        return Position.start(rules, seed, " ".join([board_and_side, *fields[2:]]))
