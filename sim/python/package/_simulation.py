"""One simulation, driven by hand."""

import os
from typing import Any, Self

from . import _arguments as check
from . import _native
from ._arguments import AnyPath, Assets, Params, Rates
from ._picture import Picture, draw


class Snapshot:
    """All that the future of a simulation depends on. It pickles, and `bytes(snapshot)` is its stored form."""

    def __init__(self, stored: bytes | _native.Snapshot) -> None:
        """Reads a stored snapshot. Raises ValueError if it is damaged."""
        if isinstance(stored, bytes | bytearray | memoryview):
            stored = _native.Snapshot.from_bytes(bytes(stored))
        if not isinstance(stored, _native.Snapshot):
            raise check.refuse_type("a snapshot", "what save() returned, or its bytes", stored)
        self._native = stored

    @property
    def hash(self) -> int:
        """That of the simulation when it was saved."""
        return self._native.hash()

    @property
    def now(self) -> float:
        """When it was saved, in seconds."""
        return self._native.now()

    def __bytes__(self) -> bytes:
        return self._native.to_bytes()

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        return type(self), (bytes(self),)


def as_snapshot(given: Any) -> _native.Snapshot:
    if isinstance(given, Snapshot):
        return given._native
    # Another game's module has a class of its own.
    return Snapshot(bytes(given) if type(given).__name__ == "Snapshot" else given)._native


class Simulation:
    """One simulation of the game. It pickles and copies, and serves one thread at a time.

    A call that runs it lets other threads run, and Ctrl-C stops it between two steps. If the scene throws, that call
    and each later one that would run it raise SimulationError, until a restore; its fields can still be read.
    """

    def __init__(
        self,
        scene: str | None = None,
        *,
        seed: int = 0,
        params: Params | None = None,
        assets: Assets | None = None,
        rates: Rates | None = None,
        record: AnyPath | None = None,
    ) -> None:
        """Starts a scene, or the game's first.

        `params` are what the scene reads with Param, `assets` are bytes or the paths of files, and `rates` are in
        hertz, by the name of the clock. `record` is a file to record to, which is whole after `close`.
        """
        self._native = _native.Simulation(check.scene_key(scene), check.settings(seed, params, assets, rates))
        check.warn(self._native.warnings())
        if record is not None:
            self._native.record(check.path("record", record))
            check.warn(self._native.notes)

    @classmethod
    def from_recording(cls, recording: AnyPath, at: float | None = None, *, record: AnyPath | None = None) -> Self:
        """Carries on from a moment of a recording, in seconds, or from its end. Keys that it held are let go.

        `record` is a file for a new recording, which holds the old one up to that moment. Raises ValueError if the
        recording is of another game, or does not have the moment.
        """
        path, new = check.path("the recording", recording), None if record is None else check.path("record", record)
        if new is not None and os.path.exists(new) and os.path.samefile(path, new):
            raise ValueError("record would overwrite the recording that is resumed")
        simulation = cls.__new__(cls)
        simulation._native = _native.Simulation(path, None if at is None else check.seconds(at), new is not None)
        if new is not None:
            simulation._native.record(new)
        check.warn(simulation._native.notes)
        return simulation

    def feed(self, line: str) -> None:
        """Gives the next step an event, as a line of a script without its time: "press left", "set force 0.5"."""
        self._native.feed(check.text("the line", line))

    def step(self, count: int = 1, clock: str | None = None) -> None:
        """Runs to exactly the `count`th next step of the scene's clock, or of the clock of that name."""
        self._native.step(check.whole("the count", count), None if clock is None else check.text("the clock", clock))

    def advance(self, seconds: float) -> None:
        """Runs the steps that fall due in that time, however many."""
        self._native.advance(check.seconds(seconds))

    def run_frame(self, seconds: float = 1 / 60) -> None:
        """Runs the steps of at most 0.25 s, and then Update, which `step` and `advance` leave out."""
        self._native.run_frame(check.seconds(seconds))

    def __getitem__(self, path: str) -> Any:
        """A copy of what is at a field path, such as "angle" or "bodies[*].position".

        Numbers in rows of one length make a NumPy array, and a struct or a map makes a dict. Raises KeyError.
        """
        return self._native.get(check.text("a field path", path))

    def __contains__(self, path: str) -> bool:
        try:
            self[path]
        except KeyError:
            return False
        return True

    def keys(self) -> list[str]:
        """How a field path can begin: the scene's fields, "objects.KEY" and "services.KEY"."""
        return self._native.roots()

    def save(self) -> Snapshot:
        """Raises RuntimeError, and names it, if the scene has a task that cannot be saved."""
        return Snapshot(self._native.save())

    def restore(self, snapshot: Snapshot | bytes, seed: int | None = None) -> None:
        """Makes this the simulation that was saved, even if it has failed or quit since.

        With a seed, it has new chances from there on.
        """
        seed = None if seed is None else check.whole("the seed", seed)
        notes = self._native.restore(as_snapshot(snapshot))
        if seed is not None:
            self._native.reseed(seed)
        check.warn(notes)

    @property
    def hash(self) -> int:
        """Of everything that steps depend on. It is the same on every CPU."""
        return self._native.hash()

    @property
    def now(self) -> float:
        """The time on the timeline, in seconds."""
        return self._native.now()

    @property
    def scene(self) -> str:
        """The key of the current scene."""
        return self._native.scene()

    @property
    def has_quit(self) -> bool:
        """If so, running it does nothing more."""
        return self._native.has_quit()

    def screen(self, *, color: bool = False) -> str:
        """What the scene draws, as lines of text; with `color`, for a terminal."""
        return self._native.text(bool(color))

    def picture(self) -> Picture:
        """What the scene draws, as rows of RGB pixels: 4 across and 8 down for each cell."""
        return draw(self._native.cells())

    def close(self) -> None:
        """Finishes the recording, and frees the simulation."""
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_native": self.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _native=_native.Simulation(None, check.settings()))
        self.restore(state["_native"])
