"""The words of UGI, the game-neutral protocol between an engine and whoever runs it."""

from _rulespec.model.manual import written
from _rulespec.model.notation.step_reader import read_steps
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.model.step import Move
from rulespec.diagnostics import counted, printable, shortened
from rulespec.errors import IllegalMoveError, RulespecError
from rulespec.program.components import GENERATOR

SEED_OPTION = "Seed"


class Ugi:
    """Each move of the protocol is one step, so a player may be asked several times in a row."""

    name = "ugi"
    clocks = (("p1time", "p1inc"), ("p2time", "p2inc"))
    no_move = "none"

    def check(self, game: Game) -> None:
        """Raises RulespecError if the protocol cannot carry that game."""
        if len(game.players) != 2:
            has = counted(len(game.players), "player")
            raise RulespecError(f"{self.name.upper()} is for games of two players, and {game.title} has {has}")
        if game._program.components.unseen is not None:
            raise RulespecError(f"{self.name.upper()} is for open games, and {game.title} hides pieces")

    def options(self, game: Game, seed: int) -> dict[str, str]:
        """What both sides must agree on, for the same steps to lead to the same state."""
        has_chance = game._program.chance_in_play or game.start(0)._data[GENERATOR] != 0
        values = game.options | ({SEED_OPTION: seed} if has_chance else {})
        return {name: written(value) for name, value in values.items()}

    def write_step(self, step: Move | str) -> str:
        """As one word."""
        return printable(":".join(str(step).split()))

    def read_step(self, state: State, word: str) -> Move:
        if exact := state._by_text().get(word):
            return exact
        respelled = [move for move in state.moves() if self.write_step(move) == word]
        steps = respelled if len(respelled) == 1 else read_steps(state, word)
        if len(steps) > 1:
            raise IllegalMoveError(f"`{shortened(word)}` is {len(steps)} steps, and must be sent one at a time")
        return steps[0]

    def write_position(self, state: State) -> str:
        record = state.record()
        start = "startpos" if record.position is None else f"fen {record.position}"
        return " ".join([start, "moves", *map(self.write_step, record.steps)]) if record.steps else start

    def read_position(self, game: Game, text: str, seed: int) -> State:
        return game.start(seed) if text == "startpos" else game.position(text, seed)
