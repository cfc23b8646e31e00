"""Read the tables for vector spaces: a curator's exemplars, and pairs of equivalent texts."""

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.tables import find_table, first_cells
from kosgraph.ontology.table import restored

_CONCEPT = ("uri", "concept", "class", "label")
_EXEMPLAR = ("exemplar", "key", "entity", "word")


def read_pins(path: FilePath, encoding: str | None) -> list[tuple[int, str, str]]:
    """Each row's line, concept and exemplar. An empty exemplar removes the pin."""
    rows = _two_columns(path, encoding, _CONCEPT, _EXEMPLAR)
    for line, concept, _ in rows:
        if not concept:
            raise InputError(f"{path}, line {line}: the concept is empty. Give a URI or a label.")
    return rows


def read_pairs(path: FilePath, encoding: str | None) -> list[tuple[str, str]]:
    return [(a, b) for _, a, b in _two_columns(path, encoding, ("first",), ("second",))]


def _two_columns(
    path: FilePath, encoding: str | None, *names: tuple[str, ...]
) -> list[tuple[int, str, str]]:
    """Each tuple lists the accepted names of one column, in order of preference."""
    table = find_table(path, encoding, lambda row: all(set(row) & set(one) for one in names))
    if table is None:
        raise InputError(
            f"{path} needs a header with the columns {names[0][0]} and {names[1][0]}. "
            f"It starts with: {listed(first_cells(path, encoding))}."
        )
    left, right = (next(name for name in one if name in table.columns) for one in names)
    rows = [
        (line, restored(row.get(left, "").strip()), restored(row.get(right, "").strip()))
        for line, row in table.records()
    ]
    if not rows:
        raise InputError(f"{path} has no rows below its header.")
    return rows
