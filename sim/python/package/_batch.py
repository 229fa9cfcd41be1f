"""What the kinds of environment have in common."""

import contextlib
import copy
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _arguments as check
from . import _native
from ._picture import Picture, draw
from ._simulation import as_snapshot
from ._task import RENDER_MODES, Task

Observation = NDArray[Any]
Info = dict[str, Any]
Origin = tuple[_native.Settings | None, _native.Snapshot | None]

RESET_OPTIONS = ("params", "snapshot")
_MOST_THREADS = 1024


def expect_no_other(options: object, *known: str) -> None:
    if not isinstance(options, Mapping):
        raise check.refuse_type("the options of reset", "a dict", options)
    for name in options:
        if name not in known:
            raise ValueError(f"reset has no option {name!r}; its options are: {', '.join(known)}")


class CopiesWhole:
    """A shallow copy would share its simulations with the original."""

    def __copy__(self) -> Self:
        return copy.deepcopy(self)


class Batch:
    """It pickles as its task and the seeds and actions of its episodes, which the copy runs again."""

    def __init__(self, task: Task, count: int, threads: int, autoreset: bool) -> None:
        task.scene = self.scene = check.scene_key(task.scene)
        self.task, self.players = task, len(task.fields)
        self._shape = count, check.whole("threads", threads, 1, _MOST_THREADS), autoreset
        example = _native.Simulation(self.scene, task.native().settings)
        check.warn(example.warnings(), depth=3)
        self._tried_params = set(task.supplies[0])
        self._open()
        self.metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": example.rate() / task.repeat}
        # The results of a plain batch need no work in Python.
        self.has_info = any(fields.info for fields in task.fields)
        self.is_plain = not self.has_info and task.dtype in (np.float32, np.float64)
        self._info_ends = [
            np.cumsum(self.native.info_sizes(seat + 1), dtype=int).tolist() for seat in range(self.players)
        ]

    def _open(self) -> None:
        count, threads, autoreset = self._shape
        options = self.task.native()
        options.autoreset = autoreset
        self.native = _native.Environments(count, options, threads, self.task.folder)
        if self.task.folder is not None:
            os.makedirs(self.task.folder, exist_ok=True)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "native": self.native.episodes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._open()
        self.native.load_episodes(state["native"])

    def origin_of(self, params: Any, snapshot: object) -> Origin:
        """Checks the options of a reset. A parameter that the scene does not read gets a warning the first time."""
        settings = None if params is None else check.settings(0, params)
        if params is not None and not self._tried_params.issuperset(params):
            self._tried_params.update(params)
            own, assets, rates = self.task.supplies
            # The reset itself reports a scene that refuses them.
            with contextlib.suppress(ValueError, _native.SimulationError):
                trial = _native.Simulation(self.scene, check.settings(0, {**own, **params}, assets, rates))
                check.warn(trial.warnings(), depth=2)
        return settings, None if snapshot is None else as_snapshot(snapshot)

    def observation_space(self, player: int = 0) -> spaces.Box:
        """Of one player, or else of the one who has the most numbers."""
        dtype: Any = self.task.dtype
        low, high = (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        return spaces.Box(low, high, (self.native.observation_size(player),), dtype)

    def action_space(self) -> spaces.Space[Any]:
        parts: dict[str, spaces.Space[Any]] = {}
        if self.task.controls:
            low, high = np.array([_native.controls[name] for name in self.task.controls], np.float32).T
            parts["controls"] = spaces.Box(low, high)
        if self.task.keys:
            parts["keys"] = spaces.Discrete(len(self.task.keys))
        return spaces.Dict(parts) if len(parts) > 1 else parts.popitem()[1]

    def split_info(self, numbers: NDArray[np.float64], seat: int) -> Info:
        """By path, from one row of numbers or several. A path of one number has no axis of its own."""
        ends = self._info_ends[seat]
        places = (
            start if end - start == 1 else slice(start, end) for start, end in zip([0, *ends], ends, strict=False)
        )
        return {path: numbers[..., place][()] for path, place in zip(self.task.fields[seat].info, places, strict=True)}

    def expect_same_info(self) -> None:
        if any(ends != self._info_ends[0] for ends in self._info_ends):
            raise ValueError("in a vector, each player's info must have paths of the same sizes")

    def render(self, environment: int, mode: str) -> str | Picture:
        return self.native.text(environment) if mode == "ansi" else draw(self.native.cells(environment))

    def record(self, environment: int, path: check.AnyPath) -> Path:
        check.warn(self.native.write_recording(environment, check.path("the recording", path)), depth=2)
        return Path(path)
