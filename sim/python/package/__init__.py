"""A tactus game, whose scenes are simulations and Gymnasium environments.

`scenes` has the keys of the scenes, and `controls` the range of each control.
"""

from ._command import main
from ._make import make, make_vec
from ._native import SimulationError, controls, scenes
from ._simulation import Simulation, Snapshot
from ._trace import trace

__all__ = ["Simulation", "SimulationError", "Snapshot", "controls", "main", "make", "make_vec", "scenes", "trace"]
