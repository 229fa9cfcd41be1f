import copy
import pickle

import numpy as np
import pytest

import tactus_games
import trials


def test_a_line_of_a_script_reaches_the_next_step():
    sim = trials.Simulation(params={"goal": 100})
    sim.feed("set push 0.25")
    sim.feed("press left  # a comment\r\n")
    assert sim["push"] == 0
    sim.step()
    assert (sim["push"], sim["left"], sim["count"]) == (0.25, True, 1)


def test_step_advance_and_run_frame_move_the_timeline():
    sim = trials.Simulation("counter", params={"goal": 1000}, rates={"Gameplay": 50})
    sim.step(10)
    assert (sim.now, sim["count"]) == (0.2, 10)
    sim.advance(1.81)
    assert (sim.now, sim["count"], sim["frames"]) == (2.01, 100, 0)
    sim.step(2, clock="Background")
    sim.run_frame(0.1)
    assert (sim.now, sim["count"], sim["frames"]) == (2.3, 115, 1)


def test_a_long_call_ends_when_the_scene_quits():
    sim = tactus_games.Simulation("balance")
    assert not sim.has_quit
    sim.feed("tap q")
    sim.step(10**15)
    sim.advance(1e9)
    assert (sim.has_quit, sim.scene, sim["steps"]) == (True, "balance", 1)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("bodies[1].mass", 6.0),
        ("bodies[1].isFixed", True),
        ("huge", 2**64 - 1),
        ("board[1][2]", -6),
        ("mood", "Cross"),
        ("region.name", "north"),
        ("some", 1.5),
        ("none", None),
        ("pair", [1, 2.5]),
        ("stock", {"a.b": 4, "nails": 3}),
        ("stock.a.b", 4),
        ("services.purse.gold", 8),
        ("bodies[*].position", np.array([[1.0, 2], [4, 5]])),
        ("bodies[*].mass", np.array([3, 6], np.float32)),
        ("flock[*].position", np.zeros((0, 2))),
        ("flags", np.array([True, False])),
        ("trail", np.array([0], np.uint8)),
        ("grid", np.array([[1.0, 2, 3], [4, 5, 6]])),
        ("grid[1]", np.array([4.0, 5, 6])),
        ("objects.bee[*].id", np.array([1, 2])),
        ("objects.bee[*].load", np.array([10, 20], np.int32)),
    ],
)
def test_a_field_is_a_plain_value_or_an_array_of_its_own_type(path, expected):
    value = trials.Simulation("zoo")[path]
    assert type(value) is type(expected)
    if isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(value, expected, strict=True)
    else:
        assert value == expected


def test_what_is_read_is_a_copy():
    sim = trials.Simulation("zoo", params={"cloud": 4})
    cloud, before = sim["cloud"], sim.hash
    cloud[:] = 9
    assert sim.hash == before
    sim.close()
    assert cloud.sum() == 36


def test_lists_of_lists_and_of_structs_stay_lists():
    sim = trials.Simulation("zoo")
    assert [row.tolist() for row in sim["ragged"]] == [[1], [2, 3]]
    assert [body["mass"] for body in sim["bodies"]] == [3, 6]
    assert "bodies[1]" in sim
    assert "bodies[2]" not in sim
    assert {"bodies", "objects.bee", "services.purse"} <= set(sim.keys())


def test_an_asset_is_bytes_or_a_file(tmp_path):
    (tmp_path / "name").write_bytes(b"caf\xe9")
    for asset in (b"caf\xe9", tmp_path / "name"):
        sim = trials.Simulation("zoo", params={"named": True}, assets={"name": asset})
        assert sim["region.name"].encode(errors="surrogateescape") == b"caf\xe9"


def test_snapshots_pickles_and_copies_have_the_same_future():
    sim = trials.Simulation(seed=5, params={"goal": 30})
    sim.step(2)
    sim.feed("set push 1")
    snapshot = sim.save()
    others = [pickle.loads(pickle.dumps(sim)), copy.copy(sim), copy.deepcopy(sim)]
    for stored in (snapshot, bytes(snapshot), pickle.loads(pickle.dumps(snapshot))):
        others.append(trials.Simulation("zoo"))
        others[-1].restore(stored)
    assert (snapshot.hash, snapshot.now) == (sim.hash, sim.now)
    for each in (sim, *others):
        each.step(20)
    assert (sim["push"], sim["goal"]) == (1, 30)
    assert {other.hash for other in others} == {sim.hash} != {snapshot.hash}


def test_the_screen_is_text_or_pixels():
    sim = trials.Simulation()
    sim.feed("resize 10 3")
    sim.step()
    assert sim.screen().splitlines() == ["count 1", "▀⠁", ""]
    assert sim.screen(color=True).splitlines()[1] == "\x1b[0;38;2;255;0;0;48;2;0;0;255m▀⠁\x1b[0m        "
    picture = sim.picture()
    assert (picture.shape, picture.dtype) == ((24, 40, 3), np.uint8)
    expected = np.full((8, 8, 3), (0, 0, 255))
    expected[:4, :4] = expected[:2, 4:6] = (255, 0, 0)
    np.testing.assert_array_equal(picture[8:16, :8], expected)
    one = ["....", ".#..", "##..", ".#..", ".#..", "###.", "....", "...."]
    assert ["".join(".#"[int(pixel.any())] for pixel in row) for row in picture[:8, 24:28]] == one


@pytest.mark.parametrize("scene", tactus_games.scenes)
def test_every_shipped_scene_steps_reads_and_draws(scene):
    sim = tactus_games.Simulation(scene)
    sim.advance(0.5)
    assert dict(sim).keys() == set(sim.keys())
    assert len(np.unique(sim.picture())) > 2


def test_an_empty_list_of_objects_has_the_shape_of_its_elements():
    assert trials.Simulation("counter")["objects.ship[*].transform.position"].shape == (0, 3)
