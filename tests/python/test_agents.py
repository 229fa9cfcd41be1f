"""Several agents, worlds that change, and episodes that are copied, recorded and read back."""

import copy
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env, data_equivalence

import tactus_games
import trials

ROOT = Path(__file__).parents[2]
TAG = {
    "controls": ["x", "y"],
    "keys": [[], ["space"]],
    "observe": lambda player: [f"runners[{player - 1}].at", "objects.pickup[:8].at"],
    "score": lambda player: f"runners[{player - 1}].points",
    "max_steps": 60,
    "repeat": 3,
}
COUNTER = {"observe": ["count", "luck"], "controls": ["push"], "done": "done"}
STILL = {"controls": [0, 0], "keys": 0}


def random_actions(env):
    return {agent: env.action_space(agent).sample() for agent in env.agents}


def test_the_rules_of_the_parallel_api_hold():
    env = tactus_games.make_parallel("tag", players=2, **TAG)
    assert env.unwrapped is env and env.possible_agents == ["player_1", "player_2"] and env.max_num_agents == 2
    env.reset(seed=0, options={"options": 1})
    for _ in range(2):
        results, steps = env.reset(), 0
        while env.agents:
            assert env.agents == env.possible_agents and all(list(each) == env.agents for each in results)
            for agent in env.agents:
                assert env.observation_space(agent).contains(results[0][agent])
                assert env.observation_space(agent) is env.observation_space(agent)
                assert env.action_space(agent) is env.action_space(agent)
            results, steps = env.step(random_actions(env)), steps + 1
        assert steps == 60 and results[3] == {"player_1": True, "player_2": True} and not any(results[2].values())
    assert env.action_space("player_1") is not env.action_space("player_2")


def test_each_agent_steers_its_own_runner_and_has_a_real_seat(tmp_path):
    env = tactus_games.make_parallel("tag", info=lambda player: f"runners[{player - 1}].it", dtype=np.float64, **TAG)
    before, infos = env.reset(seed=1, options={"params": {"size": 20}})
    assert [before[agent][:2].tolist() for agent in env.agents] == [[5, 10], [15, 10]]
    after, *_ = env.step({"player_1": STILL, "player_2": {"controls": [0, 1], "keys": 0}})
    speed = 7 if infos["player_2"]["runners[1].it"] else 6
    assert after["player_1"][1] == 10 and after["player_2"][1] == pytest.approx(10 + speed * 3 / 60)
    assert env.reset()[0]["player_1"][0] == 4
    resumed = tactus_games.Simulation.from_recording(env.recording(tmp_path / "one.tactus"))
    assert resumed["runners[1].at"].tolist() == after["player_2"][:2].tolist()


def test_a_vector_gives_each_seat_a_row_of_the_same_games():
    envs = tactus_games.make_vec("tag", 3, players=2, threads=2, **TAG)
    games = [tactus_games.make_parallel("tag", **TAG) for _ in range(3)]
    rows, info = envs.reset(seed=5)
    assert envs.num_envs == 6 and info["seed"].tolist() == [5, 5, 6, 6, 7, 7]
    singles = [game.reset(seed=5 + index)[0] for index, game in enumerate(games)]
    for _ in range(60):
        assert (rows == [row for single in singles for row in single.values()]).all()
        actions = envs.action_space.sample()
        rows, *_ = envs.step(actions)
        each = [{name: part[row] for name, part in actions.items()} for row in range(6)]
        singles = [game.step(dict(zip(game.agents, each[2 * at :], strict=False)))[0] for at, game in enumerate(games)]
    with pytest.raises(ValueError, match="all the players"):
        envs.reset(options={"reset_mask": np.arange(6) == 0})


def test_a_slice_has_a_slot_for_what_comes_and_goes():
    env = trials.make("zoo", observe=["objects.bee[:3].load", "trail[1:3]"], controls=["push"], dtype=np.int16)
    assert env.reset()[0].tolist() == [1, 10, 1, 20, 0, 0, 0, 0, 0, 0]
    assert env.step([0])[0].tolist() == [1, 10, 1, 20, 0, 0, 1, 1, 0, 0]
    observation = env.step([0])[0]
    assert observation.tolist() == [0, 0, 0, 0, 0, 0, 1, 1, 1, 2] and env.observation_space.contains(observation)
    assert trials.Simulation("zoo")["queue[1:].position.x"].tolist() == [4, 7]


def test_every_kind_of_list_is_padded_and_so_is_a_trace(tmp_path):
    env = trials.make("zoo", observe=["grid[1:3]", "flags[1:3]"], controls=["push"])
    assert env.reset()[0].tolist() == [1, 4, 5, 6, 0, 0, 0, 0, 1, 0, 0, 0]
    words = ["run", "zoo", "--ticks", "1", "--trace", tmp_path / "t.csv", "--fields", "trail[:3],flock[:1].position"]
    assert trials.main(words) == 0
    assert (tmp_path / "t.csv").read_text().splitlines()[::2] == [
        "time_s,trail[0],trail[1],trail[2],flock[0].position.x,flock[0].position.y",
        "0.016666667,0,1,,,",
    ]


