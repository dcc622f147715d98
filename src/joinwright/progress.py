"""How long work tells an interface where it stands, without knowing the interface."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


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


def listener() -> Listener:
    return _listener.get()


def step(stage: str, done: int, total: int) -> None:
    listener().step(stage, done, total)


def note(message: str) -> None:
    listener().note(message)


def heard() -> bool:
    """Whether any interface listens."""
    return listener() is not _SILENT
