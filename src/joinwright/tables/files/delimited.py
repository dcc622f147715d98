"""Reading CSV and TSV, a block at a time. Every cell is text, exactly as written."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from joinwright.errors import InvalidInput
from joinwright.tables.files import limits
from joinwright.tables.files.decoding import Chunks, read_decoded
from joinwright.tables.files.header import (
    describe_skipped,
    is_empty,
    table_under,
    without_empty_rows,
)
from joinwright.tables.files.layout import Layout, find_layout, records
from joinwright.tables.files.options import ReadOptions
from joinwright.tables.files.quoting import Block, standard_blocks
from joinwright.tables.parts import CELL_BYTES, Parts
from joinwright.threads import side_by_side

_HEAD_BYTES, _LONGEST_HEAD = 2**18, 2**24
_NARROW = 16
_CHECKED_AT_ONCE = 2**20
# Polars would drop a byte-order mark, and take "x^" for the start of a compressed file.
_MISTAKEN = re.compile(rb"\xef|x\W|\(|\x1f|\Z")
_MARKUP = re.compile(r'\s*(?:<(?:!doctype|html|\?xml|table)\b|(?:\[\s*)?\{\s*")', re.IGNORECASE)
_STANDARD_ROW = re.compile(rb'(?:[^"\n]++|"[^"]*+")*+(?:\n|\Z)')


def read_delimited(
    raw: Chunks, options: ReadOptions, room: float, path: Path | None = None
) -> tuple[Parts, list[str]]:
    """The table, kept in memory if it fits in `room`, and what to know of how it was read."""

    def read(chunks: Chunks, is_utf8: bool) -> tuple[Parts, list[str]]:
        reader = _Reader(chunks, _layout(chunks, options), options.flag)
        whole = reader.at_once(path, room) if path and is_utf8 else None
        body = Parts.surveyed(reader.parts, room) if whole is None else Parts.of(whole)
        at = reader.layout.header_at
        notes = describe_skipped(reader.layout.rows[:at], reader.rows - body.height)
        return table_under(reader.header, at, body), notes

    (table, notes), encoding = read_decoded(raw, options, read)
    if encoding == "cp1252" and not options.encoding:
        notes.insert(0, f"read as Windows-1252; if letters look wrong, give {options.flag}encoding")
    return table, notes


def _layout(chunks: Chunks, options: ReadOptions) -> Layout:
    with suppress(InvalidInput):
        return _layout_of(_head(chunks, _HEAD_BYTES), options)
    return _layout_of(_head(chunks, _LONGEST_HEAD), options)


def _head(chunks: Chunks, size: int) -> str:
    """The whole lines in the file's first bytes."""
    head = ""
    for text in codecs.iterdecode(chunks(size), "utf_8"):
        head += text
        if len(head) >= size:
            return head[: max(head.rfind("\n"), head.rfind("\r")) + 1]
    return head


def _layout_of(text: str, options: ReadOptions) -> Layout:
    if _MARKUP.match(text):
        raise InvalidInput(
            "it starts like HTML, XML or JSON, not like CSV. "
            "Export it as CSV, or if it holds one JSON object a line, name it .jsonl."
        )
    if text.startswith("```"):
        raise InvalidInput("line 1 is a Markdown code fence. Delete it, and the one at the end.")
    return find_layout(text, options)


