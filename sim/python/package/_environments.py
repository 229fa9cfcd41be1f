"""Gymnasium's two interfaces."""

import dataclasses
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _arguments as check
from . import _native
from ._batch import RESET_OPTIONS, Batch, CopiesWhole, Info, Observation, Origin, expect_no_other
from ._simulation import Snapshot
from ._task import RENDER_MODES, Options, Task

Results = tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]

_MOST_ENVIRONMENTS = 1_000_000


class Env(CopiesWhole, gymnasium.Env[Observation, Any]):
    """See `make`."""

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(self, scene: str | None, options: Options) -> None:
        task = Task(scene, None, options)
        self._batch = Batch(task, 1, 1, False)
        self._seeded_from = object()
        self._max_steps = task.max_steps
        self.metadata = self._batch.metadata
        self.render_mode = task.render_mode
        self.observation_space = self._batch.observation_space()
        self.action_space = self._batch.action_space()
        name = re.sub(r"[^\w.]", "_", self._batch.scene)
        # A lambda would not pickle.
        plain = {
            key: getattr(task.fields[0], key) if callable(given) and key != "dtype" else given
            for key, given in options.items()
        }
        self.spec = EnvSpec(f"{__package__}/{name}", f"{__package__}:make", kwargs={"scene": scene, **plain})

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
        """Begins an episode. With a seed, it is `Simulation(scene, seed=seed)`, and later episodes follow from it.

        The option "params" adds parameters for this episode. With "snapshot" it starts from there, and has the
        snapshot's own chances unless a seed is given.
        """
        origin: Origin = None, None
        if options:
            expect_no_other(options, *RESET_OPTIONS)
            origin = self._batch.origin_of(options.get("params"), options.get("snapshot"))
        own = None if seed is None else check.whole("the seed", seed)
        drawn = own is None and self._np_random is not self._seeded_from and origin[1] is None
        observation, info = self._batch.native.reset_one(int(self.np_random.integers(2**63)) if drawn else own, *origin)
        if own is not None:
            super().reset(seed=own)
        if own is not None or drawn:
            self._seeded_from = self._np_random
        return (observation, info) if self._batch.is_plain else self._complete(observation, info)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Raises RuntimeError if the episode is over, or has not begun."""
        batch = self._batch
        if batch.is_plain:
            return batch.native.step_one(action)
        observation, reward, terminated, truncated, info = batch.native.step_one(action)
        observation, info = self._complete(observation, info)
        return observation, reward, terminated, truncated, info

    def recording(self, path: str | os.PathLike[str]) -> Path:
        """Writes a recording of the last episode that has finished, by running it again. Returns the path."""
        return self._batch.record(0, path)

    def _complete(self, observation: Observation, info: Info) -> tuple[Observation, Info]:
        return self._batch.task.convert(observation), info | self._batch.split_info(self._batch.native.infos()[0], 0)

    def render(self) -> Any:
        """Text with a terminal's colours, or rows of RGB pixels."""
        return None if self.render_mode is None else self._batch.render(0, self.render_mode)

    def save(self) -> Snapshot:
        """For a Simulation to restore, and so to read any field or to try other actions."""
        return Snapshot(self._batch.native.save(0))

    def close(self) -> None:
        """Finishes the recording, and frees the simulation."""
        self._batch.native.close()


