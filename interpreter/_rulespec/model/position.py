"""A whole game at one moment, secrets and all."""

from __future__ import annotations

import operator

from _rulespec.engines.candidates import Candidate
from _rulespec.engines.dealing import Shuffle, redealt
from _rulespec.engines.protocol import Log
from _rulespec.model.history import Chapter, Origin
from _rulespec.model.notation.position_reader import is_tidy, read_position
from _rulespec.model.notation.position_writer import write_position
from _rulespec.model.rules import Rules, settings
from _rulespec.model.snapshot import Snapshot
from _rulespec.model.step import Givens, Step
from rulespec.diagnostics import Diagnostic, listed
from rulespec.errors import PlayError, PositionError, RulesError
from rulespec.program.masks import members
from rulespec.program.schema import Data
from rulespec.program.slots import ASKED, ENDING, GENERATOR


class Position(Snapshot):
    """Never changes. Two are equal when the same steps would take them through the same game.

    One with no `origin` was made up, as from an observation. Where the rules go wrong, its methods raise PlayError.
    """

    __slots__ = ("_by_text", "_givens", "_legal", "origin")

    def __init__(self, rules: Rules, data: Data, chapter: Chapter | None = None, origin: Origin | None = None) -> None:
        self.rules, self.data, self.over = rules, data, data[ENDING] >= 0
        self.chapter, self.origin = chapter or Chapter(), origin
        self._legal: list[Step] | None = None
        self._by_text: dict[str, Step] | None = None
        self._givens: Givens | None = None

    @classmethod
    def start(cls, rules: Rules, seed: int = 0, text: str | None = None) -> Position:
        """Sets a game up, or reads position text, in which case the seed is for the chance that is still to come."""
        origin, chapter = Origin(operator.index(seed)), Chapter()
        if text is not None and rules.program.has_play:
            reason = "position text does not say how far the play has come"
            raise PositionError(f"{rules.title} has a `play:`, and {reason}; start it with a seed, or replay a record")
        try:
            data, chapter.is_set_up = rules.engine.start(origin.seed, chapter.hear), True
            if text is not None:
                origin = Origin(origin.seed, " ".join(text.split()))
                draft = read_position(rules, text, data)
                # A record keeps what the text was taken to mean, whatever becomes of the rules that tidied it.
                if rules.program.position and not is_tidy(rules, text, data):
                    origin = Origin(origin.seed, write_position(rules, tuple(draft)))
                chapter = Chapter()
                data = rules.engine.resume(draft)
        except RulesError as error:
            raise PlayError(error.diagnostics[0], (), describe_start(rules, origin)) from None
        chapter.data = data if rules.has_secrets else ()
        return cls(rules, data, chapter, origin)

    def legal_steps(self) -> list[Step]:
        """Lists the legal steps; none when the game is over. The list is shared, so it must not be changed."""
        if self._legal is None:
            try:
                legal = self.rules.namer.legal(self.data)
            except RulesError as error:
                raise self.failure(error.diagnostics[0]) from None
            if not legal and self.data[ASKED] >= 0:
                raise self.failure(self.why_stuck(), stuck=True)
            self._legal = legal
        return self._legal

    def steps_by_text(self) -> dict[str, Step]:
        if self._by_text is None:
            self._by_text = {step.text: step for step in self.legal_steps()}
        return self._by_text

    @property
    def givens(self) -> Givens:
        self._givens = self._givens or Givens(self.rules.namer, self.data)
        return self._givens

    def after(self, step: Step) -> Position:
        """Plays one of its legal steps."""
        chapter = Chapter(self.chapter, step.text, step.candidate)
        try:
            data = self.rules.engine.play(self.data, step.candidate, chapter.hear)
        except RulesError as error:
            raise self.failure(error.diagnostics[0], step.text) from None
        if self.rules.has_secrets:
            chapter.before, chapter.data, chapter.offered = self.data, data, self._legal
        return Position(self.rules, data, chapter, self.origin)

    @property
    def scores(self) -> dict[str, tuple[int, ...]]:
        """The terms of each player's score, as things stand."""
        rules = self.rules
        try:
            return {
                name: tuple(int(rules.engine.evaluate(term, self.data, seat)) for term in rules.program.score)
                for seat, name in enumerate(rules.players)
            }
        except RulesError as error:
            raise self.failure(error.diagnostics[0]) from None

    def unseen_by(self, seat: int) -> int:
        """Gives the mask of the cells whose pieces that player has not seen."""
        return self.rules.censor.unseen(self.data, seat)

    def hidden_from(self, seat: int) -> int:
        """Gives a mask of what that player may lack: the unseen cells, then a bit for each other player's secrets."""
        rules = self.rules
        keepers = (
            (2 << len(rules.players)) - 1 if rules.program.has_private_facts else rules.censor.sealed_by(self.data)
        )
        return self.unseen_by(seat) | (keepers & ~(1 << seat if seat >= 0 else 0)) << rules.components.cell_count

    @property
    def have_chosen(self) -> list[str]:
        """The players who have chosen in a turn taken together, while others have yet to."""
        return [self.rules.players[seat] for seat in members(self.rules.censor.sealed_by(self.data))]

    @property
    def awaited(self) -> list[str]:
        """The player who is asked; and in a turn taken together, those who will be, in that order."""
        players, slot = self.rules.players, self.rules.components.together
        if slot is None or not self.is_together:
            return [self.player] if self.player else []
        seats = members(self.data[slot] & ~self.rules.censor.sealed_by(self.data))
        return [players[seat] for seat in sorted(seats, key=lambda seat: (seat - self.asked) % len(players))]

    def as_put_to(self, player: str) -> Position:
        """Gives a position that asks one of the awaited players. Those before them have made any step, unseen."""
        position = self
        for _ in range(self.awaited.index(player)):
            position = position.after(position.legal_steps()[0])
        return position

    def is_secret(self, step: Step) -> bool:
        """Tells whether the others would not be told one of its legal steps, or not before all have chosen."""
        return self.is_together or not self.rules.censor.secret_nodes.isdisjoint(step.candidate[::2])

    @property
    def payoffs(self) -> dict[str, int]:
        """What each player gets once the game is over: their `payoff`, or else 1 for a win and -1 for a loss."""
        if self.over and self.rules.program.has_payoff:
            return {name: terms[0] for name, terms in self.scores.items()}
        return {name: (result == "win") - (result == "loss") for name, result in self.results.items()}

    @property
    def chance(self) -> int:
        """The state of the generator. It changes whenever chance plays a part."""
        return int(self.data[GENERATOR])

    @property
    def uses_chance(self) -> bool:
        """Whether the seed matters: to the steps so far, or to those to come."""
        return self.rules.program.chance_in_play or (self.origin is not None and self.chance != self.origin.seed)

    def why_stuck(self) -> Diagnostic:
        """Explains a position that is not over, and has no legal step."""
        if not self.offers_moves:
            message = f"the turn is stuck: {self.player} must choose here, but nothing is legal"
            return Diagnostic(message, self.asking_at, "put it in a `may`, or rule out the step before")
        span = self.asking_at if self.rules.program.has_play else self.rules.program.moves[0].span
        message = f"the game is stuck: {self.player} has no legal move, but no `end` holds"
        return Diagnostic(message, span, "add a `fallback move pass`, or an `end` for this case")

    def failure(self, diagnostic: Diagnostic, *last_steps: str, stuck: bool = False) -> PlayError:
        """Makes an error that tells how to get here again."""
        return PlayError(diagnostic, (*self.history, *last_steps), describe_start(self.rules, self.origin), stuck)

    def key(self) -> Data:
        return self.rules.schema.key(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.rules == other.rules and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    def __reduce__(self) -> tuple[object, ...]:
        return Position, (self.rules, self.data, self.chapter, self.origin)

    # For searches, which play many steps and keep no history. These raise a bare RulesError.

    @classmethod
    def set_up(cls, rules: Rules, seed: int) -> Position:
        return cls(rules, rules.engine.start(seed), None, Origin(seed))

    def offered(self) -> dict[str, Step]:
        """Lists the legal steps by their text, afresh. A stuck position has none."""
        return {step.text: step for step in self.rules.namer.legal(self.data)}

    def candidates(self) -> list[Candidate]:
        """Lists the legal steps without naming them."""
        return self.rules.engine.candidates(self.data)

    def successor(self, candidate: Candidate, log: Log = None) -> Position:
        return Position(self.rules, self.rules.engine.play(self.data, candidate, log), self.chapter, self.origin)

    def hint(self, seat: int) -> int:
        """Works out the file's `hint` for that player; 0 if it has none."""
        hint = self.rules.program.hint
        return int(self.rules.engine.evaluate(hint, self.data, seat)) if hint else 0

    @property
    def is_dealt_by_pools(self) -> bool:
        """Whether all that is hidden was shuffled, so that dealing its pools anew gives the states that look alike."""
        program, pools = self.rules.program, self.rules.components.pools
        if program.has_private_facts or program.components.together is not None or pools is None:
            return False
        return all(self.data[pools + cell] for cell in members(self.unseen_by(self.asked)))

    def redealt(self, seat: int, shuffle: Shuffle) -> Position:
        """Deals anew within each pool the pieces that the player has not seen. The chance to come is the same."""
        data = redealt(self.rules.components, self.rules.schema, self.data, self.unseen_by(seat), shuffle, self.chance)
        return Position(self.rules, data)


def describe_start(rules: Rules, origin: Origin | None) -> str:
    if origin is None:
        return "from a state that was imagined from a player's view"
    start = f'the position "{origin.position}"' if origin.position else "the start"
    return f"from {start}, with {listed([f'seed {origin.seed}', *settings(rules.chosen)])}"
