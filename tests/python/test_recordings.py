import contextlib
import io
import pickle
import resource
from pathlib import Path

import numpy as np
import pytest

import tactus_games
import trials


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_each_episode_is_a_recording_whose_trace_is_what_the_agent_saw(tmp_path):
    folder = tmp_path / "épisodes"
    envs = trials.make_vec("counter", 2, threads=2, observe="luck", controls="push", done="done", record=folder)
    seen, info = envs.reset(seed=1)
    seen = [seen] + [envs.step([0.1 * step, -1])[0] for step in range(3)]
    later = envs.step([0, 0])[4]
    envs.close()
    assert names(folder) == ["0-0.tactus", "0-1.tactus", "1-0.tactus", "1-1.tactus"]
    assert later["recording"].tolist() == [str(folder / "0-1.tactus"), str(folder / "1-1.tactus")]
    for index, recording in enumerate(info["recording"]):
        trace = trials.trace(recording, ["luck"])
        np.testing.assert_allclose(trace["time_s"], np.arange(4) / 60, atol=1e-9)
        np.testing.assert_array_equal(trace["luck"].astype(np.float32), np.array(seen)[:, index, 0])
    assert trials.main(["verify", *folder.iterdir()]) == 0


def test_no_recording_is_written_over(tmp_path):
    (tmp_path / "0-1.tactus").write_text("mine")
    envs = [trials.make(observe="count", keys=[[]], record=tmp_path) for _ in range(2)]
    made = [Path(env.reset()[1]["recording"]).name for env in envs * 2]
    assert made == ["0-0.tactus", "0-2.tactus", "0-3.tactus", "0-4.tactus"]
    assert (tmp_path / "0-1.tactus").read_text() == "mine"


def test_more_environments_can_record_than_a_process_can_open_files(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, limits[1]))
    try:
        envs = trials.make_vec("counter", 100, observe="count", keys=[[]], record=tmp_path)
        envs.reset()
        envs.close()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert trials.trace(tmp_path / "99-0.tactus")["count"].tolist() == [0]


def test_a_scene_that_throws_is_named_and_leaves_a_recording_to_shrink(tmp_path):
    envs = trials.make_vec("counter", 3, observe="count", keys=["left", "up", "x"], record=tmp_path)
    envs.reset(seed=10)
    for step in range(20):
        envs.step([step % 2] * 3)
    with pytest.raises(trials.SimulationError, match=r"environment 2, seed 12: .*x was pressed.*2-0\.tactus") as caught:
        envs.step([0, 0, 2])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.environment, error.seed, error.recording) == (2, 12, str(tmp_path / "2-0.tactus"))
    assert envs.step([0, 0, 0])[0].tolist() == [[22], [22], [0]]

    assert trials.trace(error.recording)["count"][-1] == 21
    assert trials.main(["shrink", error.recording, "-o", tmp_path / "short.tactus"]) == 0
    lines = (tmp_path / "short.tactus.txt").read_text().splitlines()
    assert [line.split()[1:] for line in lines if not line.startswith("#")] == [["press", "x"]]


def test_a_step_in_which_a_scene_throws_keeps_its_results_and_its_mode():
    envs = trials.make_vec("counter", 3, observe="count", keys=[[], "x"], done="done", autoreset_mode="SameStep")
    envs.reset()
    envs.step([0, 0, 0])
    envs.reset(options={"reset_mask": np.array([False, True, True])})
    envs.step([0, 0, 0])
    with pytest.raises(trials.SimulationError, match="environment 1") as caught:
        envs.step([0, 1, 0])
    observations, _, terminated, truncated, info = caught.value.results
    assert observations.tolist() == [[0], [0], [2]]
    assert (terminated.tolist(), truncated.tolist()) == ([True, False, False], [False, True, False])
    assert info["final_obs"][0].tolist() == [3]
    assert envs.step([0, 0, 0])[0].tolist() == [[1], [1], [0]]


def test_bad_input_that_a_scene_meets_in_a_step_is_the_scenes_failure():
    sim = trials.Simulation(seed=4)
    sim.feed("tap y")
    with pytest.raises(trials.SimulationError, match=r"seed 4: .*FixedUpdate.*y is not allowed"):
        sim.step()


