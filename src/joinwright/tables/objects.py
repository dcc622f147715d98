"""Lists of Python objects as typed columns, with no value changed on the way."""

import math
import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import polars as pl

_NONE = type(None)
_LARGEST_EXACT_FLOAT = 2**53


def text_series(items: list[Any]) -> pl.Series | None:
    """The items as they are, if each is a text or None. Trying is quicker than checking first."""
    # Polars chooses its reader by the first item, and some readers make text of anything.
    if not isinstance(next((item for item in items if item is not None), ""), str):
        return None
    try:
        return pl.Series(items, dtype=pl.String)
    except UnicodeEncodeError:
        raise
    except (TypeError, ValueError):
        return None


def series_from_objects(items: list[Any]) -> pl.Series:
    """A typed series where one type holds every item exactly, and else text."""
    if (texts := text_series(items)) is not None:
        return texts
    types = set(map(type, items)) - {_NONE}
    if not types <= {str, int, bool, date}:
        items = [item if type(item) is str else _plain(item) for item in items]
        types = set(map(type, items)) - {_NONE}
    if types <= {str}:
        return pl.Series(items, dtype=pl.String)
    if dtype := _common_type(types, items):
        return pl.Series(items, dtype=dtype)
    if types == {timedelta} or (types == {datetime} and _share_a_time_zone(items)):
        return pl.Series(items)
    return pl.Series([cell_text(item) for item in items], dtype=pl.String)


def cell_text(item: Any) -> str | None:
    if item is None or isinstance(item, str):
        return item
    if isinstance(item, bool):
        return str(item).lower()
    if isinstance(item, float) and item.is_integer() and abs(item) < 1e21:
        return str(int(item))
    if isinstance(item, datetime) and item.tzinfo is None and item.time() == time():
        return item.date().isoformat()
    if isinstance(item, bytes):
        return item.decode(errors="backslashreplace")
    return str(item)


def _plain(item: Any) -> Any:
    """The built-in value behind a NumPy, pandas or PyArrow scalar; None for a missing one."""
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if pandas and (item is pandas.NA or item is pandas.NaT):
        return None
    if numpy and isinstance(item, numpy.generic):
        if item.dtype.kind in "mM":  # At nanoseconds, .item() gives a bare integer.
            item = item.astype(f"{item.dtype.kind}8[us]")
        item = float(str(item)) if isinstance(item, numpy.float32) else item.item()
    elif hasattr(item, "to_pydatetime"):
        item = item.to_pydatetime(warn=False)
    elif hasattr(item, "as_py"):
        item = item.as_py()
    is_nan = (isinstance(item, float) and math.isnan(item)) or (
        isinstance(item, Decimal) and item.is_nan()
    )
    return None if is_nan else item


def _common_type(types: set[type], items: list[Any]) -> type[pl.DataType] | None:
    if types <= {int, float}:
        largest = max((abs(item) for item in items if type(item) is int), default=0)
        if float in types:
            return pl.Float64 if largest <= _LARGEST_EXACT_FLOAT else None
        return pl.Int64 if largest < 2**63 else None
    if types == {time} and all(item is None or item.tzinfo is None for item in items):
        return pl.Time
    return pl.Boolean if types == {bool} else pl.Date if types == {date} else None


def _share_a_time_zone(items: list[datetime | None]) -> bool:
    """Polars would shift mixed zones and fixed offsets to UTC, which changes the clock time."""
    zones = {item.tzinfo for item in items if item is not None}
    if len(zones) > 1:
        return False
    zone = zones.pop()
    return zone is None or hasattr(zone, "key") or zone.utcoffset(None) == timedelta()
