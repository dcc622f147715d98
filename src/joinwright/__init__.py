"""Join, rewrite and check columns that hold the same things written differently."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from joinwright.errors import (
    InvalidInput,
    JoinwrightError,
    JoinwrightWarning,
    MissingExtra,
    NoRuleFound,
    UnsupportedRule,
)

if TYPE_CHECKING:
    from joinwright.llm import LLM, LLMError
    from joinwright.recipe import Recipe
    from joinwright.rules import Rule
    from joinwright.verbs.candidates import candidates
    from joinwright.verbs.check import check
    from joinwright.verbs.fill import fill
    from joinwright.verbs.group import group
    from joinwright.verbs.index import Index
    from joinwright.verbs.join import join
    from joinwright.verbs.learn import learn
    from joinwright.verbs.match import match
    from joinwright.verbs.transform import transform

# Unless these are set before they load, ONNX Runtime reports its use to Microsoft, and the
# Hugging Face Hub's client describes the machine and each download to the Hub.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__all__ = [
    "LLM",
    "Index",
    "InvalidInput",
    "JoinwrightError",
    "JoinwrightWarning",
    "LLMError",
    "MissingExtra",
    "NoRuleFound",
    "Recipe",
    "Rule",
    "UnsupportedRule",
    "candidates",
    "check",
    "fill",
    "group",
    "join",
    "learn",
    "match",
    "transform",
]

# Everything else in __all__ is a verb. Each loads on first use, which keeps start-up quick.
_HOMES = {
    "Index": "verbs.index",
    "LLM": "llm",
    "LLMError": "llm",
    "Recipe": "recipe",
    "Rule": "rules",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'joinwright' has no attribute {name!r}")
    home = import_module(f"joinwright.{_HOMES.get(name, f'verbs.{name}')}")
    globals()[name] = getattr(home, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
