"""Any game as a PettingZoo AEC environment."""

import random
from collections.abc import Mapping
from typing import Any

import numpy
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from _rulespec.api.game import Game, Move, State, position_of, rules_of
from _rulespec.arguments import expect, whole
from _rulespec.bridges.pettingzoo.frames import Camera
from _rulespec.model import Position
from _rulespec.model.batch import Episode
from _rulespec.model.native_batch import new_batch
from _rulespec.model.scene import referee_scene
from _rulespec.render import plain_text, svg
from rulespec.diagnostics import listed
from rulespec.errors import IllegalMoveError

RENDER_MODES = ["ansi", "human", "rgb_array", "svg"]
POSITION_WANTED = "position is position text or None"


class Environment(AECEnv):  # type: ignore[misc]
    """A game to learn. The agents are the players, and an action is one step. It is a batch of one game."""

    def __init__(self, game: Game, render_mode: str | None, max_steps: int, position: str | None) -> None:
        expect(render_mode, str | None, "render_mode is a str or None")
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode is None, {listed(RENDER_MODES, 'or')}; not {render_mode!r}")
        expect(position, str | None, POSITION_WANTED)
        super().__init__()
        self.metadata = {"name": game.name, "render_modes": RENDER_MODES, "is_parallelizable": False, "render_fps": 2}
        self.game, self.render_mode, self.possible_agents = game, render_mode, list(game.players)
        self._position = position
        self._games = new_batch(rules_of(game), 1, whole(max_steps, "max_steps", 1), False, position)
        self.plane_names = list(self._games.planes.names)
        self.action_spaces = {agent: spaces.Discrete(self._games.numbering.count) for agent in game.players}
        self.observation_spaces = {agent: self._new_observation_space() for agent in game.players}
        self.state_space = self._new_planes_space()
        self._camera = Camera(self._first_picture()) if render_mode == "rgb_array" else None
        self._seeds = random.Random()
        # Machine code keeps no history, so a State is made only when it is asked for.
        self._state: State | None = None
        self.reset()

    def _new_planes_space(self) -> spaces.Box:
        return spaces.Box(*self._games.planes.bounds(), dtype=numpy.float32)

    def _new_observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self._games.numbering.count,), numpy.int8)
        return spaces.Dict(observation=self._new_planes_space(), action_mask=mask)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Starts a game. With a seed it is `game.start(seed)`, and the games after it follow from that seed too.

        The option `position` is position text for this one game to start from.
        """
        seed = None if seed is None else whole(seed, "seed")
        expect(options, Mapping | None, 'options is a dict, such as {"position": text}')
        text = (options or {}).get("position", self._position)
        expect(text, str | None, POSITION_WANTED)
        if text != self._games.text:
            self._games.start_from(text)
        if seed is not None:
            self._seeds.seed(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._games.reset(self._seeds.getrandbits(64) if seed is None else seed)
        self._arrive()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise IllegalMoveError("the game is over and every agent has left; call `reset`")
        agent, games = self.agent_selection, self._games
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        games.actions[0], self._state = max(-1, min(whole(action, "an action"), games.numbering.count)), None
        if games.step() is not None:
            raise IllegalMoveError(f"action {action} is not legal for {agent} here; `action_mask` marks those that are")
        self._cumulative_rewards[agent] = 0.0
        self._arrive()
        if self.render_mode == "human":
            self.render()

    def _arrive(self) -> None:
        games, self._state, self.rewards = self._games, None, dict.fromkeys(self.agents, 0.0)
        is_done, is_cut_off = games.done.item(), games.truncated.item()
        self._asked = None if is_done else self.possible_agents[games.players.item()]
        self.terminations = dict.fromkeys(self.agents, is_done and not is_cut_off)
        self.truncations = dict.fromkeys(self.agents, is_cut_off)
        if self._asked is not None:
            self.agent_selection: str = self._asked
            return
        # A batch's rewards are float32s, which would round a large payoff.
        last = games.episode(0).position
        self.agent_selection = last.player or self.agents[0]
        self.rewards |= {agent: float(payoff) for agent, payoff in last.payoffs.items()}
        self._accumulate_rewards()

    @property
    def game_state(self) -> State:
        """The whole state, secrets included."""
        self._state = self._state or State(self.game, self._games.retraced(0).position)
        return self._state

    @game_state.setter
    def game_state(self, state: State) -> None:
        expect(state, State, "game_state is a State")
        if state.game != self.game:
            raise ValueError(f"game_state is a state of {self.game.title}, with the environment's own options")
        games = self._games
        games.put(0, Episode(position_of(state), games.episode(0).chosen), games.lengths.item(), games.witnesses.item())
        self._arrive()
        self._state = state

    def observe(self, agent: str) -> dict[str, Any]:
        games = self._games
        if agent is not None and agent == self._asked:
            return {"observation": games.observations[0].copy(), "action_mask": games.action_masks[0].astype("int8")}
        planes = games.painted(0, games.rules.seat_of(agent))
        return {"observation": planes, "action_mask": numpy.zeros(games.numbering.count, numpy.int8)}

    def state(self) -> NDArray[numpy.float32]:
        """Gives the planes with nothing hidden, from the first player's side."""
        return self._games.painted(0, 0, sees_all=True)

    def legal_moves(self) -> dict[int, Move]:
        """Gives the legal actions of the agent who is asked, each with its step."""
        legal = () if self._asked is None else self._games.retraced(0).legal
        return dict(zip(legal, self.game_state.moves(), strict=False))

    def render(self) -> str | NDArray[numpy.uint8] | None:
        """Draws the game for an onlooker, so it shows every secret."""
        scene = referee_scene(position_of(self.game_state), forgiving=self.render_mode != "svg")
        if self.render_mode == "svg":
            return svg.picture(scene)
        if self.render_mode == "rgb_array":
            self._camera = self._camera or Camera(self._first_picture())
            return self._camera.frame(svg.picture(scene))
        text = "\n".join(plain_text.draw(scene))
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def _first_picture(self) -> str:
        return svg.picture(referee_scene(Position.start(self._games.rules, 0, self._position), forgiving=True))

    def close(self) -> None:
        """Does nothing, since it holds nothing that needs closing."""

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out the batch, whose machine code and addresses cannot be copied."""
        games = self._games
        course = games.retraced(0).chosen, games.lengths.item(), games.witnesses.item(), games.max_steps
        return vars(self) | {"_state": self.game_state, "_games": course}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        self.__dict__.update(kept)
        chosen, length, witness, max_steps = kept["_games"]
        self._games = new_batch(rules_of(self.game), 1, max_steps, False, self._position)
        self._games.put(0, Episode(position_of(kept["_state"]), chosen), length, witness)
