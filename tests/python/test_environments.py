import multiprocessing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import tactus_games
import trials

STATE = ["x", "speed", "angle", "spin"]
BALANCE = {"observe": STATE, "reward": "reward", "done": "fell", "max_steps": 500}
COUNTER = {"observe": ["count"], "controls": ["push"], "done": "done"}


@pytest.mark.parametrize("actions", [{"controls": ["force"]}, {"keys": [["left"], ["right"]]}])
def test_gymnasium_finds_no_fault(actions):
    check_env(tactus_games.make("balance", **BALANCE, **actions))


def test_a_shipped_game_is_an_environment_as_it_is():
    env = tactus_games.make("lander-flight", observe=["position", "velocity"], keys=[[], "up"], score="fuel", repeat=4)
    check_env(env)
    assert env.metadata["render_fps"] == pytest.approx(15)
    env.reset()
    assert env.step(1)[1] == pytest.approx(-4 / 60)
    while not (result := env.step(0))[2]:
        assert result[0][1] > 0
    assert result[0][1] <= 0


@pytest.mark.parametrize("seed", range(20))
def test_the_cart_pole_agrees_with_gymnasiums(seed):
    theirs = gymnasium.make("CartPole-v1")
    theirs.reset(seed=seed)
    start = dict(zip(STATE, theirs.unwrapped.state, strict=True))
    ours = tactus_games.make("balance", keys=[["left"], ["right"]], params=start, **BALANCE)
    pushed = tactus_games.Simulation("balance", params=start)
    ours.reset()
    random = np.random.default_rng(seed)
    # The pole is unstable, so a last bit grows tenfold in 30 steps; these episodes last up to 150.
    for step in range(1000):
        state = theirs.unwrapped.state
        action = int(state[2] + state[3] > 0) if step < 5 * seed else int(random.integers(2))
        mine, expected = ours.step(action), theirs.step(action)
        pushed.feed(f"set force {2 * action - 1}")
        pushed.step()
        np.testing.assert_allclose([pushed[name] for name in STATE], theirs.unwrapped.state, rtol=0, atol=1e-9)
        np.testing.assert_array_equal(mine[0], np.array([pushed[name] for name in STATE], np.float32))
        assert mine[1:] == expected[1:]
        if mine[2]:
            break
    assert mine[2]


def test_arrays_that_were_returned_stay_as_they_were():
    envs = trials.make_vec("counter", 2, reward="count", **COUNTER)
    envs.reset()
    kept = [envs.step([0, 0]) for _ in range(5)]
    assert [step[0][1, 0] for step in kept] == [step[1][1] for step in kept] == [1, 2, 3, 0, 1]
    assert [step[2][1] for step in kept] == [False, False, True, False, False]
    env = trials.make("counter", **COUNTER)
    env.reset()
    alone = [env.step([0])[0] for _ in range(3)]
    env.reset()
    assert np.ravel(alone).tolist() == [1, 2, 3]


@pytest.mark.parametrize(("goal", "last"), [(5, (True, True)), (6, (False, True))])
def test_the_last_step_is_truncated_and_may_be_terminated_too(goal, last):
    env = trials.make("counter", max_steps=5, params={"goal": goal}, **COUNTER)
    env.reset()
    assert [env.step([0])[2:4] for _ in range(5)] == [(False, False)] * 4 + [last]


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("threads", [1, 3])
def test_a_vector_is_what_gymnasium_makes_of_single_environments(mode, threads):
    task = {
        "observe": ["count", "luck", "push"],
        "controls": ["push", "lean"],
        "score": "points",
        "done": "done",
        "max_steps": 7,
        "params": {"goal": 0},
    }
    ours = trials.make_vec("counter", 9, threads=threads, autoreset_mode=mode, **task)
    theirs = SyncVectorEnv([lambda: trials.make("counter", **task)] * 9, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)

    def expect_same(mine, expected):
        if "seed" in expected[-1]:
            expected[-1]["seed"] = expected[-1]["seed"].astype(np.uint64)
        assert data_equivalence(mine, expected, exact=True)

    ours.action_space.seed(0)
    for seed in (7, [5, None, *range(7)], None):
        expect_same(ours.reset(seed=seed), theirs.reset(seed=seed))
        for _ in range(30):
            actions = ours.action_space.sample()
            expect_same(result := ours.step(actions), theirs.step(actions))
            if mode == AutoresetMode.DISABLED and (ended := result[2] | result[3]).any():
                expect_same(ours.reset(options={"reset_mask": ended}), theirs.reset(options={"reset_mask": ended}))


