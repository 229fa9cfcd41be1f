import math
import os
import signal
import threading
import time

import numpy as np
import pytest

import trials

TASK = {"observe": ["count"], "controls": ["push", "lean"]}
ENDLESS = {"observe": "count", "keys": [[]], "repeat": 1_000_000, "params": {"goal": -1}}


def make(**changes):
    return trials.make(**{**TASK, **changes})


def begun(env):
    env.reset()
    return env


def with_keys():
    return begun(make(controls=None, keys=["left", "up"]))


def vector(**changes):
    return trials.make_vec("counter", **{"num_envs": 2, **TASK, **changes})


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: trials.Simulation("conter"), ValueError, 'did you mean "counter"'),
        (lambda: trials.Simulation(3), TypeError, "the scene must be a str, not int"),
        (lambda: trials.Simulation(seed=-1), ValueError, "the seed must be from 0"),
        (lambda: trials.Simulation(seed=1.5), TypeError, "the seed must be an integer"),
        (lambda: trials.Simulation(params=[1]), TypeError, "params must be a dict"),
        (lambda: trials.Simulation(params={"goal": [1]}), TypeError, "'goal' must be a number"),
        (lambda: trials.Simulation(params={"bad_start": math.nan}), ValueError, "bad_start"),
        (lambda: trials.Simulation(params={"gaol": 1}), UserWarning, 'nothing read the parameter "gaol"'),
        (lambda: trials.Simulation(params={"bad_start": 1}), trials.SimulationError, "seed 0: .*a bad start"),
        (lambda: trials.Simulation(rates={"Gameplay": 0}), ValueError, 'the rate of "Gameplay"'),
        (lambda: trials.Simulation(rates={"Gamplay": 50}), ValueError, 'did you mean "Gameplay"'),
        (lambda: trials.Simulation(assets={"map": "no/such/file"}), FileNotFoundError, "no/such/file"),
        (lambda: trials.Simulation(record="no/such/folder/a"), ValueError, "cannot write"),
        (lambda: trials.Simulation(record="a\0b"), ValueError, "record must be a path"),
        (lambda: trials.Simulation()["cuont"], KeyError, 'did you mean "count"'),
        (lambda: trials.Simulation()[""], KeyError, "empty"),
        (lambda: trials.Simulation()[0], TypeError, "a field path must be a str"),
        (lambda: trials.Simulation()["\udc80"], ValueError, "surrogate"),
        (lambda: trials.Simulation("zoo")["bodies[*].mas"], KeyError, "unknown field"),
        (lambda: trials.Simulation("zoo")["bodies[9]"], KeyError, r"bodies\[1\]"),
        (lambda: trials.Simulation().feed("press spcae"), ValueError, 'did you mean "space"'),
        (lambda: trials.Simulation().feed("set psuh 1"), ValueError, 'did you mean "push"'),
        (lambda: trials.Simulation().feed("set push nan"), ValueError, "finite number"),
        (lambda: trials.Simulation().feed("1s tap a"), ValueError, "begins with a time"),
        (lambda: trials.Simulation().feed("tap a\ntap b"), ValueError, "one line"),
        (lambda: trials.Simulation().feed("p0 tap a"), ValueError, "player's number"),
        (lambda: trials.Simulation().feed(""), ValueError, "needs an action"),
        (lambda: trials.Simulation().step(-1), ValueError, "the count must be from 0"),
        (lambda: trials.Simulation().step(clock="ui"), ValueError, "unknown clock"),
        (lambda: trials.Simulation().advance(math.nan), ValueError, "not nan"),
        (lambda: trials.Simulation().advance("1s"), TypeError, "a number of seconds"),
        (lambda: trials.Simulation().restore(b"junk"), ValueError, "snapshot"),
        (lambda: trials.Simulation().restore(None), TypeError, "a snapshot must be"),
        (lambda: make(observ=["count"]), TypeError, "did you mean 'observe'"),
        (lambda: make(seed=1), TypeError, r"reset\(seed"),
        (lambda: make(observe=["cuont"]), ValueError, 'did you mean "count"'),
        (lambda: make(observe={"count", "push"}), TypeError, "observe must be a list, not set"),
        (lambda: make(observe=[1]), TypeError, "each item of observe"),
        (lambda: make(controls=None, keys=[["lfet"]]), ValueError, 'did you mean "left"'),
        (lambda: make(controls=None, keys="left"), TypeError, "keys must be a list"),
        (lambda: make(reward=1), TypeError, "reward must be a str"),
        (lambda: make(max_steps=0), ValueError, "max_steps must be from 1"),
        (lambda: make(render_mode="human"), ValueError, "render_mode"),
        (lambda: make(params={"gaol": 1}), UserWarning, "gaol"),
        (lambda: make(record=__file__), FileExistsError, "test_bad_input"),
        (lambda: make().step([0, 0]), RuntimeError, "reset first"),
        (lambda: make(render_mode="ansi").render(), RuntimeError, "before the first reset"),
        (lambda: make().reset(seed=2**64), ValueError, "the seed must be from 0"),
        (lambda: make().reset(options={"low": 1}), ValueError, "no option 'low'"),
        (lambda: begun(make()).step(0), ValueError, r"the shape \(2,\), not \(\)"),
        (lambda: begun(make()).step([0, math.nan]), ValueError, 'NaN for the control "lean"'),
        (lambda: begun(make()).step(None), TypeError, "not NoneType"),
        (lambda: begun(make()).step(["a", "b"]), TypeError, "real numbers"),
        (lambda: begun(make()).step(b"ab"), TypeError, "not bytes"),
        (lambda: begun(make()).step([1j, 0]), TypeError, "complex"),
        (lambda: with_keys().step(2), ValueError, "from 0 to 1, not 2"),
        (lambda: with_keys().step(10**400), TypeError, "real numbers"),
        (lambda: with_keys().step(0.5), TypeError, "must be an integer"),
        (lambda: with_keys().step("left"), TypeError, "not str"),
        (lambda: vector(num_envs=0), ValueError, "num_envs must be from 1"),
        (lambda: vector(threads=0), ValueError, "threads must be from 1"),
        (lambda: vector(autoreset_mode="never"), ValueError, "'NextStep'"),
        (lambda: vector().reset(seed=[1]), ValueError, "each of the 2"),
        (lambda: vector().reset(options={"reset_mask": [1, 0]}), ValueError, "2 bools"),
        (lambda: begun(vector()).step(np.zeros(4)), ValueError, r"the shape \(2, 2\), not \(4,\)"),
        (lambda: begun(vector()).save(2), ValueError, "from 0 to 1"),
        (lambda: trials.main("run counter"), TypeError, "a list of words"),
    ],
)
def test_the_cause_is_named(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_an_episode_that_is_over_cannot_go_on():
    env = begun(make(max_steps=1))
    env.step([0, 0])
    with pytest.raises(RuntimeError, match="the episode is over"):
        env.step([0, 0])


def test_nothing_but_close_works_after_close():
    sim, env, envs = trials.Simulation(), begun(make(render_mode="ansi")), begun(vector(threads=2))
    for each in (sim, env, envs) * 2:
        each.close()
    for call in (sim.step, sim.save, lambda: sim["count"], env.reset, env.render, lambda: env.step(0), envs.reset):
        with pytest.raises(RuntimeError, match="is closed"):
            call()


def long_calls():
    sim = trials.Simulation(params={"goal": -1})
    envs = begun(trials.make_vec("counter", 2000, threads=2, **ENDLESS))
    yield lambda: sim.step(10**9), lambda: sim["count"], sim.close
    yield lambda: sim.advance(10**7), sim.save, sim.step
    yield lambda: envs.step([0] * 2000), lambda: envs.save(0), envs.close


@pytest.mark.parametrize("kind", range(3))
def test_a_long_call_lets_threads_run_refuses_them_and_yields_to_ctrl_c(kind):
    call, look, other_call = list(long_calls())[kind]
    refusals = []

    def meddle():
        deadline = time.monotonic() + 20
        while not refusals and time.monotonic() < deadline:
            time.sleep(0.05)
            try:
                look()
            except RuntimeError as error:
                with pytest.raises(RuntimeError) as caught:
                    other_call()
                refusals.extend([error, caught.value])
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts a job in the background with SIGINT ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=meddle)
    try:
        with pytest.raises(KeyboardInterrupt):
            thread.start()
            call()
    finally:
        thread.join()
        signal.signal(signal.SIGINT, handler)
    assert ["another call is still running" in str(refusal) for refusal in refusals] == [True, True]
    look()
