"""Gymnasium's two interfaces."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _arguments as check
from . import _native
from ._batch import Batch
from ._make import RENDER_MODES, Options
from ._simulation import Snapshot

Observation = NDArray[np.float32]
Info = dict[str, Any]
Results = tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]

_MOST_ENVIRONMENTS = 1_000_000


def _expect_no_other(options: dict[str, Any] | None, *known: str) -> None:
    for name in options or {}:
        if name not in known:
            raise ValueError(f"reset has no option {name!r}")


class Env(gymnasium.Env[Observation, Any]):
    """See `make`."""

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(self, scene: str | None, options: Options) -> None:
        self._batch = Batch(scene, 1, 1, False, options)
        self._native = self._batch.native
        self._seeded_from = object()
        self._max_steps = options.get("max_steps")
        self.metadata = self._batch.metadata
        self.render_mode = options.get("render_mode")
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space
        name = re.sub(r"[^\w.]", "_", self._batch.scene)
        self.spec = EnvSpec(f"{__package__}/{name}", f"{__package__}:make", kwargs={"scene": scene, **options})

    @property
    def spec(self) -> EnvSpec | None:
        """It has `max_steps` as its limit, even once Gymnasium's registry has put its own in place."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        if spec is not None and spec.max_episode_steps is None:
            spec = dataclasses.replace(spec, max_episode_steps=self._max_steps)
        self._spec = spec

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Begins an episode. With a seed, it is `Simulation(scene, seed=seed)`, and later episodes follow from it."""
        if options:
            _expect_no_other(options)
        if seed is not None:
            seed = check.whole("the seed", seed)
            super().reset(seed=seed)
        elif self._np_random is not self._seeded_from:
            seed = int(self.np_random.integers(2**63))
        self._seeded_from = self._np_random
        return self._native.reset_one(seed)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Raises RuntimeError if the episode is over, or has not begun."""
        return self._native.step_one(action)

    def render(self) -> Any:
        """Text with a terminal's colours, or rows of RGB pixels."""
        return None if self.render_mode is None else self._batch.render(0, self.render_mode)

    def save(self) -> Snapshot:
        """For a Simulation to restore, and so to read any field or to try other actions."""
        return Snapshot(self._native.save(0))

    def close(self) -> None:
        """Finishes the recording, and frees the simulation."""
        self._native.close()


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    """See `make_vec`."""

    # Until it is made, there is nothing for a finaliser to close.
    closed = True

    def __init__(
        self, scene: str | None, num_envs: int, threads: int, autoreset_mode: AutoresetMode | str, options: Options
    ) -> None:
        modes = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in modes:
            raise ValueError(f"autoreset_mode must be one of {', '.join(map(repr, modes))}, not {autoreset_mode!r}")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.num_envs = check.whole("num_envs", num_envs, 1, _MOST_ENVIRONMENTS)
        self._batch = Batch(scene, self.num_envs, threads, self.autoreset_mode != AutoresetMode.DISABLED, options)
        self._native = self._batch.native
        self._resets_in_same_step = self.autoreset_mode == AutoresetMode.SAME_STEP
        self._is_seeded = np.zeros(self.num_envs, bool)
        self.metadata = {**self._batch.metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = options.get("render_mode")
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = self._batch.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.closed = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Environment i gets `seed + i`, or `seed[i]`. The option "reset_mask" chooses which are reset."""
        _expect_no_other(options, "reset_mask")
        mask = np.array((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} bools, not {mask.dtype} of the shape {mask.shape}")
        seeds = self._seeds_of(seed)
        for index in np.flatnonzero(mask & ~self._is_seeded):
            if seeds[index] is None:
                seeds[index] = int(self.np_random.integers(2**63))
        self._is_seeded |= mask
        return self._reset(mask, seeds)

    def step(self, actions: Any) -> Results:
        """If a scene throws, its episode is truncated and the others take their step; the error has the `results`."""
        try:
            results = self._native.step_all(actions)
        except _native.SimulationError as error:
            error.results = self._complete(self._native.results())
            raise
        return self._complete(results)

    def render(self) -> tuple[Any, ...] | None:
        """What `Env.render` gives, for each environment."""
        mode = self.render_mode
        return None if mode is None else tuple(self._batch.render(index, mode) for index in range(self.num_envs))

    def save(self, environment: int) -> Snapshot:
        """For a Simulation to restore, and so to read any field or to try other actions."""
        return Snapshot(self._native.save(check.whole("the environment", environment, 0, self.num_envs - 1)))

    def close_extras(self, **_: Any) -> None:
        self._native.close()

    def _complete(self, results: Results) -> Results:
        if self._batch.is_recorded:
            self._add_recordings(results[4])
        if not self._resets_in_same_step or not (ended := results[2] | results[3]).any():
            return results
        observations, info = self._reset(ended, [None] * self.num_envs)
        final = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            final[index] = results[0][index]
        info.update(final_obs=final, _final_obs=ended.copy(), final_info={}, _final_info=ended.copy())
        return observations, results[1], results[2], results[3], info

    def _seeds_of(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if np.ndim(seed) == 0:
            first = check.whole("the seed", seed, 0, check.MOST_COUNT - self.num_envs + 1)
            super().reset(seed=first)
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise ValueError(f"give one seed, or one for each of the {self.num_envs} environments, not {len(seed)}")
        return [None if own is None else check.whole("a seed", own) for own in seed]

    def _reset(self, mask: NDArray[np.bool_], seeds: list[int | None]) -> tuple[Observation, Info]:
        observations = self._native.reset_some([(index, seeds[index]) for index in np.flatnonzero(mask).tolist()])
        info: Info = {"seed": self._native.seeds() * mask, "_seed": mask}
        if self._batch.is_recorded:
            self._add_recordings(info)
        return observations, info

    def _add_recordings(self, info: Info) -> None:
        for index in np.flatnonzero(info.get("_seed", [])).tolist():
            self._add_info(info, {"recording": self._native.recording(index)}, index)
