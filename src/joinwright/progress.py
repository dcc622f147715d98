"""How long work tells an interface where it stands, without knowing the interface."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Listener:
    """`step` gets a stage's name, the work done and its total; `note` gets a finding in words."""

    step: Callable[[str, int, int], None] = lambda stage, done, total: None
    note: Callable[[str], None] = lambda message: None


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)


@contextmanager
def listening(chosen: Listener) -> Iterator[None]:
    token = _listener.set(chosen)
    try:
        yield
    finally:
        _listener.reset(token)


def for_repeated_work(steps: bool) -> Listener:
    """The present listener, but that it is told each finding once, and perhaps no steps."""
    now = _listener.get()
    return Listener(now.step if steps else _SILENT.step, cache(now.note)) if heard() else now


def step(stage: str, done: int, total: int) -> None:
    _listener.get().step(stage, done, total)


def note(message: str) -> None:
    _listener.get().note(message)


def heard() -> bool:
    """Whether any interface listens."""
    return _listener.get() is not _SILENT
