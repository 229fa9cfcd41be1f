"""`make` and `make_vec`, which import Gymnasium only when they are called."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from ._arguments import AnyPath, Assets, Params, Rates, whole

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

    from ._environments import Env, VectorEnv


RENDER_MODES = ["ansi", "rgb_array"]


class Options(TypedDict, total=False):
    observe: Sequence[str]
    controls: Sequence[str] | None
    keys: Sequence[Collection[str]] | None
    reward: str | None
    score: str | None
    done: str | None
    max_steps: int | None
    repeat: int
    params: Params | None
    assets: Assets | None
    rates: Rates | None
    record: AnyPath | None
    render_mode: Literal["ansi", "rgb_array"] | None


def make(scene: str | None = None, **options: Unpack[Options]) -> Env:
    """Makes a `gymnasium.Env` of a scene, or of the game's first.

    observe:      field paths, whose numbers are flattened into one float32 Box
    controls:     the names of controls; an action is a Box of their ranges. Or else
    keys:         for each action of a Discrete, the keys that are held, such as [["left"], ["right"], []]
    reward:       a field whose value each step earns
    score:        a field whose gain each step earns
    done:         a field that ends the episode when it is true or not 0; so does a scene that quits or ends
    max_steps:    the episode is truncated with this many actions
    repeat:       how many steps of the scene's clock an action lasts (1)
    params, assets, rates: as for Simulation
    record:       a folder, which gets a recording of each episode
    render_mode:  "ansi" or "rgb_array"

    The info of a reset has the episode's "seed", and the path of its "recording" if there is one.
    """
    from ._environments import Env

    return Env(scene, options)


def make_vec(
    scene: str | None = None,
    num_envs: int = 1,
    *,
    threads: int = 1,
    autoreset_mode: AutoresetMode | Literal["NextStep", "SameStep", "Disabled"] = "NextStep",
    max_episode_steps: int | None = None,
    **options: Unpack[Options],
) -> VectorEnv:
    """Makes a `gymnasium.vector.VectorEnv` of so many copies of what `make` gives, with the same options.

    They are stepped in C++, without the GIL, and give the same results on any number of `threads`.
    `max_episode_steps` is the name by which Gymnasium's registry gives `max_steps`; of the two, the lower holds.
    """
    from ._environments import VectorEnv

    if max_episode_steps is not None:
        limit, own = whole("max_episode_steps", max_episode_steps, 1), options.get("max_steps")
        options["max_steps"] = limit if own is None else min(limit, whole("max_steps", own, 1))
    return VectorEnv(scene, num_envs, threads, autoreset_mode, options)


# Gymnasium's registry reads this from an entry point, to know which of its own render modes it can add.
vars(make)["metadata"] = {"render_modes": RENDER_MODES}
