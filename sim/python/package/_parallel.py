"""PettingZoo's Parallel API. The class derives from that library's where it is installed."""

import difflib
import importlib
import importlib.util
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from gymnasium import spaces

from . import _arguments as check
from . import _native
from ._batch import RESET_OPTIONS, Batch, CopiesWhole, Info, Observation, expect_no_other
from ._simulation import Snapshot
from ._task import Task

if TYPE_CHECKING or importlib.util.find_spec("pettingzoo") is None:
    _Base = object
else:
    _Base = importlib.import_module("pettingzoo").ParallelEnv

Observations = dict[str, Observation]
Infos = dict[str, Info]


class ParallelEnv(CopiesWhole, _Base):
    """See `make_parallel`."""

    def __init__(self, task: Task) -> None:
        self._batch = Batch(task, 1, 1, False)
        self._is_seeded = False
        self.possible_agents = [f"player_{seat + 1}" for seat in range(self._batch.players)]
        self.agents: list[str] = []
        self.metadata = {**self._batch.metadata, "name": self._batch.scene, "is_parallelizable": True}
        self.render_mode = task.render_mode
        seats = list(enumerate(self.possible_agents))
        self.observation_spaces = {agent: self._batch.observation_space(seat + 1) for seat, agent in seats}
        self.action_spaces = {agent: self._batch.action_space() for _, agent in seats}

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> Self:
        return self

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        """As `Env.reset`. The API demands that an unknown option is passed over, but one that looks misspelt is not."""
        options = options or {}
        expect_no_other(
            {name: 0 for name in options if difflib.get_close_matches(str(name), RESET_OPTIONS)}, *RESET_OPTIONS
        )
        origin = self._batch.origin_of(options.get("params"), options.get("snapshot"))
        if seed is None and not self._is_seeded and origin[1] is None:
            seed = int(np.random.default_rng().integers(2**63))
        rows = self._batch.native.reset_some([(0, None if seed is None else check.whole("the seed", seed), *origin)])
        self._is_seeded = self._is_seeded or seed is not None
        self.agents = self.possible_agents.copy()
        info: Info = {"seed": int(self._batch.native.seeds()[0])}
        if self._batch.task.folder is not None:
            info["recording"] = self._batch.native.recording(0)
        return self._by_agent(rows), self._infos(info)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Takes an action for each agent. An episode ends for all of them at once."""
        if not isinstance(actions, Mapping):
            raise check.refuse_type("the actions", "a dict with one for each agent", actions)
        if not self.agents and not actions:
            return {}, {}, {}, {}, {}
        agents = self.possible_agents
        if strangers := [agent for agent in actions if agent not in agents]:
            raise ValueError(f"there is no agent {strangers[0]!r}; the agents are: {', '.join(agents)}")
        if missing := [agent for agent in agents if agent not in actions]:
            raise ValueError(f"the actions have none for {', '.join(missing)}")
        try:
            rows, rewards, terminated, truncated, _ = self._batch.native.step_each([actions[agent] for agent in agents])
        except _native.SimulationError:
            self.agents = []
            raise
        if terminated[0] or truncated[0]:
            self.agents = []
        earned, ended, cut = (
            dict(zip(agents, each.tolist(), strict=True)) for each in (rewards, terminated, truncated)
        )
        return self._by_agent(rows), earned, ended, cut, self._infos({})

    def render(self) -> Any:
        """As `Env.render`: the picture of player 1."""
        return None if self.render_mode is None else self._batch.render(0, self.render_mode)

    def save(self) -> Snapshot:
        """For a later reset, or for a Simulation to restore."""
        return Snapshot(self._batch.native.save(0))

    def recording(self, path: str | os.PathLike[str]) -> Path:
        """As `Env.recording`."""
        return self._batch.record(0, path)

    def close(self) -> None:
        self._batch.native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _by_agent(self, rows: Observation) -> Observations:
        rows = self._batch.task.convert(rows)
        return {
            agent: row[: space.shape[0]]
            for row, (agent, space) in zip(rows, self.observation_spaces.items(), strict=True)
        }

    def _infos(self, shared: Info) -> Infos:
        if not self._batch.has_info:
            return {agent: shared.copy() for agent in self.possible_agents}
        rows = self._batch.native.infos()
        return {
            agent: shared | self._batch.split_info(rows[seat], seat) for seat, agent in enumerate(self.possible_agents)
        }