def test_several_agents_begin_after_a_banner_in_a_dataset_too(tmp_path):
    task = {"observe": ["steps"], "keys": [[]], "params": {"then": "opens"}, "max_steps": 3}
    env = trials.make_parallel("harbour", **task)
    assert env.reset()[0]["player_1"] == 1
    while env.agents:
        env.step({"player_1": 0, "player_2": 0})
    data = trials.dataset(env.recording(tmp_path / "h.tactus"), players=2, **task)
    assert data["observations"][:, 0, 0].tolist() == [1, 2, 3]


def test_no_option_of_a_reset_is_silently_lost():
    envs = trials.make_vec("counter", 2, players=2, **COUNTER)
    assert envs.reset(seed=[None, 5, None, 6])[1]["seed"].tolist() == [5, 5, 6, 6]
    with pytest.raises(ValueError, match="the same"):
        envs.reset(options={"params": [{"goal": 1}, {"goal": 2}, None, None]})
    with pytest.warns(match="gaol"):
        envs.reset(options={"params": {"gaol": 1}})

    def later_seed():
        fresh = trials.make_vec("counter", **COUNTER)
        fresh.reset(options={"snapshot": trials.Simulation().save()})
        return fresh.reset()[1]["seed"]

    assert later_seed() != later_seed()


def test_controls_and_keys_make_a_dict_and_info_has_its_paths():
    env = trials.make(
        observe=["push", "left"], controls=["push"], keys=[[], "left"], info=["count"], params={"goal": 99}
    )
    check_env(env)
    assert isinstance(env.action_space, spaces.Dict)
    env.reset()
    observation, *_, info = env.step({"controls": [0.5], "keys": 1})
    assert observation.tolist() == [0.5, 1] and info == {"count": 1}
    envs = trials.make_vec("counter", 2, autoreset_mode="SameStep", info=["count"], **COUNTER)
    envs.reset()
    infos = [envs.step(np.zeros((2, 1)))[4] for _ in range(3)]
    assert [info["count"].tolist() for info in infos] == [[1, 1], [2, 2], [0, 0]]
    assert infos[2]["final_info"]["count"].tolist() == [3, 3]


def test_an_episode_starts_from_a_snapshot_with_its_chances_or_new_ones():
    env = trials.make(params={"goal": 9}, **COUNTER)
    env.reset(seed=1)
    first, snapshot, second = env.step([1])[0], env.save(), env.step([1])[0]

    def luck(seed):
        assert (env.reset(seed=seed, options={"snapshot": snapshot})[0] == first).all()
        return env.step([1])[0][1]

    assert luck(None) == second[1] != luck(2) == luck(2) != luck(3)
    simulation = trials.Simulation()
    simulation.restore(snapshot, seed=2)
    simulation.step()
    assert np.float32(simulation["luck"]) == luck(2)

    envs = trials.make_vec("counter", 3, **COUNTER)
    envs.reset(seed=0)
    assert envs.reset(options={"snapshot": snapshot, "reset_mask": np.arange(3) == 1})[0][:, 0].tolist() == [0, 1, 0]
    envs.reset(options={"params": [None, None, {"goal": 1}]})
    assert envs.step(np.zeros((3, 1)))[2].tolist() == [False, False, True]


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does_through_later_episodes(clone):
    short = TAG | {"max_steps": 5}
    one, many = tactus_games.make("tag", **short), tactus_games.make_vec("tag", 2, players=2, **short)
    for env in (one, many, tactus_games.make_parallel("tag", **short)):
        sample = (lambda env=env: random_actions(env)) if hasattr(env, "agents") else env.action_space.sample
        env.reset(seed=3)
        env.step(sample())
        twin = clone(env)
        for step in range(12):
            if step % 4 == 3 and env is not many:
                assert data_equivalence(env.reset(), twin.reset(), exact=True)
            action = sample()
            assert data_equivalence(env.step(action), twin.step(action), exact=True)


def test_the_dataset_of_an_episode_is_what_its_agents_saw(tmp_path):
    env = tactus_games.make_parallel("tag", **TAG)
    for seed, space in enumerate(env.action_spaces.values()):
        space.seed(seed)
    seen, done, earned = [list(env.reset(seed=4, options={"params": {"size": 4}})[0].values())], [], []
    while env.agents:
        actions = random_actions(env)
        observations, rewards, *_ = env.step(actions)
        seen.append(list(observations.values()))
        done.append(list(actions.values()))
        earned.append(list(rewards.values()))
    path = env.recording(tmp_path / "tag.tactus")
    assert tactus_games.Simulation.from_recording(path).hash == env.save().hash
    data = tactus_games.dataset(path, players=2, **TAG)
    assert np.array_equal(data["observations"], seen[:-1]) and np.array_equal(data["next_observations"], seen[1:])
    assert np.array_equal(data["rewards"], earned) and np.sum(earned) > 0
    for part in ("controls", "keys"):
        assert np.array_equal(data["actions"][part], [[action[part] for action in step] for step in done])
    assert data["truncated"].tolist() == [False] * 59 + [True]