class VectorEnv(CopiesWhole, gymnasium.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    """See `make_vec`."""

    # Until it is made, there is nothing for a finaliser to close.
    closed = True

    def __init__(self, task: Task, count: int, threads: int, autoreset_mode: AutoresetMode | str) -> None:
        modes = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in modes:
            raise ValueError(f"autoreset_mode must be one of {', '.join(map(repr, modes))}, not {autoreset_mode!r}")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self._count, self._players = check.whole("num_envs", count, 1, _MOST_ENVIRONMENTS), len(task.fields)
        self.num_envs = self._count * self._players
        self._batch = Batch(task, self._count, threads, self.autoreset_mode != AutoresetMode.DISABLED)
        self._batch.expect_same_info()
        self._resets_in_same_step = self.autoreset_mode == AutoresetMode.SAME_STEP
        self._is_plain = self._batch.is_plain and task.folder is None and not self._resets_in_same_step
        self._is_seeded = np.zeros(self._count, bool)
        self.metadata = {**self._batch.metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = task.render_mode
        self.single_observation_space = self._batch.observation_space()
        self.single_action_space = self._batch.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.closed = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Environment i gets `seed + i`, or `seed[i]`. The option "reset_mask" chooses which are reset.

        "params" and "snapshot" are as for `Env.reset`: one for all that are reset, or a list with one or None for each.
        """
        options = options or {}
        expect_no_other(options, "reset_mask", *RESET_OPTIONS)
        rows = np.array(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if rows.dtype != bool or rows.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} bools, not {rows.dtype} of the shape {rows.shape}")
        mask = rows[:: self._players]
        if (mask.repeat(self._players) != rows).any():
            raise ValueError("reset_mask must be the same for all the players of one game")
        seeds, origins = self._seeds_of(seed), self._origins_of(options, mask)
        for index in np.flatnonzero(mask & ~self._is_seeded).tolist():
            if seeds[index] is None and origins[index][1] is None:
                seeds[index] = int(self.np_random.integers(2**63))
            elif seeds[index] is None:
                # This episode keeps the snapshot's chances, and the later ones need a seed to follow from.
                self._batch.native.reset_some([(index, int(self.np_random.integers(2**63)), None, None)])
        results = self._reset([(index, seeds[index], *origins[index]) for index in origins], rows)
        self._is_seeded |= mask
        if isinstance(seed, int | np.integer):
            super().reset(seed=seeds[0])
        return results

    def step(self, actions: Any) -> Results:
        """If a scene throws, its episode is truncated and the others take their step; the error has the `results`."""
        try:
            results = self._batch.native.step_all(actions)
        except _native.SimulationError as error:
            error.results = self._complete(self._batch.native.results())
            raise
        return results if self._is_plain else self._complete(results)

    def render(self) -> tuple[Any, ...] | None:
        """What `Env.render` gives, for each environment."""
        mode = self.render_mode
        return (
            None
            if mode is None
            else tuple(
                self._batch.render(index, mode) for index in np.arange(self._count).repeat(self._players).tolist()
            )
        )

    def save(self, environment: int) -> Snapshot:
        """For a Simulation to restore, and so to read any field or to try other actions."""
        return Snapshot(self._batch.native.save(self._game_of(environment)))

    def recording(self, environment: int, path: str | os.PathLike[str]) -> Path:
        """As `Env.recording`, for the game of that row."""
        return self._batch.record(self._game_of(environment), path)

    def close_extras(self, **_: Any) -> None:
        self._batch.native.close()

    def _game_of(self, row: int) -> int:
        return check.whole("the environment", row, 0, self.num_envs - 1) // self._players

    def _complete(self, results: Results) -> Results:
        observations, rewards, terminated, truncated, info = results
        convert, fields = self._batch.task.convert, self._read_info()
        if not self._resets_in_same_step or not (ended := terminated | truncated).any():
            return convert(observations), rewards, terminated, truncated, self._with_recordings(info) | fields
        games, last = np.flatnonzero(ended[:: self._players]).tolist(), observations
        observations, info = self._reset([(index, None, None, None) for index in games], ended)
        final = np.full(self.num_envs, None, object)
        for row in np.flatnonzero(ended):
            final[row] = convert(last[row])
        fields = {key: ended.copy() if key.startswith("_") else value for key, value in fields.items()}
        info.update(final_obs=final, _final_obs=ended.copy(), final_info=fields, _final_info=ended.copy())
        return observations, rewards, terminated, truncated, info

    def _read_info(self) -> Info:
        """With several players, a path goes by the name that it has for the first."""
        fields = self._batch.split_info(self._batch.native.infos(), 0) if self._batch.has_info else {}
        return fields | {f"_{path}": np.ones(self.num_envs, bool) for path in fields}

    def _for_each_game(self, name: str, given: Any) -> list[Any]:
        """Of a list with an item for each game or for each row, the first item of each game that is not None."""
        if len(given) not in (self._count, self.num_envs):
            raise ValueError(f"give one {name}, or one for each of the {self._count} environments, not {len(given)}")
        items, each = list(given), len(given) // self._count
        games = [[item for item in items[at : at + each] if item is not None] for at in range(0, len(items), each)]
        if name != "seed" and any(item != game[0] for game in games for item in game):
            raise ValueError(f"the players of one game must have the same {name}")
        return [game[0] if game else None for game in games]

    def _seeds_of(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self._count
        if np.ndim(seed) == 0:
            first = check.whole("the seed", seed, 0, check.MOST_COUNT - self._count + 1)
            return list(range(first, first + self._count))
        return [None if own is None else check.whole("a seed", own) for own in self._for_each_game("seed", seed)]

    def _origins_of(self, options: dict[str, Any], mask: NDArray[np.bool_]) -> dict[int, Origin]:
        params, snapshots = (
            self._for_each_game(f"{name!r} option", given) if isinstance(given, list | tuple) else [given] * self._count
            for name, given in ((name, options.get(name)) for name in RESET_OPTIONS)
        )
        chosen = np.flatnonzero(mask).tolist()
        return {index: self._batch.origin_of(params[index], snapshots[index]) for index in chosen}

    def _reset(
        self, restarts: list[tuple[int, int | None, *Origin]], rows: NDArray[np.bool_]
    ) -> tuple[Observation, Info]:
        observations = self._batch.task.convert(self._batch.native.reset_some(restarts))
        info: Info = {"seed": self._batch.native.seeds().repeat(self._players) * rows, "_seed": rows}
        return observations, self._with_recordings(info) | self._read_info()

    def _with_recordings(self, info: Info) -> Info:
        if self._batch.task.folder is not None:
            for row in np.flatnonzero(info.get("_seed", [])).tolist():
                self._add_info(info, {"recording": self._batch.native.recording(row // self._players)}, row)
        return info
