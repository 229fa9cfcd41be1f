"""What an agent sees, does and earns: the options of an environment, checked and made plain so that they pickle."""

import difflib
from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _arguments as check
from . import _native
from ._arguments import AnyPath, Assets, Params, Rates

RENDER_MODES = ["ansi", "rgb_array"]
_MOST_PLAYERS = 255

_Value = TypeVar("_Value")
ForEach: TypeAlias = _Value | Callable[[int], _Value]
"""The same for every player, or a function of the player's number."""


class Options(TypedDict, total=False):
    observe: ForEach[Sequence[str]]
    controls: Sequence[str] | None
    keys: Sequence[Collection[str]] | None
    reward: ForEach[str | None]
    score: ForEach[str | None]
    done: ForEach[str | None]
    info: ForEach[Sequence[str] | None]
    dtype: DTypeLike
    max_steps: int | None
    repeat: int
    params: Params | None
    assets: Assets | None
    rates: Rates | None
    record: AnyPath | None
    render_mode: Literal["ansi", "rgb_array"] | None


class Fields(NamedTuple):
    observe: list[str]
    reward: str
    score: str
    done: str
    info: list[str]


def _expect_known(options: Options) -> None:
    known = list(Options.__annotations__)
    for name in options:
        if name == "seed":
            raise TypeError("an environment takes its seed in reset(seed=...)")
        if name == "players":
            raise TypeError("an Env has one agent; for several, use make_parallel or make_vec")
        if name not in known:
            guess = "".join(f" (did you mean {near!r}?)" for near in difflib.get_close_matches(name, known, 1))
            raise TypeError(f"unknown option {name!r}{guess}; the options are: {', '.join(known)}")
    if options.get("render_mode") not in [None, *RENDER_MODES]:
        raise ValueError(f"render_mode must be 'ansi', 'rgb_array' or None, not {options['render_mode']!r}")


def _held_keys(action: object) -> list[str]:
    return check.texts("an action of keys", list(action) if isinstance(action, set | frozenset) else action)


def _or_empty(given: object) -> object:
    return [] if given is None else given


def _fields_of(given: Options, player: int) -> Fields:
    def own(name: str) -> object:
        value = given.get(name)
        return value(player) if callable(value) else value

    def one(name: str) -> str:
        return "" if (path := own(name)) is None else check.text(name, path)

    observe, info = (check.texts(name, _or_empty(own(name))) for name in ("observe", "info"))
    return Fields(observe, one("reward"), one("score"), one("done"), info)


class Task:
    def __init__(self, scene: str | None, players: int | None, given: Options, seat: int = 1) -> None:
        """Without `players` there is one agent, whose paths are those of the player `seat`."""
        _expect_known(given)
        self.scene = None if scene is None else check.scene_key(scene)
        self.has_seats = players is not None
        seats = [seat] if players is None else range(1, check.whole("players", players, 1, _MOST_PLAYERS) + 1)
        self.fields = [_fields_of(given, player) for player in seats]
        self.keys = [_held_keys(action) for action in check.in_order("keys", _or_empty(given.get("keys")))]
        self.controls = check.texts("controls", _or_empty(given.get("controls")))
        self.dtype: np.dtype[Any] = np.dtype(given.get("dtype") or np.float32)
        if self.dtype.kind not in "fiu":
            raise ValueError(f"dtype must be a type of float or of integer, not {self.dtype}")
        max_steps, record = given.get("max_steps"), given.get("record")
        self.max_steps = None if max_steps is None else check.whole("max_steps", max_steps, 1)
        self.repeat = check.whole("repeat", given.get("repeat", 1))
        check.settings(0, given.get("params"), None, given.get("rates"))
        self.supplies = (
            dict(given.get("params") or {}),
            check.contents(given.get("assets")),
            dict(given.get("rates") or {}),
        )
        self.folder = None if record is None else check.path("record", record)
        self.render_mode = given.get("render_mode")

    def native(self) -> _native.BatchOptions:
        options = _native.BatchOptions()
        options.scene = self.scene or ""
        options.settings = check.settings(0, *self.supplies)
        options.controls = self.controls
        options.set_keys(self.keys)
        if self.has_seats:
            for fields in self.fields:
                options.add_player(*fields)
        else:
            options.observe, options.reward, options.score, options.done, options.info = self.fields[0]
        options.is_exact = self.dtype != np.float32
        options.max_steps = self.max_steps or 0
        options.repeat = self.repeat
        return options

    def convert(self, observations: NDArray[Any]) -> NDArray[Any]:
        """To `dtype`. Raises RuntimeError for a number that it cannot hold, though a float may be rounded."""
        if observations.dtype == self.dtype:
            return observations
        with np.errstate(all="ignore"):
            converted = observations.astype(self.dtype)
        is_lost = ~np.isfinite(converted) if self.dtype.kind == "f" else converted != observations
        if is_lost.any():
            raise RuntimeError(f"an observation has the number {observations[is_lost][0]}, which is no {self.dtype}")
        return converted
