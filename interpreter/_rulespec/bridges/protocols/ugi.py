"""The words of UGI, the game-neutral protocol between an engine and whoever runs it."""

from _rulespec.model import Position, Rules, Step
from _rulespec.model.domains import bounds_of, names_allowed
from _rulespec.model.notation.step_reader import read_steps
from _rulespec.model.records import record_of
from _rulespec.model.rules import written
from rulespec.diagnostics import counted, printable, shortened
from rulespec.errors import IllegalMoveError, RulespecError

SEED_OPTION = "Seed"
SEEDS = 1 << 64


class Ugi:
    """Reads and writes UGI. Each of its moves is one step, so a player may be asked several times in a row."""

    name = "ugi"
    clocks = (("p1time", "p1inc"), ("p2time", "p2inc"))
    no_move = "none"

    def check(self, rules: Rules) -> None:
        """Checks that the protocol can carry that game, and raises RulespecError if not."""
        if len(rules.players) != 2:
            has = counted(len(rules.players), "player")
            raise RulespecError(f"{self.name.upper()} is for games of two players, and {rules.title} has {has}")
        if rules.program.has_secrets:
            raise RulespecError(f"{self.name.upper()} is for open games, and {rules.title} has secrets")

    def options(self, rules: Rules, seed: int) -> dict[str, str]:
        """Gives what both sides must agree on, for the same steps to lead to the same position."""
        values = {**rules.options, SEED_OPTION: seed % SEEDS} if Position.start(rules).uses_chance else rules.options
        return {name: written(value) for name, value in values.items()}

    def option_type(self, rules: Rules, name: str, value: str) -> str:
        """Writes what follows `type` in the line that offers an option."""
        field = rules.program.options.get(name)
        if field and field.type.kind == "truth":
            return f"check default {value}"
        if field and field.type.kind == "enum":
            return " var ".join([f"combo default {value}", *names_allowed(rules.components, field)])
        least, most = bounds_of(field) if field else (0, SEEDS - 1)
        return f"spin default {value} min {least} max {most}"

    def write_step(self, step: Step | str) -> str:
        """Writes a step as one word."""
        return printable(":".join(str(step).split()))

    def read_step(self, position: Position, word: str) -> Step:
        if exact := position.steps_by_text().get(word):
            return exact
        respelled = [step for step in position.legal_steps() if self.write_step(step) == word]
        steps = respelled if len(respelled) == 1 else read_steps(position, word)
        if len(steps) > 1:
            raise IllegalMoveError(f"`{shortened(word)}` is {len(steps)} steps, and must be sent one at a time")
        return steps[0]

    def write_position(self, position: Position) -> str:
        record = record_of(position)
        start = "startpos" if record.position is None else f"fen {record.position}"
        return " ".join([start, "moves", *map(self.write_step, record.steps)]) if record.steps else start

    def read_position(self, rules: Rules, text: str, seed: int) -> Position:
        return Position.start(rules, seed, None if text == "startpos" else text)
