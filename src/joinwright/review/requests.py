"""What the two pages may send. The server refuses whatever does not fit these types."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

#: What they get back.
Json = dict[str, Any]

_Number = Annotated[int, Meta(ge=0, le=2**40)]


class Place(Struct):
    """Where a tab is: at `value` if that is given, in or out of the list, or else at `position`."""

    list: Literal["review", "accepted", "unmatched", "gone", "decided"] = "review"
    position: _Number = 0
    value: _Number | None = None


class Choice(Struct):
    """`seen` is the card's revision. "none" also rejects `rows`, the candidates that were shown."""

    action: Literal["confirm", "reject", "none", "clear"]
    value: _Number
    seen: int
    rows: list[_Number] = []


class Choices(Struct):
    choices: list[Choice]
    place: Place


class Undo(Struct):
    step: _Number
    place: Place


class Threshold(Struct):
    threshold: Annotated[float, Meta(ge=0, le=1)]
    place: Place


class Query(Struct):
    value: _Number
    text: Annotated[str, Meta(max_length=1000)]


class Window(Struct):
    show: Literal["all", "unsure", "taught"] = "all"
    start: _Number = 0


class Lesson(Struct):
    """A blank `output` takes the example back. `seen` is what the page showed as typed there."""

    row: _Number
    output: str
    seen: str | None
    window: Window


class Language(Struct):
    name: Literal["python", "duckdb", "postgres", "spark"]