def test_a_simulation_that_has_failed_can_be_read_and_restored(tmp_path):
    sim = trials.Simulation(seed=4)
    snapshot = sim.save()
    sim.feed("tap x")
    for _ in range(2):
        with pytest.raises(trials.SimulationError, match=r"seed 4: .*FixedUpdate.*x was pressed"):
            sim.step()
    assert sim["count"] == 1
    sim.restore(snapshot)
    sim.step(2)
    assert sim["count"] == 2


@pytest.fixture
def two_scenes(tmp_path):
    path = tmp_path / "run.tactus"
    with pytest.warns(match="ending"):
        sim = trials.Simulation(params={"goal": 2, "ending": "load"}, record=path)
    with sim:
        sim.step(4)
    return path


def test_a_trace_fills_the_gaps(two_scenes):
    trace = trials.trace(two_scenes, ["count", "trail", "mood", "region", "objects.bee[*].transform.position"])
    nan = np.nan
    np.testing.assert_array_equal(trace["count"], [0, 1, nan, nan, nan])
    np.testing.assert_array_equal(trace["trail"], [[nan] * 3, [nan] * 3, [0, nan, nan], [0, 1, nan], [0, 1, 2]])
    np.testing.assert_array_equal(trace["region.size"], [nan, nan, 9, 9, 9])
    np.testing.assert_array_equal(trace["objects.bee[*].transform.position"][:, 1, 0], [nan, nan, 20, 20, nan])
    assert trace["mood"].tolist() == [None, None, "Cross", "Cross", "Cross"]


def test_a_trace_says_what_is_wrong(two_scenes, tmp_path):
    with pytest.raises(KeyError, match='did you mean "count"'):
        trials.trace(two_scenes, ["cuont"])
    with pytest.raises(KeyError, match=r'did you mean "objects.bee\[\*\].load"'):
        trials.trace(two_scenes, ["objects.bee[*].lod"])
    assert "flock[*].mass" in trials.Simulation("zoo")
    assert "flock[*].mas" not in trials.Simulation("zoo")
    with pytest.raises(FileNotFoundError):
        trials.trace(tmp_path / "none.tactus")
    with pytest.raises(ValueError, match="not a"):
        trials.trace(__file__)
    with pytest.raises(ValueError, match="trials"):
        tactus_games.trace(two_scenes)
    two_scenes.write_bytes(two_scenes.read_bytes()[:-5])
    with pytest.warns(match="cut short"):
        assert len(trials.trace(two_scenes)["time_s"]) == 5


def test_main_prints_to_a_stream_whose_file_is_another_as_in_a_notebook(tmp_path):
    with (tmp_path / "terminal").open("w") as terminal:

        class Cell(io.StringIO):
            def fileno(self):
                return terminal.fileno()

        with contextlib.redirect_stdout(Cell()) as cell:
            assert trials.main(["scenes"]) == 0
    assert "counter" in cell.getvalue()


def test_main_gives_the_status_and_prints_where_python_does(two_scenes):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        assert trials.main(["inspect", two_scenes, "--at", 0.02, "--fields", "count"]) == 0
        assert trials.main(["check", "counter", "--for", "1s", "--runs", 1, "--set", "bad_start=1"]) == 1
        assert trials.main(["fly"]) == 2
    assert "count = 1" in out.getvalue()
    assert '"fly"' in err.getvalue()


def test_a_trace_can_have_a_row_for_each_step_whatever_the_frames_were(tmp_path):
    path = str(tmp_path / "frames.tactus")
    assert tactus_games.main(["run", "balance", "--for", "0.2s", "--record", path]) == 0
    assert list(tactus_games.trace(path, ["steps"])["steps"][:9]) == [0, 0, 1, 2, 3, 4, 5, 5, 6]
    assert list(tactus_games.trace(path, ["steps"], clock="balance")["steps"]) == list(range(11))
    assert list(tactus_games.trace(path, ["steps"], clock="balance", every=5)["steps"]) == [0, 5, 10]
    rows = tactus_games.trace(path, ["steps"], every=0.04)
    assert list(rows["steps"]) == [0, 2, 4, 6, 8, 10]
    assert list(rows["time_s"]) == pytest.approx([0, 0.04, 0.08, 0.12, 0.16, 0.2])
    with pytest.raises(ValueError, match='did you mean "balance"'):
        tactus_games.trace(path, ["steps"], clock="balanse")
