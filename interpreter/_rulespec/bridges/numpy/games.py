"""The batch of games that users step."""

import threading
from typing import NoReturn

import numpy
from numpy.typing import ArrayLike, NDArray

from _rulespec.api.game import Game, rules_of
from _rulespec.arguments import WrongTypeError, expect, whole
from _rulespec.engines.plain.engine import PlainEngine
from _rulespec.model.native_batch import new_batch
from rulespec.errors import IllegalMoveError, RulespecError


class Batch:
    """Games that are stepped together. Each array has a row for each game, and is filled in place."""

    def __init__(self, game: Game, size: int, seed: int, position: str | None, max_steps: int) -> None:
        size, seed, max_steps = whole(size, "size", 1), whole(seed, "seed"), whole(max_steps, "max_steps", 1)
        expect(position, str | None, "position is position text or None")
        # An engine serves one thread, and another batch of the same game may be on another.
        rules = rules_of(game).on(PlainEngine(rules_of(game).program))
        self._games, self._lock = new_batch(rules, size, max_steps, True, position), threading.Lock()
        self.game, self.plane_names = game, list(self._games.planes.names)
        self.reset(seed)

    @property
    def observations(self) -> NDArray[numpy.float32]:
        """The planes of each game, as the player who is asked sees them."""
        return self._games.observations

    @property
    def action_masks(self) -> NDArray[numpy.bool_]:
        """Which actions are legal in each game."""
        return self._games.action_masks

    @property
    def players(self) -> NDArray[numpy.int64]:
        """The seat that is asked in each game."""
        players: NDArray[numpy.int64] = self._games.players
        return players

    @property
    def rewards(self) -> NDArray[numpy.float32]:
        """Each seat's payoff from a game that the last step ended, and else 0."""
        return self._games.rewards

    @property
    def done(self) -> NDArray[numpy.bool_]:
        """Which games the last step ended or cut off. They have started again."""
        return self._games.done

    @property
    def truncated(self) -> NDArray[numpy.bool_]:
        """Which of those were cut off by `max_steps`."""
        return self._games.truncated

    def reset(self, seed: int | None = None) -> None:
        """Starts every game again: game `i` as `game.start(seed + i)`, or with no seed, with its next one."""
        seed = None if seed is None else whole(seed, "seed")
        with self._lock:
            self._games.reset(seed)

    def step(self, actions: ArrayLike) -> None:
        """Plays one action in each game. If any is illegal, it raises IllegalMoveError and plays none."""
        games, given = self._games, self._checked(actions)
        with self._lock:
            if games.is_in_mid_step:
                raise RulespecError("an error or an interrupt left this batch in the middle of a step; call `reset`")
            games.actions[:] = given
            illegal = games.step()
        if illegal is not None:
            marked = f"`action_masks[{illegal}]` marks those that are"
            raise IllegalMoveError(f"action {given[illegal]} is not legal in game {illegal} of the batch; {marked}")

    def _checked(self, actions: ArrayLike) -> NDArray[numpy.integer]:
        wanted = f"actions are one whole number for each game, of shape ({len(self)},)"
        try:
            given = numpy.asarray(actions)
        except ValueError:
            raise ValueError(f"{wanted}, not lists of different lengths") from None
        if not given.shape:
            raise WrongTypeError(f"{wanted}, not {type(actions).__name__}")
        if given.shape != (len(self),):
            raise ValueError(f"{wanted}, not {given.shape}")
        if given.dtype.kind not in "iu":
            raise WrongTypeError(f"{wanted}, not of dtype {given.dtype}")
        return given

    def __reduce__(self) -> NoReturn:
        raise TypeError("a batch cannot be pickled or copied; make one where it is needed, from its game and a seed")

    def __len__(self) -> int:
        return self._games.size

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games of {self.game.title}>"
