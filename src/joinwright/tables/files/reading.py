"""The one reader: any supported file as Polars frames."""

import io
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from joinwright.errors import InvalidInput
from joinwright.progress import note
from joinwright.tables.files import limits
from joinwright.tables.files.delimited import read_delimited
from joinwright.tables.files.json_lines import read_json_lines
from joinwright.tables.files.options import (
    FORMATS,
    STANDARD_STREAM,
    Format,
    ReadOptions,
    Unreadable,
    display_name,
)
from joinwright.tables.parts import Parts

_USUAL_LINE = 2**12
# A slice of Parquet costs the row groups that it touches, which can be large.
_PARTS_IN_A_SLICE = 12
_SIGNATURES = {
    b"PK\x03\x04": "an Excel workbook or a ZIP archive. Name it .xlsx, or unpack it",
    b"PAR1\x15": "Parquet. Name it .parquet",
    b"\xd0\xcf\x11\xe0": "an old or locked Excel workbook. Save it as .xlsx with no password",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Unpack it first",
    b"%PDF-": "a PDF. Export the table as CSV",
}


def read_table(path: Path, options: ReadOptions | None = None) -> pl.DataFrame:
    """The table in a file, or on standard input for "-". Anything skipped is told by `note`."""
    return open_table(path, options, room=math.inf).whole()


def open_table(path: Path, options: ReadOptions | None = None, room: float | None = None) -> Parts:
    """The same table in parts. Any fault in the file is raised here.

    CSV or Parquet that takes more than `room` bytes of memory is read anew for each pass over it.
    """
    with _naming(path):
        room = limits.KEPT_BYTES if room is None else room
        table, notes = _open(_Source(path), options or ReadOptions(), room)
    for finding in notes:
        note(f"{display_name(path)}: {finding}")

    def read() -> Iterator[pl.DataFrame]:
        with _naming(path):
            yield from table

    return replace(table, read=read)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = f"{error.strerror}. Check the path."
        raise Unreadable(f"Cannot read {display_name(path)}: {reason}") from None
    except InvalidInput as error:
        raise Unreadable(f"Cannot read {display_name(path)}: {error}") from None


class _Source:
    """Bytes that can be read again. A pipe gives its own only once, so those are kept."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.kept: bytes | None = None
        if path == STANDARD_STREAM:
            self.kept = sys.stdin.buffer.read()
        elif not path.is_file():
            self.kept = path.read_bytes()
        else:
            self.version = _version(path.stat())

    def open(self) -> IO[bytes]:
        return self.path.open("rb") if self.kept is None else io.BytesIO(self.kept)

    def refuse_if_changed(self, file: IO[bytes]) -> None:
        if self.kept is None and _version(os.fstat(file.fileno())) != self.version:
            raise InvalidInput("it changed while it was being read. Run the command on a copy.")

    def chunks(self, size: int) -> Iterator[bytes]:
        """Most end with a line, so that nothing need be copied from one to the next."""
        with self.open() as file:
            while True:
                start = file.tell()
                file.seek(start + size)
                past = len(file.readline(_USUAL_LINE))
                file.seek(start)
                chunk = file.read(size + past)
                self.refuse_if_changed(file)
                if not chunk:
                    return
                yield chunk


def _version(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def _open(source: _Source, options: ReadOptions, room: float) -> tuple[Parts, list[str]]:
    file_format = FORMATS.get(source.path.suffix.lower())
    if file_format == Format.PARQUET:
        return Parts.surveyed(partial(_parquet_parts, source), room), []
    with source.open() as file:
        if file_format == Format.WORKBOOK:
            from joinwright.tables.files.workbook import read_workbook

            return read_workbook(file.read(), options)
        start = file.read(max(map(len, _SIGNATURES)))
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise InvalidInput(f"it is {kind}.")
    if file_format == Format.JSON_LINES:
        return Parts.of(read_json_lines(source.chunks, options)), []
    return read_delimited(
        source.chunks, options, room, source.path if source.kept is None else None
    )


def _parquet_parts(source: _Source) -> Iterator[pl.DataFrame]:
    with source.open() as file:
        try:
            table = pl.scan_parquet(file)
            head = table.head(1000).collect()
            row_bytes = int(head.estimated_size()) // max(head.height, 1) + 16 * head.width + 1
            rows = limits.PART_BYTES // row_bytes + 1
            # Polars' own batches read ahead by a row group or two for each core.
            step = _PARTS_IN_A_SLICE * rows
            for start in range(0, max(table.select(pl.len()).collect().item(), 1), step):
                some = table.slice(start, step).collect()
                source.refuse_if_changed(file)
                yield from Parts.of(some).sliced(rows)
        except pl.exceptions.DuplicateError:
            raise InvalidInput("two of its columns have the same name. Rename one.") from None
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            raise InvalidInput(
                "it is cut off, damaged or not Parquet. "
                "Export it again, or give it the extension of its real format."
            ) from None