@dataclass
class _Reader:
    """Once `parts` has been read, `header` is the header, and `rows` counts the rows below it."""

    chunks: Chunks
    layout: Layout
    flag: str
    header: list[str] = field(default_factory=list)
    rows: int = 0

    def parts(self) -> Iterator[pl.DataFrame]:
        layout = self.layout
        blocks = standard_blocks(self.chunks(limits.PART_BYTES), layout.separator, layout.spaced)
        # The layout's sample was split leniently, and may have lost a name's stray quotes.
        block: Block | None
        self.header, block = self._past_the_header(blocks)
        width, rows, size = len(self.header), 0, 0
        while block:
            size += len(block.data)
            if width > _NARROW:
                limits.check_shape(block.last_line, width, size)
            part, following = side_by_side(
                partial(self._parse, block.data, rows),
                partial(next, blocks, None),
                worth_it=len(block.data) > _HEAD_BYTES,
            )
            rows += part.height
            if rows > 1 and not block.data.endswith(b"\n"):
                self._refuse_cut_row(block)
            yield without_empty_rows(part)
            block = following
        self.rows = rows

    def at_once(self, path: Path, room: float) -> pl.DataFrame | None:
        """All the parts, if Polars can take the file just as it is, which is a quarter faster."""
        layout, size = self.layout, path.stat().st_size
        if layout.header_at or layout.spaced:
            return None
        blocks = standard_blocks(self.chunks(_CHECKED_AT_ONCE), layout.separator, spaced=False)
        self.header, first = self._past_the_header(blocks)
        width, lines = len(self.header), size * first.last_line / max(len(first.data), 1)
        if first.mended or width > _NARROW or size + CELL_BYTES * lines * width > room:
            return None

        def last_if_unmended() -> Block | None:
            last = first
            for last in blocks:
                if last.mended:
                    return None
            return last

        with suppress(pl.exceptions.PolarsError), path.open("rb", buffering=0) as file:
            if _MISTAKEN.match(file.read(5).removeprefix(codecs.BOM_UTF8)):
                return None
            file.seek(0)
            parse = partial(self._read_csv, file, skip=1, trim=False)
            body, last = side_by_side(parse, last_if_unmended, worth_it=size > _HEAD_BYTES)
            if last:
                self.rows = body.height
                if body.height > 1 and not last.data.endswith(b"\n"):
                    self._refuse_cut_row(last)
                return without_empty_rows(body)
        return None

    def _past_the_header(self, blocks: Iterator[Block]) -> tuple[list[str], Block]:
        above = self.layout.header_at
        for block in blocks:
            for row in _STANDARD_ROW.finditer(block.data):
                if row[0] and not above:
                    header = next(records(row[0].decode(), self.layout.separator))
                    return header, block._replace(data=block.data[row.end() :])
                above -= bool(row[0])
        raise InvalidInput("its header cannot be told from the quotes above it. Delete those rows.")

    def _parse(self, data: bytes, rows_above: int) -> pl.DataFrame:
        with suppress(pl.exceptions.PolarsError):
            return self._cells(data, trim=False)
        self._refuse_long_rows(data.decode(), rows_above)
        return self._cells(data, trim=True)

    def _cells(self, data: bytes, trim: bool) -> pl.DataFrame:
        guard = b"\n" if _MISTAKEN.match(data) else b""
        return self._read_csv(guard + data, len(guard), trim)

    def _read_csv(self, source: bytes | IO[bytes], skip: int, trim: bool) -> pl.DataFrame:
        return pl.read_csv(
            source,
            has_header=False,
            skip_rows=skip,
            separator=self.layout.separator,
            schema={str(at): pl.String for at in range(len(self.header))},
            missing_columns="insert",
            extra_columns="ignore" if trim else "raise",
            truncate_ragged_lines=trim,
        )

    def _refuse_long_rows(self, text: str, rows_above: int) -> None:
        width, separator, header_row = (
            len(self.header),
            self.layout.separator,
            self.layout.header_at + 1,
        )
        for number, row in enumerate(records(text, separator), header_row + rows_above + 1):
            if len(row) > width and not is_empty([row[width:]]):
                raise InvalidInput(
                    f"row {number} has {len(row)} cells, but the header in row {header_row} "
                    f"has {width}. Put quotes around cells that hold {separator!r}, "
                    f"or give {self.flag}separator or {self.flag}header-row."
                )

    def _refuse_cut_row(self, block: Block) -> None:
        """A last row that stops short with no line end, where the other rows are all whole."""
        width = len(self.header)
        last_line = block.data[block.data.rfind(b"\n") + 1 :].decode()
        if last_line.count('"') % 2 or any(len(row) < width for row in self.layout.body[:-1]):
            return
        last = next(records(last_line, self.layout.separator))
        if len(last) < width and not is_empty([last]):
            raise InvalidInput(
                f"line {block.last_line}, the last, stops after {len(last)} of {width} cells, so "
                "the file looks cut off. Export it again, or if it is whole, add a line break at "
                "its end."
            )
