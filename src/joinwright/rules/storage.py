"""Programs as plain JSON values. Reading checks every field, and runs nothing."""

import re
import typing
from functools import cache
from typing import Any

import msgspec
import polars as pl

from joinwright.rules.macros import dates, numbers
from joinwright.rules.macros import text as text_macros
from joinwright.rules.operators import arithmetic, cut, logic, loop, text
from joinwright.rules.patterns import compiled, spelled_out
from joinwright.rules.tree import Node

DEEPEST = 60
MOST_NODES = 20_000

NODES = {
    name: value
    for module in (logic, text, cut, loop, arithmetic, text_macros, numbers, dates)
    for name, value in vars(module).items()
    if isinstance(value, type) and issubclass(value, Node) and value.__module__ == module.__name__
}


def encode(value: Any) -> Any:
    if isinstance(value, Node):
        fields = msgspec.structs.asdict(value)
        return {"op": type(value).__name__, **{name: encode(v) for name, v in fields.items()}}
    return [encode(item) for item in value] if isinstance(value, tuple) else value


@cache
def _hints(node_type: type[Node]) -> dict[str, Any]:
    return typing.get_type_hints(node_type, include_extras=True)


class Decoder:
    """Raises ValueError for anything that is not a well-formed program over so many columns."""

    def __init__(self, columns: int) -> None:
        self._columns = columns
        self._nodes = 0

    def node(
        self, data: Any, kind: str | None = "text", depth: int = 0, looping: bool = False
    ) -> Node:
        self._nodes += 1
        if depth > DEEPEST or self._nodes > MOST_NODES:
            raise ValueError(f"it has more than {DEEPEST} levels or {MOST_NODES:,} steps")
        if (
            not isinstance(data, dict)
            or not isinstance(data.get("op"), str)
            or data["op"] not in NODES
        ):
            raise ValueError(f"{data!r:.60} is not a known step")
        node_type, fields = NODES[data["op"]], {}
        if (names := set(data) - {"op"}) != set(node_type.__struct_fields__):
            raise ValueError(
                f"{data['op']} takes {node_type.__struct_fields__}, not {sorted(names)}"
            )
        for name in node_type.__struct_fields__:
            hint = _hints(node_type)[name]
            fields[name] = self._field(data[name], hint, depth + 1, looping or name == "body")
            if fields[name] == () or (name == "pattern" and not fields[name]):
                raise ValueError(f"{data['op']} has no {name}")
        node = node_type(**fields)
        self._check(node, looping)
        if kind not in (None, node.kind):
            raise ValueError(f"{data['op']} gives no {kind}")
        return node

    def _field(self, data: Any, hint: Any, depth: int, looping: bool) -> Any:
        arguments = typing.get_args(hint)
        if hint is Node or (arguments[:1] == (Node,) and typing.get_origin(hint) is not tuple):
            return self.node(data, arguments[1] if arguments else None, depth, looping)
        if typing.get_origin(hint) is tuple and Node in (
            arguments[0],
            *typing.get_args(arguments[0]),
        ):
            return tuple(
                self._field(d, arguments[0], depth, looping) for d in msgspec.convert(data, list)
            )
        return msgspec.convert(data, hint)

    def _check(self, node: Node, looping: bool) -> None:
        if isinstance(node, logic.Column) and not 0 <= node.number <= (
            0 if looping else self._columns
        ):
            raise ValueError(f"there is no column {node.number}")
        if isinstance(node, logic.First) and len({option.kind for option in node.options}) > 1:
            raise ValueError("First mixes texts and numbers")
        if isinstance(node, text.Translate) and not len(set(node.old)) == len(node.old) == len(
            node.new
        ):
            raise ValueError("Translate needs one new character for each old one")
        if pattern := getattr(node, "pattern", None):
            used = re.findall(r"\\(\d)|\\\\", getattr(node, "template", ""))
            try:
                groups = compiled(pattern).groups
                pl.Series([""]).str.contains(spelled_out(pattern))
            except (re.error, OverflowError, pl.exceptions.ComputeError) as error:
                raise ValueError(f"the pattern {pattern!r:.60} is not valid: {error}") from None
            if max([getattr(node, "group", 0), *(int(n) for n in used if n)]) > groups:
                raise ValueError(f"the pattern {pattern!r:.60} has too few groups")
