"""The words of UAI, the protocol of Ataxx engines. Ataxx PGN writes its moves and positions the same way."""

import re

from _rulespec.bridges.protocols.ugi import Ugi
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.model.step import Move
from rulespec.errors import RulespecError

GAME = "ataxx"
PASS = "0000"
_FEN = re.compile(r"[-xo1-7]+(/[-xo1-7]+){6} [xo]( \d+ \d+)?")
_OTHER_PASSES = re.compile(r"0000|pass|null|a1a1", re.IGNORECASE)
_USUAL_LETTERS = str.maketrans("XbBOwW", "xxxooo")


class Uai(Ugi):
    name = "uai"
    clocks = (("btime", "binc"), ("wtime", "winc"))
    no_move = PASS

    def check(self, game: Game) -> None:
        super().check(game)
        if game._program.components.grid.width != 7 or not _FEN.fullmatch(game.start().text()):
            raise RulespecError(f"UAI is for Ataxx, and the positions of {game.title} are not Ataxx's; try UGI")

    def options(self, game: Game, seed: int) -> dict[str, str]:
        return {}

    def read_step(self, state: State, word: str) -> Move:
        if _OTHER_PASSES.fullmatch(word) and state.moves() and state.moves()[0].name == "pass":
            return state.moves()[0]
        return super().read_step(state, re.sub("^[XxOo]@", "", word))

    def write_position(self, state: State) -> str:
        fields = state.text().split()
        return " ".join(["fen", *fields, *["0", "1"][len(fields) - 2 :]])

    def read_position(self, game: Game, text: str, seed: int) -> State:
        if text == "startpos":
            return game.start(seed)
        fields = text.split() or [""]
        board_and_side = " ".join([*fields, "x"][:2]).translate(_USUAL_LETTERS)
        return game.position(" ".join([board_and_side, *fields[2:]]), seed)
