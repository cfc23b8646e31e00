"""Read keys with their vectors: word2vec text and binary, GloVe, fastText, Wikipedia2Vec, NumPy.

The format is detected from the content, never from the file name. Keys are read as bytes, so that
Unicode spaces in a key do not split it.
"""

import io
import re
import statistics
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kosgraph.arrays import Floats, batches
from kosgraph.errors import InputError
from kosgraph.loaders.formats.files import FilePath, lines, open_bytes
from kosgraph.progress import task
from kosgraph.store.vectors import rows_a_block, unpacked

MAX_DIMENSIONS = 100_000
MAX_LINE_BYTES = 30 * MAX_DIMENSIONS
# Squares of larger values overflow in float32.
MAX_VALUE = 1e15

_LINES_TO_DETECT_DIMENSIONS = 20
_MAX_BINARY_KEY = 10_000
_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})\s*")
_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_CARRIAGE_RETURN_ALONE = re.compile(rb"[^\r\n]*\d ?\r[^\r\n]")
_NUMPY_STARTS = (b"\x93NUMPY", b"PK\x03\x04")
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_REFUSED = {
    (b"\xba\x16\x4f\x2f",): "is a native fastText model. Load the .vec file that comes with it",
    _PICKLE_STARTS: "is a Python pickle, which could run code. Export it in word2vec's format",
}


class Block(NamedTuple):
    keys: list[str]
    vectors: Floats


class _VectorRows(NamedTuple):
    """Keys as a file has them, each with its line or row number."""

    places: Sequence[int]
    keys: Sequence[bytes]
    vectors: Floats


@dataclass
class Skipped:
    """The line or row numbers of the skipped keys. The lists grow as the blocks are read."""

    unreadable: list[int] = field(default_factory=list)
    repeated: list[int] = field(default_factory=list)


def read_vectors(path: FilePath, skipped: Skipped, keys: FilePath | None = None) -> Iterator[Block]:
    """`keys` is a text file that has the key of each row of a NumPy matrix, one on each line."""
    with open_bytes(path) as stream:
        start = stream.peek()
        for signature, reason in _REFUSED.items():
            if start.startswith(signature):
                raise InputError(f"{path} {reason}.")
        if start.startswith(_NUMPY_STARTS):
            yield from given_vectors(*_numpy_arrays(path, stream.read(), keys), skipped, str(path))
        elif keys is not None:
            raise InputError(f"{path} has its own keys. --keys is for a NumPy matrix.")
        elif start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or _CARRIAGE_RETURN_ALONE.match(start):
            recoded = io.BytesIO("".join(lines(path)).encode())
            yield from _checked(_read(path, io.BufferedReader(recoded)), skipped, f"{path}, line")
        else:
            yield from _checked(_read(path, stream), skipped, f"{path}, line")


def given_vectors(
    keys: Sequence[str | bytes], vectors: ArrayLike, skipped: Skipped, source: str = "The input"
) -> Iterator[Block]:
    """The blocks of a matrix with a key for each row."""
    try:
        with np.errstate(over="ignore"):
            matrix = np.asarray(vectors, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"{source} must have rows of numbers, all of one length.") from None
    if matrix.ndim != 2 or len(matrix) != len(keys) or not 0 < matrix.shape[1] <= MAX_DIMENSIONS:
        raise InputError(
            f"{source} has {len(keys):,} keys and numbers in the shape {matrix.shape}. "
            f"Give one row of 1 to {MAX_DIMENSIONS:,} numbers for each key."
        )
    raw = [k if isinstance(k, bytes) else str(k).encode(errors="surrogatepass") for k in keys]
    size = rows_a_block(matrix.shape[1])
    parts = (
        _VectorRows(range(at + 1, at + size + 1), raw[at : at + size], matrix[at : at + size])
        for at in range(0, len(raw), size)
    )
    return _checked(parts, skipped, f"{source}, row")


def _checked(parts: Iterable[_VectorRows], skipped: Skipped, where: str) -> Iterator[Block]:
    seen: set[bytes] = set()
    for places, keys, vectors in parts:
        valid = (np.abs(vectors) < MAX_VALUE).all(axis=1)
        if not valid.all():
            raise InputError(
                f"{where} {places[int(valid.argmin())]}: a value is NaN, infinite or too large. "
                "Correct or remove that vector."
            )
        kept = {}
        for row, key in enumerate(keys):
            if key in seen:
                skipped.repeated.append(places[row])
            elif text := _decoded(key):
                seen.add(key)
                kept[text] = row
            else:
                skipped.unreadable.append(places[row])
        if kept:
            yield Block(list(kept), vectors[list(kept.values())])
    if not seen:
        raise InputError(f"{where} 1: there are no vectors with a key. Check the input.")


def _decoded(key: bytes) -> str:
    try:
        return key.decode()
    except UnicodeDecodeError:
        return ""


