"""`python -m NAME ARGS` is the game's own program."""

import os
import signal
import sys

from . import _native

if __name__ == "__main__":
    # The program handles Ctrl-C as it does without Python.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_main([os.fsencode(word) for word in [str(__package__), *sys.argv[1:]]]))
