"""The one writer: a Polars frame as any supported file."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from pathlib import Path
from typing import IO

import polars as pl
from polars.io.plugins import register_io_source

from joinwright.errors import InvalidInput
from joinwright.tables.files.atomic import check_replaceable, replacing
from joinwright.tables.files.formulas import defuse_cells, defuse_names
from joinwright.tables.files.options import FORMATS, STANDARD_STREAM, Format, Unreadable
from joinwright.tables.objects import cell_text
from joinwright.tables.parts import Parts, text_maker

_NOT_IN_EXCEL = (pl.List, pl.Array, pl.Struct, pl.Binary, pl.Duration, pl.Categorical, pl.Enum)
_NOT_IN_CSV = (*_NOT_IN_EXCEL, pl.Float32, pl.Float64, pl.Datetime, pl.Time)
_AS_TEXT: dict[Format, tuple[type[pl.DataType], ...]] = {
    Format.CSV: _NOT_IN_CSV,
    Format.TSV: _NOT_IN_CSV,
    Format.WORKBOOK: _NOT_IN_EXCEL,
    Format.JSON_LINES: (pl.Binary, pl.Duration),
    Format.PARQUET: (),
}


def check_destination(path: Path, inputs: Iterable[Path], overwrite: bool = False) -> None:
    """Refuses, before any work is done, a path that `write_table` could not or should not write."""
    if path == STANDARD_STREAM:
        return
    with _naming(path):
        check_replaceable(path)
        _format_of(path)
        files = (source for source in inputs if source.is_file() and path.is_file())
        if not overwrite and any(map(path.samefile, files)):
            raise InvalidInput("it is also an input. Choose another name, or give --overwrite.")


def write_table(
    table: pl.DataFrame | Parts,
    path: Path,
    *,
    verbatim: bool = False,
    tinted: pl.Series | None = None,
) -> int:
    """Writes a file, or CSV on standard output for "-". A workbook tints the rows in `tinted`.

    Returns how many CSV cells got an apostrophe so that a spreadsheet will not run them.
    """
    parts = table if isinstance(table, Parts) else Parts.of(table)
    with _naming(path):
        file_format = Format.CSV if path == STANDARD_STREAM else _format_of(path)
        parts = _with_text_for(parts, _AS_TEXT[file_format])
        with (
            nullcontext(sys.stdout.buffer) if path == STANDARD_STREAM else replacing(path) as stream
        ):
            if file_format == Format.PARQUET:
                _write_parquet(parts, stream)
            elif file_format == Format.JSON_LINES:
                for part in parts:
                    part.write_ndjson(stream)
            elif file_format == Format.WORKBOOK:
                from joinwright.tables.files.workbook_writer import write_workbook

                write_workbook(parts.whole(), stream, tinted)
            else:
                separator = "\t" if file_format == Format.TSV else ","
                return _write_delimited(parts, stream, separator, verbatim)
    return 0


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    name = "standard output" if path == STANDARD_STREAM else path
    try:
        yield
    except Unreadable:
        raise
    except InvalidInput as error:
        raise InvalidInput(f"Cannot write {name}: {error}") from None
    except (OSError, pl.exceptions.ComputeError) as error:
        reason = getattr(error, "strerror", None) or str(error).splitlines()[0]
        # Polars reports a closed pipe as a plain OSError.
        if isinstance(error, BrokenPipeError) or "Broken pipe" in reason:
            raise BrokenPipeError from None
        raise InvalidInput(
            f"Cannot write {name}: {reason}. Choose a file in a writable folder with free space."
        ) from None


def _format_of(path: Path) -> Format:
    if file_format := FORMATS.get(path.suffix.lower()):
        return file_format
    known = ", ".join(filter(None, FORMATS))
    raise InvalidInput(f"{path.suffix} is not a known format. End the name with one of {known}.")


def _write_delimited(table: Parts, stream: IO[bytes], separator: str, verbatim: bool) -> int:
    defused = 0
    for at, part in enumerate(table):
        if not verbatim:
            if not at:
                names, defused = defuse_names(part.columns)
            part, count = defuse_cells(part, names)
            defused += count
        # With one column an empty cell would be an empty line, which most readers skip.
        empty = '""' if part.width == 1 else ""
        part.write_csv(stream, include_header=not at, separator=separator, null_value=empty)
    stream.flush()
    return defused


def _write_parquet(table: Parts, stream: IO[bytes]) -> None:
    """Polars asks for the parts on a thread of its own, and would reword their errors."""
    parts, context, failures = iter(table), copy_context(), []
    first = next(parts)

    def source(*_: object) -> Iterator[pl.DataFrame]:
        yield first
        try:
            while (part := context.run(next, parts, None)) is not None:
                yield part
        except BaseException as failure:
            failures.append(failure)

    register_io_source(source, schema=first.schema).sink_parquet(stream)
    if failures:
        raise failures[0]


def _with_text_for(table: Parts, dtypes: tuple[type[pl.DataType], ...]) -> Parts:
    def with_json(part: pl.DataFrame) -> pl.DataFrame:
        nested = (c for c in part if c.dtype.is_nested() and c.dtype in dtypes)
        return part.with_columns(map(_json, nested))

    return table.map(with_json).map(text_maker(table, lambda dtype: dtype in dtypes))


def _json(column: pl.Series) -> pl.Series:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=cell_text).encode
    cells = [None if cell is None else encode(cell) for cell in column.to_list()]
    return pl.Series(column.name, cells, dtype=pl.String)
