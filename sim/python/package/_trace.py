"""Fields of a recording, frame by frame."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _native
from ._arguments import AnyPath

_MISSING = object()


def _stack(values: list[Any]) -> NDArray[Any]:
    present = [value for value in values if value is not None]
    if not present or not all(isinstance(value, int | float | np.ndarray) for value in present):
        return np.fromiter(values, object, len(values))
    shapes = {getattr(value, "shape", ()) for value in present}
    if len(shapes) == 1 and len(present) == len(values):
        return np.array(values)
    # An empty list of objects cannot tell the shape of each.
    shapes = {shape for shape in shapes if 0 not in shape} or {(0,)}
    if len({len(shape) for shape in shapes}) > 1:
        return np.fromiter(values, object, len(values))
    padded = np.full((len(values), *map(max, zip(*shapes, strict=True))), np.nan)
    for row, value in enumerate(values):
        if value is not None and np.size(value) > 0:
            padded[row, ...][tuple(slice(side) for side in np.shape(value))] = value
    return padded


def _columns(path: str, values: list[Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    names = {name: None for value in values if isinstance(value, dict) for name in value}
    for name in names:
        yield from _columns(
            f"{path}.{name}", [value.get(name) if isinstance(value, dict) else None for value in values]
        )
    if not names:
        yield path, _stack(values)


def trace(
    recording: AnyPath, fields: Sequence[str] | None = None, *, every: float | None = None, clock: str | None = None
) -> dict[str, NDArray[Any]]:
    """Replays a recording, and returns "time_s" and an array for each field path, or for each field of its first scene.

    There is a row for the start and one for each frame; in an episode, a frame is a step. With `every`, there is
    instead one at each multiple of that many seconds. With `clock`, there is one for each step of the clock of that
    name, and `every` then counts its steps. A struct gives an array for each member. Where a field is missing, or a
    list is shorter than its longest, there is NaN; among texts, None.

    Raises KeyError for a path that no frame has, and RuntimeError if the game no longer does what was recorded. A file
    that is cut short gives a warning, and the rows up to there.
    """
    file = check.path("the recording", recording)
    open(file, "rb").close()  # For Python's own errors, such as FileNotFoundError.
    replay = _native.Replay(file)
    if fields is None:
        fields = [root for root in replay.roots() if not root.startswith(("objects.", "services."))]
    paths = check.texts("fields", fields)
    faults = [replay.explain(path) for path in paths]

    times: list[float] = []
    rows: list[list[Any]] = []

    def add_row() -> None:
        times.append(replay.now())
        rows.append(replay.read(paths, _MISSING))

    add_row()
    if clock is not None:
        replay.sample(check.whole("every", 1 if every is None else every, 1), check.text("clock", clock), add_row)
    elif every is not None:
        if not 1e-9 <= check.seconds(every) < np.inf:
            raise ValueError(f"every must be a time of at least a nanosecond, not {every!r}")
        replay.sample(check.seconds(every), None, add_row)
    else:
        while replay.step():
            add_row()
    check.warn(filter(None, [replay.damage()]))

    columns = {"time_s": np.array(times)}
    for path, fault, values in zip(paths, faults, zip(*rows, strict=True), strict=True):
        if all(value is _MISSING for value in values):
            raise KeyError(fault)
        columns.update(_columns(path, [None if value is _MISSING else value for value in values]))
    return columns
