"""Ctrl-C ends a command at once, with status 130 and no half-written file.

Python acts on a signal only between the main thread's bytecodes, which a long native call puts off,
and libraries catch or reword a `KeyboardInterrupt`. So a thread waits for the signal itself.
"""

import os
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from joinwright.tables.files.atomic import discard_unfinished

INTERRUPTED = 130

#: What is done first, such as giving the terminal its cursor back.
farewells: list[Callable[[], None]] = []


def end_on_interrupt() -> None:
    """Only for a process that is the command line. A shell's background job stays deaf to it."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return
    reader, writer = socket.socketpair()
    writer.setblocking(False)

    def wait() -> None:
        with reader, writer:
            while reader.recv(1)[0] != signal.SIGINT:
                pass
            _end()

    signal.signal(signal.SIGINT, _end)
    signal.set_wakeup_fd(writer.fileno())
    threading.Thread(target=wait, daemon=True).start()


def raise_on_interrupt() -> None:
    """Back to `KeyboardInterrupt`, for a server that is meant to be ended by it."""
    if signal.getsignal(signal.SIGINT) is _end:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _end(*_: object) -> None:
    for farewell in farewells:
        with suppress(Exception):
            farewell()
    discard_unfinished()
    os._exit(INTERRUPTED)
