"""Sharing work among threads, of which a caller may limit the number."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import wraps
from numbers import Integral
from operator import call
from threading import Event
from typing import Any, ParamSpec, TypeVar

import polars as pl

from joinwright.errors import InvalidInput

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")

_limit: ContextVar[int | None] = ContextVar("threads", default=None)
_stops: ContextVar[tuple[Event, ...]] = ContextVar("stops", default=())


def thread_count() -> int:
    """As many as the caller asked for, or else as Polars uses."""
    return _limit.get() or min(pl.thread_pool_size(), os.cpu_count() or 1)


def threaded(verb: Callable[P, T]) -> Callable[P, T]:
    """Make a function's `threads` keyword hold for all that it calls."""

    @wraps(verb)
    def limited(*args: P.args, **given: P.kwargs) -> T:
        threads = given.get("threads")
        if threads is None:
            return verb(*args, **given)
        if not isinstance(threads, Integral) or isinstance(threads, bool) or threads < 1:
            raise InvalidInput(f"threads must be a whole number from 1 up, not {threads!r}.")
        context = copy_context()
        context.run(_limit.set, int(threads))
        return context.run(verb, *args, **given)

    return limited


def in_parallel(work: Callable[[S], T], items: Iterable[S]) -> Iterator[T]:
    """`map` on several threads. Where `work` calls this too, it gets only the threads to spare.

    After an error or Ctrl-C, those inner calls stop at their next item.
    """
    items = list(items)
    threads = min(len(items), thread_count())
    if threads <= 1:
        yield from (_unless_stopped(work, item) for item in items)
        return
    inner, stop = copy_context(), Event()
    inner.run(_limit.set, thread_count() // threads)
    inner.run(_stops.set, (*_stops.get(), stop))
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(lambda item: inner.copy().run(_unless_stopped, work, item), items)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _unless_stopped(work: Callable[[S], T], item: S) -> T:
    if any(stop.is_set() for stop in _stops.get()):
        raise CancelledError
    return work(item)


def side_by_side(first: Callable[[], S], second: Callable[[], T], worth_it: bool) -> tuple[S, T]:
    both: Any = tuple((in_parallel if worth_it else map)(call, (first, second)))
    return both


def in_turn(work: Callable[[slice], object], count: int, size: int) -> None:
    """Run `work` over `range(count)` slice after slice, between which Ctrl-C can stop it."""
    for part in _slices(count, size):
        _unless_stopped(work, part)


def in_chunks(work: Callable[[slice], T], count: int, size: int) -> Iterator[T]:
    """Run `work` over `range(count)` in slices, and give the results in order."""
    return in_parallel(work, _slices(count, size))


def _slices(count: int, size: int) -> Iterator[slice]:
    return (slice(at, min(at + size, count)) for at in range(0, count, size))
