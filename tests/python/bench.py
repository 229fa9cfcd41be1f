"""Measures the module beside Gymnasium: ./run python tests/python/bench.py

The two sides of a row take turns, and their medians are compared. Actions are random, and resets are included.
"""

import resource
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import tactus_games
import trials

Trial = Callable[[], float]
"""Does some work, and returns how many steps or reads that was."""

TASK: dict[str, Any] = {
    "observe": ["x", "speed", "angle", "spin"],
    "reward": "reward",
    "done": "fell",
    "max_steps": 500,
}
KEYS: dict[str, Any] = {"keys": [["left"], ["right"]], **TASK}
CONTROLS: dict[str, Any] = {"controls": ["force"], **TASK}
RANDOM = np.random.default_rng(0)


def speeds(ours: Trial, theirs: Trial) -> tuple[float, float]:
    def speed(trial: Trial) -> float:
        began = time.perf_counter()
        return trial() / (time.perf_counter() - began)

    rounds = [(speed(ours), speed(theirs)) for _ in range(15)]
    return statistics.median(pair[0] for pair in rounds), statistics.median(pair[1] for pair in rounds)


def pushes(space: gymnasium.Space[Any], shape: tuple[int, ...]) -> list[Any]:
    """Left or right at full force, so that episodes are as long on both sides."""
    choices = RANDOM.integers(2, size=shape)
    return list((2 * choices[..., None] - 1).astype(np.float32) if isinstance(space, gymnasium.spaces.Box) else choices)


def stepping_one(env: gymnasium.Env[Any, Any]) -> Trial:
    actions = pushes(env.action_space, (5000,))
    env.reset(seed=0)

    def trial() -> float:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return trial


def stepping_many(envs: gymnasium.vector.VectorEnv[Any, Any, Any]) -> Trial:
    actions = pushes(envs.single_action_space, (500, envs.num_envs))
    envs.reset(seed=0)

    def trial() -> float:
        for action in actions:
            envs.step(action)
        return len(actions) * envs.num_envs

    return trial


def reading(read: Callable[[], object]) -> Trial:
    def trial() -> float:
        for _ in range(10):
            read()
        return 10

    return trial


def report(name: str, ours: str, theirs: str, result: str, is_met: bool) -> bool:
    print(f"{name:52} {ours:>14} {theirs:>14}  {result:22} {'met' if is_met else 'MISSED'}")
    return is_met


def compare_steps(name: str, goal: float, ours: Trial, theirs: Trial) -> bool:
    our, their = speeds(ours, theirs)
    return report(name, f"{our:,.0f}/s", f"{their:,.0f}/s", f"{our / their:.2f}, at least {goal}", our >= goal * their)


def compare_read(simulation: trials.Simulation, path: str) -> bool:
    our, their = speeds(reading(lambda: simulation[path]), reading(simulation[path].copy))
    name = f"a million numbers from {path}, or a copy"
    return report(
        name, f"{1e3 / our:.2f} ms", f"{1e3 / their:.2f} ms", f"{their / our:.2f}, at most 2", their <= 2 * our
    )


def measure_memory(count: int = 20_000) -> bool:
    """By the peak of the process, so it must come first."""

    def peak() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    tactus_games.make_vec("balance", **KEYS).reset()
    before = peak()
    envs = tactus_games.make_vec("balance", count, **KEYS)
    envs.reset(seed=0)
    for _ in range(100):
        envs.step(RANDOM.integers(2, size=count))
    each = (peak() - before) / count
    return report("an environment, after 100 steps", f"{each:,.0f} B", "", "at most 5,000 B", each <= 5000)


def main() -> int:
    met = [measure_memory()]
    for kind, task in (("keys", KEYS), ("a control", CONTROLS)):
        one = stepping_one(tactus_games.make("balance", **task)), stepping_one(gymnasium.make("CartPole-v1"))
        met.append(compare_steps(f"1 environment with {kind}, or CartPole-v1", 8, *one))
        for count, threads, goal in ((16, 1, 15), (1024, 2, 1.2)):
            ours = stepping_many(tactus_games.make_vec("balance", count, threads=threads, **task))
            theirs = stepping_many(gymnasium.make_vec("CartPole-v1", count, vectorization_mode="vector_entry_point"))
            met.append(compare_steps(f"{count} with {kind} on {threads}, or its NumPy version", goal, ours, theirs))
    zoo = trials.Simulation("zoo", params={"cloud": 1_000_000})
    met += [compare_read(zoo, "cloud"), compare_read(zoo, "flock[*].position")]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
