"""Learns tag by self-play, with NumPy alone: ./run python examples/python/self_play.py [FOLDER]

Each generation, many policies play one another in pairs, and the next are drawn from around those that won by the most.
To play against the result, host a game with `./run play tag --listen 7460`, and give its link to
./run python examples/python/self_play.py [FOLDER] --join LINK
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tactus_games

Array = NDArray[np.float64]

COINS = 5
TASK: dict[str, Any] = {
    "controls": ["x", "y"],
    "keys": [[], ["space"]],
    # Each player sees themselves first, so that one policy suits both seats.
    "observe": lambda player: [
        f"runners[{player - 1}].it",
        f"runners[{player - 1}].at",
        f"runners[{2 - player}].at",
        f"objects.pickup[:{COINS}].at",
    ],
    "score": lambda player: f"runners[{player - 1}].points",
    "done": "over",
    "repeat": 6,
}
# For being it or not: how strongly each of four directions draws the runner, and two weights for the dash.
SHAPE = (2, 6)


def act(weights: Array, observations: NDArray[Any]) -> dict[str, Any]:
    """The action of each row of observations, by the weights of the same row."""
    rows = np.arange(len(observations))
    own, rival = observations[:, 1:3], observations[:, 3:5]
    slots = observations[:, 5:].reshape(-1, COINS, 3)
    to_coins = (slots[..., 1:] - own[:, None]) * slots[..., :1]
    nearest = to_coins[rows, np.where(slots[..., 0] == 1, np.linalg.norm(to_coins, axis=2), np.inf).argmin(axis=1)]
    gap = np.linalg.norm(rival - own, axis=1, keepdims=True) + 0.1
    to_coin = nearest / (np.linalg.norm(nearest, axis=1, keepdims=True) + 0.1)
    directions = np.stack([to_coin, (rival - own) / gap, 3 * (rival - own) / gap**2, 1 - own / 8], axis=1)
    chosen = weights[rows, observations[:, 0].astype(int)]
    heading = (chosen[:, :4, None] * directions).sum(axis=1)
    heading /= np.linalg.norm(heading, axis=1, keepdims=True) + 1e-6
    return {"controls": heading, "keys": (chosen[:, 4] + 3 * chosen[:, 5] / gap[:, 0] > 0).astype(int)}


def play(envs: Any, weights: Array, seed: int, is_random: NDArray[np.bool_]) -> Array:
    """Plays one round in each game, and gives by how many points each row has won."""
    observations, _ = envs.reset(seed=seed)
    envs.action_space.seed(seed)
    points, terminated = np.zeros(envs.num_envs), np.zeros(1, bool)
    while not terminated.all():
        actions = act(weights, observations)
        if is_random.any():
            for name, drawn in envs.action_space.sample().items():
                actions[name][is_random] = drawn[is_random]
        observations, rewards, terminated, _, _ = envs.step(actions)
        points += rewards
    return points - points.reshape(-1, 2)[:, ::-1].ravel()


def learn(generations: int = 15, candidates: int = 64, rounds: int = 6) -> Array:
    random = np.random.default_rng(0)
    envs = tactus_games.make_vec("tag", candidates * rounds // 2, players=2, threads=2, params={"seconds": 15}, **TASK)
    mean, spread = np.zeros(SHAPE), np.ones(SHAPE)
    for generation in range(generations):
        weights = random.normal(mean, spread, (candidates, *SHAPE))
        seats = random.permutation(np.arange(candidates).repeat(rounds))
        margins = play(envs, weights[seats], generation * envs.num_envs, np.zeros(envs.num_envs, bool))
        fitness = np.bincount(seats, margins) / rounds
        best = weights[np.argsort(fitness, kind="stable")[-candidates // 4 :]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05
        print(f"generation {generation + 1:2}: the best wins by {fitness.max():4.1f} points a round")
    return mean


def beat_random(weights: Array, recording: Path, games: int = 200) -> float:
    """The share of games won against a random player, from both seats. The best is recorded."""
    envs = tactus_games.make_vec("tag", games, players=2, threads=2, **TASK)
    is_random = np.tile([False, True, True, False], games // 2)
    margins = play(envs, np.tile(weights, (2 * games, 1, 1)), 1_000_000, is_random)
    envs.recording(int(np.where(is_random, -np.inf, margins).argmax()), recording)
    return float((margins[~is_random] > 0).mean())


def main() -> int:
    parser = argparse.ArgumentParser(description="Learns tag by self-play, or plays it as it has learnt to.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path("learnt"))
    parser.add_argument("--join", metavar="LINK", help="play in a server's game")
    arguments = parser.parse_args()
    kept = arguments.folder / "tag.npy"
    if arguments.join:
        weights = np.load(kept)[None]

        def policy(observation: NDArray[Any]) -> dict[str, Any]:
            return {name: part[0] for name, part in act(weights, observation[None]).items()}

        tactus_games.join(arguments.join, policy, "tag", **TASK)
        return 0

    arguments.folder.mkdir(parents=True, exist_ok=True)
    np.save(kept, learnt := learn())
    recording = arguments.folder / "tag.tactus"
    share = beat_random(learnt, recording)
    print(f"it beats a random player in {share:.0%} of 200 games; watch one with\n  ./run replay {recording}")
    return 0 if share >= 0.9 else 1


if __name__ == "__main__":
    sys.exit(main())
