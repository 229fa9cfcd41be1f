"""The game's commands."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from ._arguments import AnyPath

_STOP_SECONDS = 2
_START = "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module(sys.argv.pop(1), None, '__main__')"


def _file_of(stream: TextIO | None) -> int:
    """A pipe for a stream that is not the process's own. A notebook's gives the file of its server's terminal."""
    if stream is None:
        return subprocess.DEVNULL
    try:
        stream.flush()
        return stream.fileno() if stream.fileno() in (1, 2) else subprocess.PIPE
    except (OSError, AttributeError):
        return subprocess.PIPE


def main(args: Sequence[AnyPath | float] | None = None) -> int:
    """Runs a command of the game's program, such as `["replay", "best.tactus"]`, and returns its exit status.

    The default is this process's own arguments. A command takes over signals and the terminal, so it runs in a
    process of its own. The status is negative if a signal ended that.
    """
    if isinstance(args, str | bytes):
        raise TypeError(f"give the command as a list of words, not as the text {args!r}")
    given: Sequence[AnyPath | float] = sys.argv[1:] if args is None else args
    words = [os.fspath(word) if isinstance(word, os.PathLike) else str(word) for word in given]
    package = Path(__file__).parent
    command = [sys.executable, "-P", "-c", _START, str(package.parent), package.name, *words]
    out, err = _file_of(sys.stdout), _file_of(sys.stderr)
    with subprocess.Popen(command, stdout=out, stderr=err, encoding="utf-8", errors="replace") as child:
        try:
            printed = child.communicate()
        except KeyboardInterrupt:
            try:
                # Ctrl-C has reached the child too, and a second signal would end it by force.
                child.communicate(timeout=_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                child.send_signal(signal.SIGINT)
                child.communicate()
            raise
    for stream, text in zip((sys.stdout, sys.stderr), printed, strict=True):
        if text:
            stream.write(text)
    return child.returncode
