"""A small job would spend a quarter of its time on looking for garbage among its own imports."""

import atexit
import gc
import threading

_SHORT_JOB_SECONDS = 2


def collect_only_in_long_jobs() -> None:
    """Only for a process that is the command line. The search at exit is left out too."""
    gc.disable()
    timer = threading.Timer(_SHORT_JOB_SECONDS, gc.enable)
    timer.daemon = True
    timer.start()
    atexit.register(gc.freeze)