def _read(path: FilePath, stream: io.BufferedReader) -> Iterator[_VectorRows]:
    if stream.peek(3).startswith(BOM_UTF8):
        stream.read(len(BOM_UTF8))
    filled = _filled_lines(path, stream)
    first = list(islice(filled, 1))
    header = _HEADER.fullmatch(first[0][1]) if first else None
    if header is None:
        declared, parts = None, _text_rows(path, chain(first, filled), None)
    else:
        declared, dimensions = map(int, header.groups())
        if not 0 < dimensions <= MAX_DIMENSIONS:
            raise InputError(f"{path}, line 1: {dimensions:,} is not a valid vector length.")
        if _is_binary(stream.peek(), dimensions):
            parts = _binary_rows(path, stream, dimensions)
        else:
            parts = _text_rows(path, filled, dimensions)
    count = 0
    with task("Loading vectors", declared) as advance:
        for part in parts:
            yield part
            count += len(part.keys)
            advance(len(part.keys))
    if declared not in (None, count):
        raise InputError(
            f"{path} has {count:,} vectors, but its first line declares {declared:,}. "
            "Download it again or, if it was changed on purpose, correct that line."
        )


def _filled_lines(path: FilePath, stream: io.BufferedReader) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(
                f"{path}, line {number}: longer than {MAX_LINE_BYTES:,} bytes. Fix it."
            )
        if content := line.rstrip():
            yield number, content


def _is_binary(sample: bytes, dimensions: int) -> bool:
    if _width(sample.lstrip().partition(b"\n")[0]) >= dimensions:
        return False
    return bool(_CONTROL_BYTE.search(sample)) or not sample.partition(b" ")[2][:8].isascii()


def _binary_rows(
    path: FilePath, stream: io.BufferedReader, dimensions: int
) -> Iterator[_VectorRows]:
    width, line, pending = 4 * dimensions, 2, b""
    while chunk := stream.read(width * rows_a_block(dimensions)):
        content, at = pending + chunk, 0
        keys, values = [], []
        while 0 <= (space := content.find(b" ", at)) < len(content) - width:
            keys.append(content[at:space].lstrip(b"\n"))
            at = space + 1 + width
            values.append(content[space + 1 : at])
        vectors = unpacked(b"".join(values), dimensions)
        yield _VectorRows(range(line, line + len(keys)), keys, vectors)
        line, pending = line + len(keys), content[at:]
        if len(pending) > width + _MAX_BINARY_KEY:
            break
    if pending.strip():
        raise InputError(f"{path} is damaged or cut off at vector {line - 1:,}. Download it again.")


def _text_rows(
    path: FilePath, filled: Iterator[tuple[int, bytes]], dimensions: int | None
) -> Iterator[_VectorRows]:
    top = list(islice(filled, _LINES_TO_DETECT_DIMENSIONS))
    if not top:
        return
    dimensions = dimensions or statistics.mode(_width(line) for _, line in top)
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise InputError(
            f"{path} is not a file of vectors. Each line needs a key and then its numbers, "
            "with spaces between them and a point for decimals."
        )
    for some in batches(chain(top, filled), rows_a_block(dimensions)):
        keys, values = zip(*(_key_and_values(line, dimensions) for _, line in some), strict=True)
        vectors = _numbers(values, dimensions)
        if vectors is None:
            at = next(at for at, row in enumerate(values) if _numbers([row], dimensions) is None)
            raise InputError(
                f"{path}, line {some[at][0]}: expected a key and {dimensions:,} numbers. "
                "Correct or remove that line, or download the file again if it was cut off."
            )
        yield _VectorRows([number for number, _ in some], keys, vectors)


def _width(line: bytes) -> int:
    """The count of numbers at the end of a line. The first word is always part of the key."""
    cells = line.partition(b"\t")[2].split() if b"\t" in line else line.split()[1:]
    return len(list(takewhile(_NUMBER.fullmatch, reversed(cells))))


def _key_and_values(line: bytes, dimensions: int) -> tuple[bytes, bytes]:
    if b"\t" in line or line.count(b" ") <= dimensions:
        key, _, values = line.partition(b"\t" if b"\t" in line else b" ")
        return key, values
    key, *cells = line.rsplit(None, dimensions)
    # A key may end in an integer, as in `Apollo 11`. A decimal there is an extra value.
    *before, last = key.split()
    if before and b"." in last and _NUMBER.fullmatch(last):
        cells.append(last)
    return key, b" ".join(cells)


def _numbers(rows: Sequence[bytes], dimensions: int) -> Floats | None:
    if not all(row.isascii() and row.strip(b" \t\n\r\v\f\x1c\x1d\x1e\x1f") for row in rows):
        return None
    try:
        matrix = np.loadtxt(rows, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    return matrix if matrix.shape == (len(rows), dimensions) else None


def _numpy_arrays(
    path: FilePath, content: bytes, keys: FilePath | None
) -> tuple[list[str | bytes], Floats]:
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        arrays = [loaded] if isinstance(loaded, np.ndarray) else list(loaded.values())
        matrices = [one for one in arrays if one.ndim == 2 and one.dtype.kind in "fiu"]
        names = [one.tolist() for one in arrays if one.ndim == 1 and one.dtype.kind in "US"]
    except Exception as error:  # NumPy, zipfile and zlib each have exceptions of their own
        pickled = "pickle" in str(error)
        reason = "contains Python objects, which could run code" if pickled else "is damaged"
        raise InputError(f"{path} {reason}. Save it again with plain arrays.") from error
    if keys is not None:
        written = [line.rstrip("\n") for line in lines(keys)]
        names = [[key for key in written if key]]
    if len(matrices) != 1 or len(names) != 1:
        raise InputError(
            f"{path} must contain one matrix and one array of keys. "
            "If it has only a matrix, add --keys FILE, with one key on each line."
        )
    return names[0], matrices[0]
