"""Offline reference data: entities under their many names, and words that stand for others."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from joinwright.knowledge.words import nicknames, word_aliases

if TYPE_CHECKING:
    from joinwright.knowledge.catalogue import TABLES, Table
    from joinwright.knowledge.dictionaries import Mapping, mappings
    from joinwright.knowledge.linking import Links, Names, link
    from joinwright.knowledge.recognition import Recognition, recognise

__all__ = [
    "TABLES",
    "Links",
    "Mapping",
    "Names",
    "Recognition",
    "Table",
    "link",
    "mappings",
    "nicknames",
    "recognise",
    "word_aliases",
]

# These load on first use, so that the word lists can be had without Polars.
_HOMES = {
    "TABLES": "catalogue",
    "Table": "catalogue",
    "Mapping": "dictionaries",
    "mappings": "dictionaries",
    "Links": "linking",
    "Names": "linking",
    "link": "linking",
    "Recognition": "recognition",
    "recognise": "recognition",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
