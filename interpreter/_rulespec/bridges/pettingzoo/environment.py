"""Any game as a PettingZoo AEC environment."""

import random
from typing import Any

import numpy
from gymnasium import spaces
from pettingzoo import AECEnv

from _rulespec.api.game import Game, Move, State, position_of, rules_of
from _rulespec.arguments import expect, whole
from _rulespec.model import Observation
from _rulespec.model.actions import Actions
from _rulespec.model.planes import Planes
from _rulespec.model.scene import referee_scene
from _rulespec.render import plain_text, svg
from rulespec.diagnostics import listed
from rulespec.errors import IllegalMoveError

RENDER_MODES = ["ansi", "human", "svg"]


class Environment(AECEnv):  # type: ignore[misc]
    """A game to learn. The agents are the players, and an action is one step."""

    def __init__(self, game: Game, render_mode: str | None, max_steps: int) -> None:
        expect(render_mode, str | None, "render_mode is a str or None")
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode is None, {listed(RENDER_MODES, 'or')}; not {render_mode!r}")
        self._max_steps = whole(max_steps, "max_steps", 1)
        super().__init__()
        self.metadata = {"name": game.name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.game, self.render_mode, self.possible_agents = game, render_mode, list(game.players)
        self._actions, self._planes = Actions(rules_of(game).program), Planes(rules_of(game))
        self.plane_names = self._planes.names
        self.action_spaces = {agent: spaces.Discrete(self._actions.count) for agent in game.players}
        self.observation_spaces = {agent: self._new_observation_space() for agent in game.players}
        self._seeds = random.Random()
        self.reset()

    def _new_observation_space(self) -> spaces.Dict:
        planes = spaces.Box(self._planes.least, self._planes.most, dtype=numpy.float32)
        return spaces.Dict(observation=planes, action_mask=spaces.Box(0, 1, (self._actions.count,), numpy.int8))

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a game. With a seed it is `game.start(seed)`, and the games after it follow from that seed too."""
        if seed is not None:
            self._seeds.seed(seed := whole(seed, "seed"))
        self.agents, self._steps, self._last_chosen = list(self.possible_agents), 0, frozenset[int]()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._arrive(self.game.start(self._seeds.getrandbits(64) if seed is None else seed))

    def step(self, action: Any) -> None:
        if not self.agents:
            raise IllegalMoveError("the game is over and every agent has left; call `reset`")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        step = self._legal.get(whole(action, "an action"))
        if step is None:
            raise IllegalMoveError(f"action {action} is not legal for {agent} here; `action_mask` marks those that are")
        after = State(self.game, position_of(self.game_state).after(step))
        self._steps, self._last_chosen, self._cumulative_rewards[agent] = self._steps + 1, step.cells, 0.0
        self._arrive(after)
        if self.render_mode == "human":
            self.render()

    def _arrive(self, state: State) -> None:
        is_cut_off = self._steps >= self._max_steps and not state.over
        self.game_state = state
        self._legal = {} if is_cut_off else self._actions.numbered(position_of(state).legal_steps())
        self.agent_selection: str = state.player or self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0) | {agent: float(it) for agent, it in state.payoffs.items()}
        self.terminations = dict.fromkeys(self.agents, state.over)
        self.truncations = dict.fromkeys(self.agents, is_cut_off)
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        mask = numpy.zeros(self._actions.count, numpy.int8)
        mask[list(self._legal)] = agent == self.game_state.player
        observation = Observation(position_of(self.game_state), rules_of(self.game).seat_of(agent))
        chosen = () if observation.chapter.is_hidden else self._last_chosen
        return {"observation": self._planes.of(observation, chosen), "action_mask": mask}

    def legal_moves(self) -> dict[int, Move]:
        """Gives the legal actions of the agent who is asked, each with its step."""
        return dict(zip(self._legal, self.game_state.moves(), strict=False))

    def render(self) -> str | None:
        """Draws the game for an onlooker, so it shows every secret."""
        scene = referee_scene(position_of(self.game_state), forgiving=self.render_mode != "svg")
        if self.render_mode == "svg":
            return svg.picture(scene)
        text = "\n".join(plain_text.draw(scene))
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Does nothing, since it holds nothing that needs closing."""
