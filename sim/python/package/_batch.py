"""What an environment and a vector of them have in common."""

import difflib
import os
from typing import Any

import numpy as np
from gymnasium import spaces

from . import _arguments as check
from . import _native
from ._make import RENDER_MODES, Options
from ._picture import Picture, draw

_MOST_THREADS = 1024


def _expect_known(options: Options) -> None:
    known = list(Options.__annotations__)
    for name in options:
        if name == "seed":
            raise TypeError("an environment takes its seed in reset(seed=...)")
        if name not in known:
            guess = "".join(f" (did you mean {near!r}?)" for near in difflib.get_close_matches(name, known, 1))
            raise TypeError(f"unknown option {name!r}{guess}; the options are: {', '.join(known)}")
    if options.get("render_mode") not in [None, *RENDER_MODES]:
        raise ValueError(f"render_mode must be 'ansi', 'rgb_array' or None, not {options['render_mode']!r}")


def _field(name: str, given: object) -> str:
    return "" if given is None else check.text(name, given)


def _held_keys(action: object) -> list[str]:
    return check.texts("an action of keys", list(action) if isinstance(action, set | frozenset) else action)


def _or_empty(given: object) -> object:
    return [] if given is None else given


class Batch:
    def __init__(self, scene: str | None, count: int, threads: int, autoreset: bool, given: Options) -> None:
        _expect_known(given)
        keys = [_held_keys(action) for action in check.in_order("keys", _or_empty(given.get("keys")))]
        max_steps, record = given.get("max_steps"), given.get("record")

        options = _native.BatchOptions()
        options.scene = check.scene_key(scene)
        options.settings = check.settings(0, given.get("params"), given.get("assets"), given.get("rates"))
        options.observe = check.texts("observe", given.get("observe", []))
        options.controls = check.texts("controls", _or_empty(given.get("controls")))
        options.set_keys(keys)
        options.reward = _field("reward", given.get("reward"))
        options.score = _field("score", given.get("score"))
        options.done = _field("done", given.get("done"))
        options.max_steps = 0 if max_steps is None else check.whole("max_steps", max_steps, 1)
        options.repeat = check.whole("repeat", given.get("repeat", 1))
        options.autoreset = autoreset
        folder = None if record is None else check.path("record", record)

        example = _native.Simulation(options.scene, options.settings)
        check.warn(example.warnings(), depth=3)
        self.native = _native.Environments(count, options, check.whole("threads", threads, 1, _MOST_THREADS), folder)
        if folder is not None:
            os.makedirs(folder, exist_ok=True)

        self.scene = options.scene
        self.is_recorded = folder is not None
        self.metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": example.rate() / options.repeat}
        self.observation_space = spaces.Box(-np.inf, np.inf, (self.native.observation_size(),), np.float32)
        self.action_space: spaces.Space[Any]
        if keys:
            self.action_space = spaces.Discrete(len(keys))
        else:
            low, high = np.array([_native.controls[name] for name in options.controls], np.float32).T
            self.action_space = spaces.Box(low, high)

    def render(self, environment: int, mode: str) -> str | Picture:
        return self.native.text(environment) if mode == "ansi" else draw(self.native.cells(environment))
