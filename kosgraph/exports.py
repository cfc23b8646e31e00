"""Write files for users, atomically and with text that a spreadsheet will not evaluate."""

import csv
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from kosgraph.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def replacing(path: str | os.PathLike[str], *, private: bool = False) -> Iterator[Path]:
    """Yield a draft with the same ending, which takes the file's place once it is complete.

    The result keeps the permissions of the file that it replaces, and until then only its owner
    can read the draft. A `private` result is for its owner alone in any case.
    """
    path = Path(path)
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not a regular file. Choose another path.")
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}-{path.name}")
    try:
        draft.touch(0o600 if private or target.exists() else 0o666, exist_ok=False)
        yield draft
        if target.exists() and not private:
            _copy_permissions(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(original: Path, draft: Path) -> None:
    if sys.platform == "win32":  # Windows inherits permissions from the folder
        return
    wanted = original.stat()
    # Only a member can give a file to a group, and only root to another user.
    with suppress(OSError):
        os.chown(draft, -1, wanted.st_gid)
        os.chown(draft, wanted.st_uid, -1)
    if draft.stat().st_gid == wanted.st_gid:
        shutil.copystat(original, draft)  # this also copies the access control list
        os.utime(draft)
    else:
        draft.chmod(wanted.st_mode & stat.S_IRWXU)


def write_csv(
    path: str | os.PathLike[str], header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Write UTF-8 with a byte order mark, which Excel needs to read non-ASCII text."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, header))
        writer.writerows(map(inert, row) for row in rows)


def inert(cell: Any) -> Any:
    """Escape a cell that a spreadsheet would evaluate as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def trec_lines(query: str, ranking: Iterable[tuple[str, float]]) -> Iterator[str]:
    """One query's part of a TREC run, from (id, score) pairs with the best first.

    Evaluators ignore the ranks and sort by score, some in single precision, and each breaks ties
    in its own way. So a tied score is lowered by the least step that they can all see.
    """
    written = np.float32(np.inf)
    for rank, (id_, score) in enumerate(ranking, 1):
        for name in (query, id_):
            if len(name.split()) != 1 or not name.isprintable():
                raise InputError(f"A TREC run cannot contain the id {name!r}. Use --json instead.")
        written = min(np.float32(score), np.nextafter(written, np.float32(-np.inf)))
        yield f"{query} Q0 {id_} {rank} {written:.9g} kosgraph"
