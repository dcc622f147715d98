"""Reading JSON Lines. Polars' reader would round long numbers and recast mixed columns."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

import polars as pl

from joinwright.errors import InvalidInput
from joinwright.tables.files.decoding import Chunks, read_decoded
from joinwright.tables.files.limits import check_shape
from joinwright.tables.files.options import ReadOptions
from joinwright.tables.objects import series_from_objects

_MAX_DEPTH = 64
_CHUNK = 2**24


class _Digits(str):
    """A number that a 64-bit type would not give back as it was written."""


def read_json_lines(raw: Chunks, options: ReadOptions) -> pl.DataFrame:
    text, _ = read_decoded(raw, options, lambda chunks, _: b"".join(chunks(_CHUNK)).decode())
    # JSON strings can hold other line separators, such as U+2028, so splitlines would be wrong.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    rows = [_row(line, number) for number, line in enumerate(lines, 1) if line.strip()]
    names = dict.fromkeys(name for row in rows for name in row)
    if not names:
        raise InvalidInput('it is empty. Each line needs one object, such as {"name": "Ada"}.')
    check_shape(len(rows), len(names), len(text))
    try:
        return pl.DataFrame({name: _column([row.get(name) for row in rows]) for name in names})
    except UnicodeEncodeError as error:
        raise InvalidInput(
            f"the text {error.object[:60]!r} holds half of a \\u pair. Mend or remove it."
        ) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InvalidInput(f"has the key {repeated!r} twice. Rename one of them.")
    return members


def _float(digits: str) -> float | _Digits:
    return number if repr(number := float(digits)) == digits else _Digits(digits)


def _integer(digits: str) -> int | _Digits:
    fits = len(digits) <= 20 and digits != "-0" and abs(int(digits)) < 2**63
    return int(digits) if fits else _Digits(digits)


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_float, parse_int=_integer)


def _row(line: str, number: int) -> dict[str, Any]:
    cure = "Each line needs one whole {...} object; the file may be cut off, or be plain JSON."
    try:
        row = _DECODER.decode(line)
        if line.count("{") + line.count("[") > _MAX_DEPTH and _depth(row) > _MAX_DEPTH:
            raise RecursionError
    except InvalidInput as error:
        raise InvalidInput(f"line {number} {error}") from None
    except json.JSONDecodeError as error:
        raise InvalidInput(f"line {number} is not JSON at column {error.colno}. {cure}") from None
    except RecursionError:
        raise InvalidInput(
            f"line {number} nests deeper than the limit of {_MAX_DEPTH} levels. Flatten it."
        ) from None
    if not isinstance(row, dict):
        raise InvalidInput(f"line {number} is not a JSON object. {cure}")
    return row


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def _column(cells: list[Any]) -> pl.Series:
    types = set(map(type, cells)) - {type(None)}
    if types <= {str} or types <= {int, float} or types == {bool}:
        return series_from_objects(cells)
    if types in ({list}, {dict}) and (nested := _nested(cells)) is not None:
        return nested
    texts = [cell if cell is None or isinstance(cell, str) else _json(cell) for cell in cells]
    return pl.Series(texts, dtype=pl.String)


def _nested(cells: list[Any]) -> pl.Series | None:
    """Lists or objects of one shape. Polars would pad or drop the keys of uneven ones."""
    with suppress(TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        series = pl.Series(cells)
        if _json(series.to_list()) == _json(cells):
            return series
    return None


def _json(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ",".join(map(_json, value)) + "]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_json(key)}:{_json(item)}" for key, item in value.items()) + "}"
    return str(value) if isinstance(value, _Digits) else json.dumps(value, ensure_ascii=False)
