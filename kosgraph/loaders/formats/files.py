"""Open users' files, compressed or not, with errors that name the file and the cause."""

import io
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from xopen import xopen

from kosgraph.errors import InputError, listed

FilePath: TypeAlias = str | os.PathLike[str]

MAX_LINE_LENGTH = 50_000_000
# A file may unpack to MAX_EXPANSION times its size, or to ALWAYS_UNPACKED bytes if that is more.
MAX_EXPANSION = 200
ALWAYS_UNPACKED = 100_000_000

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_OFFICE = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".pdf", ".parquet")
_BUFFER_BYTES = 1 << 18


def plain_name(path: FilePath) -> Path:
    """A file's path without the ending of its compression."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


@contextmanager
def open_bytes(path: FilePath) -> Iterator[io.BufferedReader]:
    """A file's unpacked content. Every failure to read it raises InputError."""
    path = Path(path)
    if not path.is_file():
        what = "is not a regular file" if path.exists() else "does not exist"
        raise InputError(f"{path} {what}. Check the path.")
    with ExitStack() as stack:
        with _named_errors(path):
            limit = max(MAX_EXPANSION * path.stat().st_size, ALWAYS_UNPACKED)
            unpacked = _unpack(path, stack)
        yield io.BufferedReader(_LimitedReader(unpacked, path, limit), _BUFFER_BYTES)


def read_bytes(path: FilePath) -> bytes:
    with open_bytes(path) as stream:
        return stream.read()


def lines(path: FilePath, encoding: str | None = None, newline: str | None = None) -> Iterator[str]:
    """A text file's lines, each ending in a plain newline except perhaps the last.

    Without `encoding` the file must be UTF-8, or UTF-16 with a byte order mark. `newline` is as
    for `open`.
    """
    if Path(path).suffix.lower() in _OFFICE:
        raise InputError(f"{path} is not a text file. Save it as CSV or as plain text, in UTF-8.")
    with open_bytes(path) as stream:
        number = 0
        try:
            # Undecodable bytes are let through, so that the error can name their line.
            text = io.TextIOWrapper(
                stream, encoding or json.detect_encoding(stream.peek(4)), "surrogateescape", newline
            )
            while line := text.readline(MAX_LINE_LENGTH + 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{path}, line {number + 1}: longer than {MAX_LINE_LENGTH:,} characters."
                    )
                if not line.isascii():
                    line.encode()
                    line = line.removeprefix("\ufeff")
                number += 1
                yield line
        except UnicodeError:
            raise InputError(
                f"{path}, line {number + 1}: not {encoding or 'UTF-8'} text. Save it as UTF-8, "
                "or give its encoding, such as --encoding cp1252."
            ) from None
        except LookupError:
            raise InputError(f"{encoding!r} is not an encoding. Try cp1252 or latin-1.") from None


def read_text(path: FilePath, encoding: str | None = None) -> str:
    return "".join(lines(path, encoding))


def _unpack(path: Path, stack: ExitStack) -> IO[bytes]:
    if path.suffix.lower() != ".zip":
        return stack.enter_context(xopen(path, "rb", threads=0))
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = [name for name in archive.namelist() if name[-1] != "/" and "__MACOSX" not in name]
    if len(members) != 1:
        raise InputError(
            f"{path} must contain one file, not {listed(members) or 'none'}. Unpack it."
        )
    return stack.enter_context(archive.open(members[0]))


@contextmanager
def _named_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise InputError(f"{path} cannot be read. Check its permissions.") from None
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decompressor has exceptions of its own
        raise InputError(f"{path} is damaged or cut off ({error}). Download it again.") from error


class _LimitedReader(io.RawIOBase):
    def __init__(self, source: IO[bytes], path: Path, limit: int) -> None:
        self._source, self._path, self._limit, self._read = source, path, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _named_errors(self._path):
            data = self._source.read(len(buffer))
        self._read += len(data)
        if self._read > self._limit:
            raise InputError(
                f"{self._path} unpacks to more than {MAX_EXPANSION} times its size. "
                "If you trust it, unpack it yourself."
            )
        buffer[: len(data)] = data
        return len(data)
