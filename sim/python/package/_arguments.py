"""Checks of arguments, which name the one that is wrong."""

import numbers
import operator
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from . import _native

AnyPath = str | os.PathLike[str]
Params = Mapping[str, bool | float | str]
Assets = Mapping[str, bytes | AnyPath]
Rates = Mapping[str, float | str]

MOST_COUNT = 2**64 - 1
_TIMELINE_SECONDS = 2**62 // 10**9


def refuse_type(name: str, wanted: str, given: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(given).__name__}")


def whole(name: str, given: Any, least: int = 0, most: int = MOST_COUNT) -> int:
    try:
        number = operator.index(given)
    except TypeError:
        raise refuse_type(name, "an integer", given) from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def seconds(given: object) -> float:
    if not isinstance(given, numbers.Real):
        raise refuse_type("a time", "a number of seconds", given)
    if not 0 <= float(given) <= _TIMELINE_SECONDS:
        raise ValueError(f"a time must be from 0 to {_TIMELINE_SECONDS} seconds, not {given}")
    return float(given)


def text(name: str, given: object) -> str:
    if not isinstance(given, str):
        raise refuse_type(name, "a str", given)
    if not given.isascii():
        given.encode()  # A lone surrogate raises here, with its place.
    return given


def in_order(name: str, given: object) -> list[Any]:
    """A set is refused, because its order differs from run to run."""
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | set | frozenset):
        raise refuse_type(name, "a list", given)
    return list(given)


def texts(name: str, given: object) -> list[str]:
    """One str stands for a list of it."""
    return [text(f"each item of {name}", item) for item in in_order(name, [given] if isinstance(given, str) else given)]


def path(name: str, given: object) -> bytes:
    """It is made absolute, so that a later change of folder does not move it."""
    if not isinstance(given, str | os.PathLike):
        raise refuse_type(name, "a path", given)
    encoded = os.fsencode(Path(given).absolute())
    if b"\0" in encoded or not os.fspath(given):
        raise ValueError(f"{name} must be a path, not {given!r}")
    return encoded


def scene_key(given: object) -> str:
    if given is not None:
        return text("the scene", given)
    if not _native.scenes:
        raise ValueError("this game has no scenes; add one with Game::AddScene")
    return _native.scenes[0]


def _items(name: str, given: object) -> list[tuple[str, object]]:
    if given is not None and not isinstance(given, Mapping):
        raise refuse_type(name, "a dict", given)
    return [(text(f"each key of {name}", key), value) for key, value in (given or {}).items()]


def _written(name: str, value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(value)
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, str):
        return text(name, value)
    raise refuse_type(name, "a number, a bool or a str", value)


def _content(name: str, asset: object) -> bytes:
    return asset if isinstance(asset, bytes) else Path(os.fsdecode(path(name, asset))).read_bytes()


def contents(assets: object) -> dict[str, bytes]:
    return {key: _content(f"the asset {key!r}", asset) for key, asset in _items("assets", assets)}


def settings(seed: object = 0, params: object = None, assets: object = None, rates: object = None) -> _native.Settings:
    return _native.Settings.make(
        whole("the seed", seed),
        {key: _written(f"the parameter {key!r}", value) for key, value in _items("params", params)},
        contents(assets),
        {key: _written(f"the rate of {key!r}", rate) for key, rate in _items("rates", rates)},
    )


def warn(sentences: Iterable[str], depth: int = 1) -> None:
    """`depth` counts the calls of this package that lead here."""
    for sentence in sentences:
        warnings.warn(sentence, stacklevel=depth + 2)
