"""An agent's task outside training: read from a recording, or played in a server's game."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from . import _native
from ._task import Options, Task


def dataset(
    recording: check.AnyPath, scene: str | None = None, *, players: int | None = None, **options: Unpack[Options]
) -> dict[str, Any]:
    """What the players of any recording saw, did and earned, as agents with the options of `make` would have.

    The result has an array for each of "observations", "actions", "rewards", "next_observations", "terminated",
    "truncated" and "episodes", with a row for each action. With `players`, the first four have an axis for the player
    after that. With controls and keys, "actions" is a dict of the two. A choice of keys is -1 where no action holds
    just the keys that the player did.

    An episode begins whenever `scene`, or else any scene that has the fields, can step and is not done. The options
    that are only for an environment, such as `params` and `info`, are passed over.
    """
    task = Task(scene, players, options)
    arrays = _native.dataset(check.path("the recording", recording), task.native())
    check.warn(filter(None, [arrays.pop("damage")]))
    if players is None:
        arrays |= {name: arrays[name][:, 0] for name in ("observations", "next_observations", "actions", "rewards")}
    parts = {}
    if task.controls:
        parts["controls"] = arrays["actions"][..., : len(task.controls)]
    if task.keys:
        parts["keys"] = arrays["actions"][..., -1].astype(np.int64)
    arrays["actions"] = parts if len(parts) > 1 else parts.popitem()[1]
    return arrays | {name: task.convert(arrays[name]) for name in ("observations", "next_observations")}


def join(
    link: str,
    policy: Callable[[NDArray[Any]], Any],
    scene: str | None = None,
    *,
    name: str = "agent",
    **options: Unpack[Options],
) -> None:
    """Plays in the game of a server, whose link `serve` or `play --listen` has printed, until that ends.

    While the game is in `scene`, or else in any that has the fields, and is not done, `policy` gets an observation
    every `repeat` steps, and returns the action. The options are those of `make_parallel`, with the paths of whichever
    seat the server gives. Raises ValueError if the server cannot be reached or refuses, or if no scene suited the task,
    and RuntimeError if the connection is lost or the game differs there.
    """
    task = Task(scene, None, options)
    if scene is not None:
        # So that a wrong option is refused before a seat is taken.
        _native.Environments(1, task.native(), 1, None)
    _native.join(
        check.text("the link", link),
        check.text("the name", name),
        lambda player: Task(scene, None, options, player).native(),
        lambda observation: policy(task.convert(observation)),
    )
