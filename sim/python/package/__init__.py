"""A tactus game, whose scenes are simulations and Gymnasium environments.

`scenes` has the keys of the scenes, and `controls` the range of each control.
"""

from ._agents import dataset, join
from ._command import main
from ._make import make, make_parallel, make_sb3, make_vec
from ._native import SimulationError, controls, scenes
from ._simulation import Simulation, Snapshot
from ._trace import trace

__all__ = [
    "Simulation",
    "SimulationError",
    "Snapshot",
    "controls",
    "dataset",
    "join",
    "main",
    "make",
    "make_parallel",
    "make_sb3",
    "make_vec",
    "scenes",
    "trace",
]
