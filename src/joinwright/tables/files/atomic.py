"""Replacing a file all at once or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

_unfinished: set[Path] = set()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the file's place only if the block ends well."""
    if _is_device_or_pipe(path):
        with path.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    with _draft_beside(target) as draft:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        draft.replace(target)


@contextmanager
def scratch_folder() -> Iterator[str]:
    with TemporaryDirectory() as folder, _tracked(Path(folder)):
        yield folder


def discard_unfinished() -> None:
    """For a process that is about to end at once, with no `finally` run."""
    for path in list(_unfinished):
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()


def check_replaceable(path: Path) -> None:
    """Raises the OSError that `replacing` would meet, and changes nothing."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    if not _is_device_or_pipe(path):
        with _draft_beside(Path(os.path.realpath(path))) as draft:
            draft.touch(exist_ok=False)


def _is_device_or_pipe(path: Path) -> bool:
    # /dev/stdout leads to a regular file when the shell redirects it, and must still be written to.
    return path.exists() and (not path.is_file() or path.parent in (Path("/dev"), Path("/dev/fd")))


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".joinwright-{secrets.token_hex(6)}.tmp")
    with _tracked(draft):
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _tracked(path: Path) -> Iterator[None]:
    _unfinished.add(path)
    try:
        yield
    finally:
        _unfinished.discard(path)
