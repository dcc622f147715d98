"""What a running command tells its user on standard error: progress, notes, warnings and errors."""

import os
import sys
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from joinwright.cli.interrupt import farewells
from joinwright.cli.terminal import printable
from joinwright.errors import JoinwrightError, JoinwrightWarning
from joinwright.progress import Listener, listening

BAD_INPUT = 2


class _Display:
    """One bar for the stage in hand, which shows only on a terminal and leaves no trace."""

    def __init__(self) -> None:
        self.console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self.bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=self.console,
            transient=True,
            redirect_stdout=False,
        )
        self.task = self.bar.add_task("")

    def step(self, stage: str, done: int, total: int) -> None:
        if not (self.console.is_interactive and sys.stderr.isatty()):
            return
        if stage != self.bar.tasks[0].fields.get("stage"):
            self.bar.remove_task(self.task)
            self.task = self.bar.add_task(printable(stage), total=total or None, stage=stage)
        self.bar.update(self.task, completed=done, total=total or None)
        self.bar.start()

    def say(self, message: str) -> None:
        self.console.print(printable(message), soft_wrap=True)

    def note(self, message: str) -> None:
        for line in message.split("\n"):
            self.say(line)

    def stop(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()


_display: ContextVar[_Display] = ContextVar("display")


def end_progress() -> None:
    """Call it before writing to standard output, which may be the bar's terminal."""
    _display.get().stop()


def silence_output() -> None:
    """After a closed pipe, which Python would meet again, and complain of, when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def reported(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        display = _Display()
        _display.set(display)
        farewells.append(display.stop)
        try:
            with listening(Listener(display.step, display.note)), warnings.catch_warnings():
                warnings.simplefilter("always", JoinwrightWarning)
                warnings.showwarning = lambda message, *_, **__: display.say(f"Warning: {message}")
                command(**options)
        except JoinwrightError as error:
            display.say(f"Error: {error}")
            raise typer.Exit(BAD_INPUT) from None
        except BrokenPipeError:
            silence_output()
        finally:
            display.stop()
            farewells.remove(display.stop)

    return run
