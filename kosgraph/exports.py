"""Write files for users: whole or not at all, and with text that a spreadsheet keeps as text."""

import csv
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kosgraph.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft with the same ending, which takes the file's place once it is complete."""
    path = Path(path)
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not a regular file. Name one.")
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}-{path.name}")
    try:
        yield draft
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def write_csv(
    path: str | os.PathLike[str], header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """UTF-8 with a byte order mark, without which Excel garbles everything but ASCII."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, header))
        writer.writerows(map(inert, row) for row in rows)


def inert(cell: Any) -> Any:
    """A cell that no spreadsheet runs as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def trec_lines(query: str, ranking: Iterable[tuple[str, float]]) -> Iterator[str]:
    """One query's part of a TREC run, from (id, score) pairs with the best first."""
    for rank, (id_, score) in enumerate(ranking, 1):
        for name in (query, id_):
            if len(name.split()) != 1 or not name.isprintable():
                raise InputError(f"A TREC run cannot hold the id {name!r}. Use --json instead.")
        yield f"{query} Q0 {id_} {rank} {score:.9g} kosgraph"
