"""Blocks of whole rows, with quotes and line ends as RFC 4180 has them, which Polars needs.

Given anything else Polars may fail, or drop the quotes from `"Big" Joe "Jr"` without a word.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from joinwright.errors import InvalidInput
from joinwright.tables.files.limits import MAX_ROW_BYTES

_QUOTE, _RETURN, _NEWLINE = b'"\r\n'
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_PIECE = 2**18  # Fits the processor's cache.


class Block(NamedTuple):
    data: bytes
    #: The line of the file on which it ends.
    last_line: int
    #: Whether the bytes differ from the file's.
    mended: bool


class _Lines(NamedTuple):
    """Of standard CSV: its line ends, and whether it stops inside a quoted cell."""

    ends: int
    is_open: bool


def standard_blocks(chunks: Iterable[bytes], separator: str, spaced: bool) -> Iterator[Block]:
    """The same cells as the UTF-8 `chunks` hold. Only the last block can lack a line end."""
    line, rest, unfinished = 1, b"", 0

    def standard(data: bytes, is_last: bool) -> tuple[Block, bytes]:
        """The whole rows at the start of `data`, and what is left of it."""
        left, given = b"", data
        lines = None if spaced else _lines_if_standard(data, separator)
        if lines is None or (lines.is_open and is_last):
            text, open_cell = _standardise(data.decode(), separator, spaced, line, is_last)
            data, left = text.encode(), open_cell.encode()
            lines = _Lines(data.count(b"\n"), bool(left))
        end = _last_row_start(data) if lines.is_open else len(data)
        last_line = line + lines.ends - data.count(b"\n", end)
        return Block(data[:end], last_line, data is not given), data[end:] + left

    for chunk in chunks:
        rest += chunk
        # A long row is looked at again only once it has doubled, which keeps the time linear.
        if len(rest) < min(2 * unfinished, MAX_ROW_BYTES):
            continue
        end = _last_line_start(rest)
        block, left = standard(rest[:end], is_last=False)
        line, rest = block.last_line, left + rest[end:]
        unfinished = len(rest)
        if unfinished > MAX_ROW_BYTES:
            raise InvalidInput(
                f"the row that starts on line {line} is longer than the limit of "
                f"{MAX_ROW_BYTES // 2**20} MiB. Look for a quote that does not close."
            )
        if block.data:
            yield block
    if (block := standard(rest, is_last=True)[0]).data:
        yield block


def _last_line_start(data: bytes) -> int:
    """A CR at the very end may yet be followed by its LF."""
    start = data.rfind(b"\n") + 1
    return start + data[start:].rstrip(b"\r").rfind(b"\r") + 1


def _last_row_start(data: bytes) -> int:
    """Just past the last line end that is outside quotes."""
    codes = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(codes == _NEWLINE)
    outside = ends[np.searchsorted(np.flatnonzero(codes == _QUOTE), ends) % 2 == 0]
    return int(outside[-1]) + 1 if len(outside) else 0


def _lines_if_standard(data: bytes, separator: str) -> _Lines | None:
    """None unless each quote opens a cell, closes one or is doubled, and each CR precedes an LF."""
    has_quotes, has_returns = b'"' in data, b"\r" in data
    codes = np.frombuffer(data, np.uint8)
    edges = b'"\r\n' + separator.encode()
    ends = inside = 0
    for offset in range(0, len(codes), _PIECE):
        piece = codes[offset : offset + _PIECE]
        is_end = codes[offset : offset + _PIECE + 1] == _NEWLINE
        ends += int(np.count_nonzero(is_end[:_PIECE]))
        if has_returns and ((piece[: len(is_end) - 1] == _RETURN) > is_end[1:]).any():
            return None
        if has_quotes:
            quotes = np.flatnonzero(piece == _QUOTE)
            before_opening = codes.take(quotes[inside::2] + (offset - 1), mode="clip")
            after_closing = codes.take(quotes[1 - inside :: 2] + (offset + 1), mode="clip")
            if (before_opening.tobytes() + after_closing.tobytes()).translate(None, edges):
                return None
            inside = (inside + len(quotes)) % 2
    return None if data.endswith(b"\r") else _Lines(ends, bool(inside))


def _standardise(
    text: str, separator: str, spaced: bool, first_line: int, is_last: bool
) -> tuple[str, str]:
    """The same cells, with stray quotes escaped and every row ended by LF.

    A quoted cell that goes on past the end of the text is given apart, as it is.
    """
    mark = re.escape(separator)
    plain = rf'[^"{mark}\r\n]'
    edge = rf"(?![^{mark}\r\n])"
    pieces = re.compile(
        rf"(?<![^{mark}\r\n]){' *+' if spaced else ''}(?:"
        rf'(?P<quoted>"(?:[^"]++|"")*+")(?:(?!{mark})[ \t])*+{edge}'
        rf'|(?P<open>{"(?!)" if is_last else ""}"(?:[^"]++|"")*+\Z)'
        rf'|(?P<stray>(?:{plain}++"|"{plain}*+")[^{mark}\r\n]*+)'
        r'|(?P<unclosed>")'
        rf"{'|(?<= )' if spaced else ''})"
        r"|(?P<line_end>\r{1,2}\n|\r)"
    )
    open_cell = ""

    def repair(piece: re.Match[str]) -> str:
        nonlocal open_cell
        if piece["unclosed"]:
            line = first_line + len(_LINE_END.findall(text, 0, piece.start()))
            raise InvalidInput(
                f"a quote that opens on line {line} does not close at the end of a cell. "
                'Close it, and write a quote inside a quoted cell as "". The file may be cut off.'
            )
        if stray := piece["stray"]:
            return '"' + stray.replace('"', '""') + '"'
        open_cell = piece["open"] or open_cell
        return "\n" if piece["line_end"] else piece["quoted"] or ""

    return pieces.sub(repair, text), open_cell