def test_the_seed_of_any_episode_starts_it_again():
    env = trials.make("counter", observe="luck", keys=[[]])
    starts = [env.reset(seed=3), env.reset(), env.reset()]
    assert starts[0][1] == {"seed": 3}
    assert len({start[0].item() for start in starts}) == 3
    for observation, info in starts:
        assert observation == np.float32(trials.Simulation(seed=info["seed"])["luck"])


def test_without_a_seed_episodes_come_from_np_random():
    envs = [trials.make("counter", **COUNTER) for _ in range(2)]
    assert envs[0].reset()[1] != envs[1].reset()[1]
    for env in envs:
        env.np_random = np.random.default_rng(1)
    assert envs[0].reset()[1] == envs[1].reset()[1]
    seeds = [trials.make_vec("counter", 3, **COUNTER).reset()[1]["seed"] for _ in range(2)]
    assert len(np.unique(seeds)) == 6


@pytest.mark.parametrize(
    "actions",
    [
        [1, 0],
        [[1.0], [0.0]],
        np.array([True, False]),
        np.array([1, 0], np.uint8),
        np.array([1, 0], np.float16),
        np.array([1, 0], ">f8"),
        np.array([[1, 5], [0, 5]], np.float32)[:, 0],
    ],
)
def test_actions_may_be_of_any_type_of_number_and_any_layout(actions):
    envs = trials.make_vec("counter", 2, observe="push", controls="push")
    envs.reset()
    assert envs.step(actions)[0].tolist() == [[1], [0]]


@pytest.mark.parametrize(("own", "expected"), [(None, 2), (1, 1), (3, 2)])
def test_the_registrys_time_limit_holds_in_a_vector(own, expected):
    name = f"Limited{own}-v0"
    gymnasium.register(name, "trials:make", vector_entry_point="trials:make_vec", max_episode_steps=2, kwargs=COUNTER)
    envs = gymnasium.make_vec(name, 2, max_steps=own)
    envs.reset()
    assert [envs.step([0, 0])[3].all() for _ in range(expected)] == [False] * (expected - 1) + [True]


def test_gymnasiums_registry_and_wrappers_take_both_kinds():
    gymnasium.register("Count-v0", "trials:make", vector_entry_point="trials:make_vec", kwargs=COUNTER)
    env = gymnasium.make("Count-v0", render_mode="ansi")
    env.reset()
    env.step([0])
    assert env.render().startswith("count 1")
    envs = gymnasium.make_vec("Count-v0", 2, reward="count", render_mode="rgb_array")
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset()
    infos = [envs.step([0, 0])[4] for _ in range(3)]
    assert infos[2]["episode"]["r"].tolist() == [6, 6]
    assert [picture.shape for picture in envs.render()] == [(192, 320, 3)] * 2


def test_a_simulation_can_take_over_from_an_environment():
    envs = trials.make_vec("counter", 2, **COUNTER)
    envs.reset()
    envs.step([0.25, 0.5])
    sim = trials.Simulation()
    sim.restore(envs.save(1))
    assert (sim["count"], sim["push"]) == (1, 0.5)


def test_a_scene_whose_logic_is_in_update_plays():
    env = tactus_games.make("battle", observe=["services.hero.health"], keys=[[], ["f"]], repeat=10)
    start, _ = env.reset(seed=1)
    assert any(env.step(step % 2)[0] != start for step in range(20))


def test_a_number_that_is_not_finite_raises():
    env = trials.make("harbour", observe=["level"], controls=["push"], params={"then": "huge"})
    env.reset()
    env.step([0])
    with pytest.raises(trials.SimulationError, match='"level" holds NaN or an infinity'):
        env.step([0])


def test_gymnasiums_wrappers_find_the_render_modes_and_the_limit():
    task = {"scene": "balance", "keys": [["left"], ["right"]], **BALANCE}
    gymnasium.register("Listed-v0", "tactus_games:make", kwargs=task)
    env = gymnasium.make("Listed-v0", render_mode="rgb_array_list")
    env.reset(seed=0)
    env.step(0)
    assert len(env.render()) == 2
    for made in [gymnasium.make("Listed-v0"), tactus_games.make(**task)]:
        assert gymnasium.wrappers.TimeAwareObservation(made).observation_space.high[-1] == 500


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
@pytest.mark.parametrize("threads", [2, 4])
def test_a_child_of_a_fork_neither_hangs_nor_touches_its_parents_recordings(threads, tmp_path):
    envs = tactus_games.make_vec("balance", 64, threads=threads, controls=["force"], record=tmp_path, **BALANCE)
    sim = tactus_games.Simulation("balance", record=tmp_path / "sim.tactus")
    envs.reset(seed=0)
    envs.step(np.zeros((64, 1)))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    child = multiprocessing.get_context("fork").Process(target=lambda: (envs.close(), sim.close()), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    envs.close()
    sim.close()
    assert tactus_games.main(["verify", *map(str, before)]) == 0
