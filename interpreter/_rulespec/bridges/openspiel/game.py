"""A rule file as a `pyspiel.Game`, and its states."""

from __future__ import annotations

import hashlib
from functools import cached_property
from typing import Any

import attrs
import pyspiel

from _rulespec.api.game import Game, State, rules_of
from _rulespec.bridges.openspiel.observers import Observer
from _rulespec.bridges.openspiel.utilities import utilities_of
from _rulespec.engines.actions import Actions
from _rulespec.model import Position, Step
from _rulespec.model.planes import Planes
from _rulespec.model.unfolding import Chance, begun, most_ways, stepped
from rulespec.errors import IllegalMoveError

_Type = pyspiel.GameType
# OpenSpiel copies and stores a game as its name, so each is registered under one.
_SETTINGS: dict[str, Setting] = {}


class Setting:
    """All that the games of one name share."""

    def __init__(self, name: str, game: Game, max_steps: int) -> None:
        rules, seats = rules_of(game), len(game.players)
        self.game, self.rules, self.max_steps, self.actions = game, rules, max_steps, Actions(rules.program)
        ways, utilities = most_ways(rules), utilities_of(rules)
        self.type = _Type(
            short_name=name,
            long_name=game.title,
            dynamics=_Type.Dynamics.SEQUENTIAL,
            chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC if ways else _Type.ChanceMode.DETERMINISTIC,
            information=getattr(_Type.Information, f"{'IM' * rules.has_secrets}PERFECT_INFORMATION"),
            utility=getattr(_Type.Utility, utilities.sort),
            reward_model=_Type.RewardModel.TERMINAL,
            max_num_players=seats,
            min_num_players=seats,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
        )
        self.info = pyspiel.GameInfo(
            num_distinct_actions=self.actions.count,
            max_chance_outcomes=ways,
            num_players=seats,
            min_utility=utilities.least,
            max_utility=utilities.most,
            utility_sum=utilities.total,
            max_game_length=max_steps,
        )
        self.cut_off = (utilities.total or 0) / seats
        self.start = Moment(name, begun(rules))

    @cached_property
    def planes(self) -> Planes:
        return Planes(self.rules.program)


@attrs.frozen(eq=False, slots=False)
class Moment:
    """Where the game stands, and the actions that led there. It never changes, so copies of a state share it."""

    name: str
    node: Chance | Position
    previous: Moment | None = None
    action: int = 0
    steps: int = 0

    @cached_property
    def legal(self) -> dict[int, Step]:
        assert isinstance(self.node, Position)
        return dict(sorted(_SETTINGS[self.name].actions.numbered(self.node.legal_steps()).items()))

    def after(self, action: int) -> Moment:
        if action not in (self.node.ways() if isinstance(self.node, Chance) else self.legal):
            raise IllegalMoveError(f"action {action} is not legal here")
        if isinstance(self.node, Chance):
            return Moment(self.name, self.node.after(action), self, action, self.steps)
        return Moment(self.name, stepped(self.node, self.legal[action]), self, action, self.steps + 1)

    def __deepcopy__(self, memo: object) -> Moment:
        return self

    def __reduce__(self) -> tuple[object, ...]:
        actions, moment = [], self
        while moment.previous:
            actions.append(moment.action)
            moment = moment.previous
        return _replayed, (self.name, actions[::-1])


def _replayed(name: str, actions: list[int]) -> Moment:
    moment = _SETTINGS[name].start
    for action in actions:
        moment = moment.after(action)
    return moment


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """Each registered game is a subclass, with its own `setting`."""

    setting: Setting

    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        super().__init__(self.setting.type, self.setting.info, parameters or {})

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(self, sort: Any = None, parameters: object = None) -> Observer:
        return Observer(self.setting.planes, bool(getattr(sort, "perfect_recall", False)))

    def max_chance_nodes_in_history(self) -> int:
        return (self.setting.max_steps + 1) * max(1, self.setting.rules.components.cell_count)

    def __reduce__(self) -> tuple[object, ...]:
        return registered, (self.setting.game, self.setting.max_steps)


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.moment = game.setting.start

    @property
    def _setting(self) -> Setting:
        return _SETTINGS[self.moment.name]

    @property
    def state(self) -> State | None:
        """The rulespec `State`; None while chance has yet to fall."""
        node = self.moment.node
        return State(self._setting.game, node) if isinstance(node, Position) else None

    def is_terminal(self) -> bool:
        node = self.moment.node
        return isinstance(node, Position) and (node.over or self.moment.steps >= self._setting.max_steps)

    def current_player(self) -> Any:
        if isinstance(node := self.moment.node, Chance):
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else node.asked

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.moment.legal)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return sorted(node.ways().items()) if isinstance(node := self.moment.node, Chance) else []

    def _apply_action(self, action: int) -> None:
        self.moment = self.moment.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if isinstance(node := self.moment.node, Chance):
            return node.text(action) if action in node.ways() else f"chance {action}"
        return str(self.moment.legal.get(action, f"action {action}"))

    def returns(self) -> list[float]:
        node, setting = self.moment.node, self._setting
        if isinstance(node, Position) and node.over:
            return [float(payoff) for payoff in node.payoffs.values()]
        return [setting.cut_off if self.is_terminal() else 0.0] * len(setting.rules.players)

    def __str__(self) -> str:
        node = self.moment.node
        return node.text() if isinstance(node, Position) else f"chance, after {self.history_str()}"


def registered(game: Game, max_steps: int) -> Any:
    identity = rules_of(game).program.fingerprint, game.options, max_steps
    name = f"rulespec_{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}"
    if name not in _SETTINGS:
        _SETTINGS[name] = setting = Setting(name, game, max_steps)
        pyspiel.register_game(setting.type, type(SpielGame.__name__, (SpielGame,), {"setting": setting}))
    return pyspiel.load_game(name)
