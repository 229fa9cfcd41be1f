"""The adapter with the real Stable-Baselines3: ./run python --sb3"""

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize

import tactus_games

TASK = {"observe": ["x", "speed", "angle", "spin"], "keys": ["left", "right"], "reward": "reward", "done": "fell"}


def test_it_gives_what_the_librarys_own_vector_does():
    options = TASK | {"max_steps": 20, "info": ["steps"]}
    ours = tactus_games.make_sb3("balance", 4, **options)
    theirs = DummyVecEnv([lambda: tactus_games.make("balance", **options)] * 4)
    for envs in (ours, theirs):
        envs.seed(7)
        envs.set_options({"params": {"gravity": 3}})
    assert np.array_equal(ours.reset(), theirs.reset())
    endings = set()
    for actions in np.random.default_rng(0).integers(2, size=(200, 4)):
        np.testing.assert_equal(results := ours.step(actions), theirs.step(actions))
        np.testing.assert_equal(ours.reset_infos, theirs.reset_infos)
        endings |= {info["TimeLimit.truncated"] for info in results[3] if "terminal_observation" in info}
    assert endings == {False, True}


def test_ppo_learns_to_balance():
    envs = VecNormalize(VecMonitor(tactus_games.make_sb3("balance", 8, max_steps=500, **TASK)))
    model = PPO("MlpPolicy", envs, n_steps=128, seed=0).learn(30_000)
    assert evaluate_policy(model, envs, n_eval_episodes=16)[0] > 200
