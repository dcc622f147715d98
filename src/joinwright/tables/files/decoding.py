"""Bytes in any encoding to UTF-8, a chunk at a time."""

import codecs
import math
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar

from joinwright.errors import InvalidInput
from joinwright.tables.files.options import ReadOptions

T = TypeVar("T")
#: Reads a file from its start, in chunks of about this many bytes.
Chunks = Callable[[int], Iterator[bytes]]

# Any bytes are Windows-1252 of a sort, so it comes last.
_ENCODINGS = ["utf_16", "cp1252"]
_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CHUNK = 2**20


def read_decoded(
    raw: Chunks, options: ReadOptions, read: Callable[[Chunks, bool], T]
) -> tuple[T, str]:
    """What `read` makes of the file as UTF-8, and the file's encoding.

    Most files are UTF-8, so `read` first gets the bytes unchecked, and must raise
    `UnicodeDecodeError` if they are not. Its second argument says whether they are the file's own.
    """
    cure = f"Save it as UTF-8, or name its encoding with {options.flag}encoding."
    encoding = options.encoding
    if not encoding:
        try:
            return read(lambda size: _checked(raw(size), cure), True), "utf_8"
        except UnicodeDecodeError:
            encoding = _detect(raw, cure)
    try:
        "".encode(encoding)
    except LookupError:
        raise InvalidInput(f"there is no encoding called {encoding!r}. {cure}") from None

    def transcoded(size: int) -> Iterator[bytes]:
        texts = _decoded(raw(size), encoding, cure)
        return _checked((text.encode(errors="replace") for text in texts), cure)

    return read(transcoded, False), encoding


def _checked(chunks: Iterator[bytes], cure: str) -> Iterator[bytes]:
    first = next(filter(None, chunks), b"").removeprefix(codecs.BOM_UTF8)
    start = codecs.getincrementaldecoder("utf_8")().decode(first[:4000])[:1000]
    if start.count("\0") > len(start) / 4:
        raise InvalidInput(f"it is not text, or is UTF-16 with no byte-order mark. {cure}")
    yield first
    yield from chunks


def _decoded(chunks: Iterator[bytes], encoding: str, cure: str) -> Iterator[str]:
    first = next(chunks, b"")
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32") and not first.lstrip(b"\0").startswith(_MARKS):
        name += "-le"
    decoder, line = codecs.getincrementaldecoder(name)(), 1
    try:
        for chunk in chain([first], chunks):
            yield decoder.decode(chunk)
            line += chunk.count(b"\n")
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise InvalidInput(f"line {line} is not valid {encoding}. {cure}") from None


def _detect(raw: Chunks, cure: str) -> str:
    from charset_normalizer import from_bytes

    # The detector's own ranking suits prose. On a short table it rejects "€5,£3" as noise.
    fitting = from_bytes(
        next(raw(_CHUNK))[:2],
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    encoding = min((match.encoding for match in fitting), key=_ENCODINGS.index, default="cp1252")
    if encoding == "utf_16":
        return "utf-16"
    # One stray byte in a UTF-8 file must not garble every accent in it.
    if _is_mostly_utf8(raw(_CHUNK)):
        return "utf-8"
    try:
        for chunk in raw(_CHUNK):
            chunk.decode(encoding)
    except UnicodeDecodeError:
        raise InvalidInput(f"it is not text in UTF-8, UTF-16 or Windows-1252. {cure}") from None
    return encoding


def _is_mostly_utf8(chunks: Iterator[bytes]) -> bool:
    texts = codecs.iterdecode(chunks, "utf_8", errors="replace")
    accents = strays = 0
    for text in texts:
        strays += (found := text.count("\ufffd"))
        accents += len(text) - len(text.encode("ascii", "ignore")) - found
    return accents >= strays
