import inspect
import re
import subprocess
import sys
from pathlib import Path

import tactus_games

ROOT = Path(__file__).parents[2]


def python(*args, cwd=None):
    done = subprocess.run([sys.executable, *args], cwd=cwd, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_only_environments_need_gymnasium():
    code = """import sys, trials
trials.Simulation().picture()
print("gymnasium" in sys.modules, end=" ")
env = trials.make(observe="count", keys=[[]])
print("gymnasium" in sys.modules)"""
    assert python("-c", code) == "False True\n"


def test_the_stub_names_what_the_native_module_has():
    stub = Path(tactus_games.__file__).with_name("_native.pyi").read_text()
    native = tactus_games._native
    owners = [native, *(member for member in vars(native).values() if isinstance(member, type))]
    has = {name for owner in owners for name in vars(owner) if not name.startswith("_")}
    assert set(re.findall(r"^(?:    )?(?:def |class )?([A-Za-z]\w*)[(:]", stub, re.MULTILINE)) == has


def test_every_public_name_has_a_docstring():
    named = [getattr(tactus_games, name) for name in tactus_games.__all__ if name not in ("controls", "scenes")]
    named += [member for name, member in vars(tactus_games.Simulation).items() if not name.startswith("_")]
    assert [each for each in named if not inspect.getdoc(each)] == []


def test_the_example_learns_and_records_its_best_episode(tmp_path):
    assert "500 steps in 100 of 100" in python(ROOT / "examples/python/learn.py", tmp_path)
    trace = tactus_games.trace(tmp_path / "balance.tactus")
    assert (trace["steps"][-1], trace["fell"].any()) == (500, False)
    assert "<polyline" in (tmp_path / "curve.svg").read_text()


def test_the_code_in_the_manual_runs(tmp_path):
    blocks = re.findall(r"^```python\n(.*?)^```$", (ROOT / "docs/python.md").read_text(), re.MULTILINE | re.DOTALL)
    code = "".join(block for block in blocks if "stable_baselines3" not in block)
    assert len(blocks) > 2
    python("-c", code.replace("import cart\n", "import tactus_games as cart\n"), cwd=tmp_path)
