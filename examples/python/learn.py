"""Learns to balance the pole with NumPy alone: ./run python examples/python/learn.py [FOLDER]

The policy pushes right if a weighted sum of the observation is positive. The cross-entropy method finds the weights:
try many at once, and draw the next from around the best.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tactus_games

Array = NDArray[np.float64]

STEPS = 500
TASK: dict[str, Any] = {
    "observe": ["x", "speed", "angle", "spin"],
    "keys": [["left"], ["right"]],
    "reward": "reward",
    "done": "fell",
    "max_steps": STEPS,
}


def try_policies(weights: Array, seed: int) -> Array:
    """The return of one episode for each row of weights. Row i gets `seed + i`."""
    envs = tactus_games.make_vec("balance", len(weights), **TASK)
    observations, _ = envs.reset(seed=seed)
    returns = np.zeros(len(weights))
    playing = np.ones(len(weights), bool)
    while playing.any():
        observations, rewards, terminated, truncated, _ = envs.step((observations * weights).sum(axis=1) > 0)
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    envs.close()
    return returns


def learn(generations: int = 15, candidates: int = 100, episodes: int = 4) -> tuple[Array, list[float]]:
    """The weights, and the mean return of each generation."""
    random = np.random.default_rng(0)
    mean, spread = np.zeros(4), np.ones(4)
    curve = []
    for generation in range(generations):
        weights = random.normal(mean, spread, (candidates, 4))
        returns = try_policies(weights.repeat(episodes, axis=0), generation * candidates * episodes)
        scores = returns.reshape(candidates, episodes).mean(axis=1)
        best = weights[np.argsort(scores, kind="stable")[-candidates // 5 :]]
        mean, spread = best.mean(axis=0), best.std(axis=0)
        curve.append(float(scores.mean()))
        print(f"generation {generation + 1:2} {curve[-1]:5.0f} {'█' * round(curve[-1] / STEPS * 50)}")
    return mean, curve


def plot(curve: list[float]) -> str:
    """As SVG."""
    across = np.linspace(60, 570, len(curve))
    points = " ".join(f"{x:.0f},{240 - value * 200 / STEPS:.0f}" for x, value in zip(across, curve, strict=True))
    marks = [
        f'<path d="M60 {240 - value * 200 // STEPS}H570" stroke="#ddd"/>'
        f'<text x="35" y="{245 - value * 200 // STEPS}">{value}</text>'
        for value in range(0, STEPS + 1, 100)
    ]
    marks += [f'<text x="{across[place]:.0f}" y="260">{place + 1}</text>' for place in (0, *range(4, len(curve), 5))]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="275" font-family="sans-serif" font-size="13" '
        'text-anchor="middle"><rect width="600" height="275" fill="white"/>'
        f'<text x="315" y="22">Mean steps before the pole falls, by generation</text>{"".join(marks)}'
        f'<polyline points="{points}" fill="none" stroke="#2a6fdb" stroke-width="2"/></svg>\n'
    )


def record(weights: Array, seed: int, folder: Path) -> str:
    """Plays one episode, and records it."""
    folder.mkdir(parents=True, exist_ok=True)
    with tactus_games.make("balance", **TASK) as env:
        observation, _ = env.reset(seed=seed)
        terminated = truncated = False
        while not (terminated or truncated):
            observation, _, terminated, truncated, _ = env.step((observation * weights).sum() > 0)
        return str(env.recording(folder / "balance.tactus"))


def main() -> int:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "learnt")
    weights, curve = learn()
    new_seed = 1_000_000
    returns = try_policies(np.tile(weights, (100, 1)), new_seed)
    print(f"it lasts {STEPS} steps in {(returns == STEPS).sum()} of {len(returns)} new episodes")

    recording = record(weights, new_seed + int(returns.argmax()), folder)
    (folder / "curve.svg").write_text(plot(curve), encoding="utf-8")
    print(f"the curve is in {folder / 'curve.svg'}; watch the best episode with\n  ./run replay {recording}")
    return 0 if returns.min() == STEPS else 1


if __name__ == "__main__":
    sys.exit(main())
