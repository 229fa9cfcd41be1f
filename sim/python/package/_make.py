"""The functions that make environments. Each imports Gymnasium, or another library, only when it is called."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, Unpack

from ._arguments import whole
from ._task import RENDER_MODES, Options, Task

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

    from ._environments import Env, VectorEnv
    from ._parallel import ParallelEnv
    from ._sb3 import Sb3VecEnv


def make(scene: str | None = None, **options: Unpack[Options]) -> Env:
    """Makes a `gymnasium.Env` of a scene, or of the game's first.

    observe:      field paths, whose numbers are flattened into one Box; a slice such as "coins[:8]" gives a slot
                  for each element, which is 1 and its numbers, or all zeros while there is no such element
    controls:     the names of controls; an action is a Box of their ranges
    keys:         for each action of a Discrete, the keys that are held, such as [["left"], ["right"], []];
                  with controls as well, an action is a Dict of "controls" and "keys"
    reward:       a field whose value each step earns
    score:        a field whose gain each step earns
    done:         a field that ends the episode when it is true or not 0; so does a scene that quits or ends
    info:         field paths, whose values are in each info under the path
    dtype:        of the observations (float32)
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
    players: int | None = None,
    threads: int = 1,
    autoreset_mode: AutoresetMode | Literal["NextStep", "SameStep", "Disabled"] = "NextStep",
    max_episode_steps: int | None = None,
    **options: Unpack[Options],
) -> VectorEnv:
    """Makes a `gymnasium.vector.VectorEnv` of so many copies of what `make` gives, with the same options.

    They are stepped in C++, without the GIL, and give the same results on any number of `threads`.
    With `players`, each copy has that many rows next to each other, and the paths are as for `make_parallel`.
    `max_episode_steps` is the name by which Gymnasium's registry gives `max_steps`; of the two, the lower holds.
    """
    from ._environments import VectorEnv

    if max_episode_steps is not None:
        limit, own = whole("max_episode_steps", max_episode_steps, 1), options.get("max_steps")
        options["max_steps"] = limit if own is None else min(limit, whole("max_steps", own, 1))
    return VectorEnv(Task(scene, players, options), num_envs, threads, autoreset_mode)


def make_parallel(scene: str | None = None, players: int = 2, **options: Unpack[Options]) -> ParallelEnv:
    """Makes an environment of PettingZoo's Parallel API, whose agents "player_1" and so on each have a seat.

    The options are those of `make`. `observe`, `reward`, `score`, `done` and `info` may each be a function, which gets
    a player's number and gives that player's paths.
    """
    from ._parallel import ParallelEnv

    return ParallelEnv(Task(scene, whole("players", players, 1), options))


def make_sb3(
    scene: str | None = None,
    num_envs: int = 1,
    *,
    players: int | None = None,
    threads: int = 1,
    **options: Unpack[Options],
) -> Sb3VecEnv:
    """As `make_vec`, but makes a `VecEnv` of Stable-Baselines3."""
    from ._environments import VectorEnv
    from ._sb3 import Sb3VecEnv

    return Sb3VecEnv(VectorEnv(Task(scene, players, options), num_envs, threads, "SameStep"))


# Gymnasium's registry reads this from an entry point, to know which of its own render modes it can add.
vars(make)["metadata"] = {"render_modes": RENDER_MODES}
