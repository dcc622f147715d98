"""Errors that a user can cause. Each message names the cause and the cure."""

import sys
import warnings


class JoinwrightError(Exception):
    """The base of every error that a user can cause."""


class InvalidInput(JoinwrightError, ValueError):
    """An argument, a column or a file cannot be used as given."""


class NoRuleFound(JoinwrightError):
    """The examples contradict each other, or no rule explains them."""


class UnsupportedRule(JoinwrightError):
    """An engine cannot compute exactly what `Rule.apply` does."""


class MissingExtra(JoinwrightError, ImportError):
    """A feature needs an optional dependency that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        # This interpreter's pip finds joinwright installed, wherever it came from, and fetches
        # only the extra's packages. Any other pip would look for joinwright in an index.
        return (
            f"{feature} needs the '{extra}' extra. To add it to this installation, run: "
            f'{sys.executable} -m pip install "joinwright[{extra}]"'
        )


class JoinwrightWarning(UserWarning):
    """The work went on, but something in the input deserves a look."""


def warn(message: str) -> None:
    """Warn at the line of the user's program that called joinwright."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("joinwright."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, JoinwrightWarning, stacklevel=level)