def test_a_recording_that_no_agent_made_is_a_dataset_too(tmp_path):
    path, script = tmp_path / "keys.tactus", tmp_path / "keys.txt"
    script.write_text("0.02s press left\n0.06s press up\n0.07s release left\n0.09s release up\n0.105s tap left\n")
    assert (
        trials.main(["run", "counter", "--set", "goal=8", "--for", "0.14s", "--inputs", script, "--record", path]) == 0
    )
    data = trials.dataset(path, observe=["count"], keys=[[], "left", "up"], score="points", done="done")
    assert data["actions"].tolist() == [0, 1, 1, -1, 2, 0, 1, 0]
    assert data["observations"].ravel().tolist() == list(range(8)) and data["rewards"].tolist() == list(range(1, 9))
    assert data["terminated"].tolist() == [False] * 7 + [True]


def test_a_simulation_opens_at_a_moment_of_a_recording(tmp_path):
    old, new = tmp_path / "old.tactus", tmp_path / "new.tactus"
    with trials.Simulation(params={"goal": 99}, record=old) as simulation:
        simulation.feed("press left")
        simulation.step(10)
    with trials.Simulation.from_recording(old, at=4 / 60, record=new) as simulation:
        assert simulation["count"] == 4 and simulation["left"]
        simulation.step()
        assert not simulation["left"]
    assert trials.trace(new, ["count"])["count"].tolist() == list(range(6))
    for options, cause in (({"at": 1}, "past the end"), ({"record": old}, "overwrite")):
        with pytest.raises(ValueError, match=cause):
            trials.Simulation.from_recording(old, **options)


def test_bad_input_names_its_cause_and_changes_nothing():
    env = tactus_games.make_parallel("tag", **TAG)
    env.reset(seed=1)
    before, both = env.save().hash, {"player_1": STILL, "player_2": STILL}
    for call, kind, cause in [
        (lambda: env.step({"player_1": STILL}), ValueError, "none for player_2"),
        (lambda: env.step(both | {"player_3": STILL}), ValueError, "no agent 'player_3'"),
        (lambda: env.step(both | {"player_2": [0, 0]}), TypeError, '"controls" and "keys"'),
        (lambda: env.reset(options={"snapshot": trials.Simulation().save()}), ValueError, "of the game"),
        (lambda: env.reset(options={"params": {"size": 1}}), ValueError, "size must be"),
        (lambda: env.reset(options={"param": {}}), ValueError, "no option 'param'"),
        (lambda: env.recording("never.tactus"), RuntimeError, "no episode has finished"),
        (lambda: tactus_games.make_parallel("tag", players=3, **TAG), ValueError, "at most 2 players"),
        (lambda: tactus_games.make("tag", **TAG | {"observe": ["size[:2]"]}), ValueError, "no list"),
        (lambda: tactus_games.make("tag", **TAG, dtype=int).reset(), RuntimeError, "is no int64"),
        (lambda: env.reset(options={"snapshot": tactus_games.Simulation("vault").save()}), ValueError, 'scene "vault"'),
        (lambda: env.step(both | {"player_2": STILL | {"keys": 2}}), ValueError, "action of player 2"),
        (lambda: trials.Simulation("zoo")["region[:1]"], KeyError, "no list"),
        (lambda: trials.Simulation("zoo")["stock[:1]"], KeyError, "no list"),
        (lambda: trials.Simulation("zoo")["bodies[2:1]"], KeyError, "end above its start"),
    ]:
        with pytest.raises(kind, match=cause):
            call()
        assert env.save().hash == before


def test_self_play_beats_a_random_player_and_the_agent_joins_a_server(tmp_path):
    example = runpy.run_path(str(ROOT / "examples/python/self_play.py"))
    weights = example["learn"](generations=6)
    assert example["beat_random"](weights, tmp_path / "best.tactus") >= 0.9
    assert tactus_games.main(["verify", tmp_path / "best.tactus"]) == 0

    words = ["serve", "tag", "--listen", "0", "--players", "1", "--for", "2s", "--record", tmp_path / "match.tactus"]
    with subprocess.Popen([sys.executable, "-m", "tactus_games", *words], stdout=subprocess.PIPE, text=True) as server:
        link = server.stdout.readline().split()[-1]
        tactus_games.join(link, lambda _: {"controls": [-1, 0], "keys": 0}, "tag", **TAG)
        server.communicate()
    assert tactus_games.trace(tmp_path / "match.tactus", ["runners[0].at.x"])["runners[0].at.x"][-1] == 0
