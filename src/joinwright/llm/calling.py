"""Several calls at once, which Ctrl-C need not wait for."""

from collections.abc import Callable, Sequence
from queue import SimpleQueue
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")


def concurrently(
    call: Callable[[T], None], items: Sequence[T], at_once: int, report: Callable[[int], None]
) -> None:
    """Make each call, and `report` how many are done.

    After an error no more are begun, but those under way are paid for, and may finish. The threads
    are daemons, where an executor's would hold up Python's exit until a silent server timed out.
    """
    waiting, stop = iter(items), Event()
    outcomes: SimpleQueue[BaseException | None] = SimpleQueue()

    def work() -> None:
        try:
            for item in waiting:
                if stop.is_set():
                    return
                call(item)
                outcomes.put(None)
        except BaseException as error:
            stop.set()
            outcomes.put(error)

    threads = [Thread(target=work, daemon=True) for _ in range(min(at_once, len(items)))]
    try:
        for thread in threads:
            thread.start()
        for done in range(len(items)):
            if error := outcomes.get():
                for thread in threads:
                    thread.join()
                raise error
            report(done + 1)
    finally:
        stop.set()
