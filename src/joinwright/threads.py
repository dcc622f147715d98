"""Sharing work among threads, of which a caller may limit the number."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import wraps
from numbers import Integral
from typing import ParamSpec, TypeVar

import polars as pl

from joinwright.errors import InvalidInput

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")

_limit: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    """As many as the caller asked for, or else as Polars uses."""
    return _limit.get() or min(pl.thread_pool_size(), os.cpu_count() or 1)


def threaded(verb: Callable[P, T]) -> Callable[P, T]:
    """Make a function's `threads` keyword hold for all that it calls."""

    @wraps(verb)
    def call(*args: P.args, **given: P.kwargs) -> T:
        threads = given.get("threads")
        if threads is None:
            return verb(*args, **given)
        if not isinstance(threads, Integral) or isinstance(threads, bool) or threads < 1:
            raise InvalidInput(f"threads must be a whole number from 1 up, not {threads!r}.")
        context = copy_context()
        context.run(_limit.set, int(threads))
        return context.run(verb, *args, **given)

    return call


def in_parallel(work: Callable[[S], T], items: Iterable[S]) -> Iterator[T]:
    """`map` on several threads. Within `work`, no more threads are started."""
    items = list(items)
    threads = min(len(items), thread_count())
    if threads <= 1:
        yield from map(work, items)
        return
    alone = copy_context()
    alone.run(_limit.set, 1)
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(lambda item: alone.copy().run(work, item), items)
    finally:
        pool.shutdown(cancel_futures=True)


def in_chunks(work: Callable[[slice], T], count: int, size: int) -> Iterator[T]:
    """Run `work` over `range(count)` in slices, and give the results in order."""
    return in_parallel(work, (slice(at, min(at + size, count)) for at in range(0, count, size)))
