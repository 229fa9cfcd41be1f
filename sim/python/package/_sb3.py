"""Stable-Baselines3's VecEnv, which differs from Gymnasium's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from ._batch import RESET_OPTIONS, Info, Observation, expect_no_other
from ._environments import VectorEnv

Indices = int | Sequence[int] | None


def _row_of(info: Info, row: int) -> Info:
    return {key: value[row] for key, value in info.items() if f"_{key}" in info and info[f"_{key}"][row]}


class Sb3VecEnv(VecEnv):  # type: ignore[misc]
    """See `make_sb3`. `envs` is the vector that it wraps."""

    def __init__(self, envs: VectorEnv) -> None:
        self.envs = envs
        self._actions: Any = None
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata = envs.metadata

    def reset(self) -> Observation:
        for given in self._options:
            expect_no_other(given, *RESET_OPTIONS)
        options = {name: [given.get(name) for given in self._options] for name in RESET_OPTIONS}
        observations, info = self.envs.reset(seed=self._seeds, options=options)
        self.reset_infos = [_row_of(info, row) for row in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        observations, rewards, terminated, truncated, info = self.envs.step(self._actions)
        finals, final_info = info.pop("final_obs", ()), info.pop("final_info", {})
        ended = terminated | truncated
        infos = [_row_of(info, row) if info else {} for row in range(self.num_envs)]
        for row in np.flatnonzero(ended).tolist():
            self.reset_infos[row] = infos[row]
            infos[row] = _row_of(final_info, row) | {"terminal_observation": finals[row]}
        for own, is_cut in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            own["TimeLimit.truncated"] = is_cut
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> list[Any]:
        return list(self.envs.render() or [None] * self.num_envs)

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        raise AttributeError(f"the environments are not Python objects, so {attr_name!r} cannot be set on them")

    def env_method(self, method_name: str, *arguments: Any, indices: Indices = None, **named: Any) -> list[Any]:
        """For "save", "recording" and "render"."""
        rows = list(self._get_indices(indices))
        if method_name == "render":
            pictures = self.get_images()
            return [pictures[row] for row in rows]
        if method_name not in ("save", "recording"):
            raise AttributeError(f"an environment has no method {method_name!r}")
        return [getattr(self.envs, method_name)(row, *arguments, **named) for row in rows]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
