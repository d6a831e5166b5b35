"""Any game as a PettingZoo AEC environment."""

import operator
import random
from typing import Any

import numpy
from gymnasium import spaces
from pettingzoo import AECEnv

from _rulespec.bridges.pettingzoo.planes import LARGEST, Planes
from _rulespec.engines.plain.engine import pairs
from _rulespec.model.actions import Actions
from _rulespec.model.position import State
from _rulespec.model.rules import Game
from _rulespec.model.step import Move
from _rulespec.render import plain_text
from rulespec.diagnostics import listed
from rulespec.errors import IllegalMoveError
from rulespec.program import code, types

REWARDS = {"win": 1.0, "draw": 0.0, "loss": -1.0}
RENDER_MODES = ["ansi", "human", "svg"]
Observation = dict[str, Any]


class Environment(AECEnv):  # type: ignore[misc]
    """The agents are the players, and an action is one step."""

    def __init__(self, game: Game, render_mode: str | None, max_steps: int) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode is None, {listed(RENDER_MODES, 'or')}; not {render_mode!r}")
        if not isinstance(max_steps, int) or max_steps < 1:
            raise ValueError(f"max_steps is a whole number from 1 up, not {max_steps!r}")
        super().__init__()
        self.metadata = {"name": game.name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.game, self.render_mode, self.possible_agents = game, render_mode, list(game.players)
        self._actions, self._planes, self._max_steps = Actions(game._program), Planes(game), max_steps
        self.plane_names = self._planes.names
        self.action_spaces = {agent: spaces.Discrete(self._actions.count) for agent in game.players}
        self.observation_spaces = {agent: self._new_observation_space() for agent in game.players}
        self._seeds = random.Random()
        self.reset()

    def _new_observation_space(self) -> spaces.Dict:
        planes = spaces.Box(-LARGEST, LARGEST, self._planes.shape, numpy.float32)
        return spaces.Dict(observation=planes, action_mask=spaces.Box(0, 1, (self._actions.count,), numpy.int8))

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, the game is `game.start(seed)`, and the games after it follow from that seed too."""
        if seed is not None:
            self._seeds.seed(seed := operator.index(seed))
        self.agents, self._steps, self._last_chosen = list(self.possible_agents), 0, list[int]()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._arrive(self.game.start(self._seeds.getrandbits(64) if seed is None else seed))

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        move = self._legal.get(operator.index(action))
        if move is None:
            raise IllegalMoveError(f"action {action} is not legal for {agent} here; `action_mask` marks those that are")
        after = self.game_state.play(move)
        self._steps, self._last_chosen, self._cumulative_rewards[agent] = self._steps + 1, self._cells_of(move), 0.0
        self._arrive(after)
        if self.render_mode == "human":
            self.render()

    def _arrive(self, state: State) -> None:
        is_cut_off = self._steps >= self._max_steps and not state.over
        self.game_state, self._legal = state, {} if is_cut_off else self._actions.numbered(state.moves())
        self.agent_selection: str = state.player or self.agents[0]
        self.rewards = {agent: REWARDS[state.results.get(agent, "draw")] for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, state.over)
        self.truncations = dict.fromkeys(self.agents, is_cut_off)
        self._accumulate_rewards()

    def _cells_of(self, move: Move) -> list[int]:
        answers = ((self.game._program.graph.nodes[i].action, answer) for i, answer in pairs(move._spelling.candidate))
        return [cell for to, cell in answers if isinstance(to, code.Choose) and not to.given and to.type == types.CELL]

    def observe(self, agent: str) -> Observation:
        mask = numpy.zeros(self._actions.count, numpy.int8)
        mask[list(self._legal)] = agent == self.game_state.player
        return {"observation": self._planes.of(self.game_state.view(agent), self._last_chosen), "action_mask": mask}

    def legal_moves(self) -> dict[int, Move]:
        """The legal actions of the agent who is asked, each with its step."""
        return dict(self._legal)

    def render(self) -> str | None:
        """For an onlooker, so it shows every secret."""
        if self.render_mode == "svg":
            return self.game_state._repr_svg_()
        text = "\n".join(plain_text.draw(self.game, self.game_state._data))
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that needs closing."""
