"""Judgements: TREC's qrels (query, iteration, document, grade), BEIR's, or a table like those."""

import re
from collections import defaultdict
from collections.abc import Iterator

from kosgraph.errors import InputError
from kosgraph.loaders.formats.files import FilePath, lines
from kosgraph.loaders.formats.tables import find_table, split

_COLUMNS = (
    re.compile(r"(query|q|topic)([-_]?id)?"),
    re.compile(r"(corpus|doc|document|passage|p)([-_]?(id|no))?"),
    re.compile(r"score|rel|relevance|grade|label|judge?ment"),
)
_GRADE = re.compile(r"(-?\d{1,9})(?:[.,]0+)?")


def read_judgements(path: FilePath, encoding: str | None = None) -> dict[str, dict[str, int]]:
    """Each query's documents with their grades."""
    grades: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for line, cells in _rows(path, encoding):
        if len(cells) != 3 or not all(cells) or not (whole := _GRADE.fullmatch(cells[2])):
            raise InputError(
                f"{path}, line {line}: a judgement is a query's id, a document's id and a whole "
                "number, as in TREC's qrels, or under BEIR's header: query-id, corpus-id, score."
            )
        query, document, grade = *cells[:2], int(whole[1])
        if grades[query].setdefault(document, grade) != grade:
            raise InputError(f"{path}, line {line}: {query} has a second grade for {document}.")
    if not grades:
        raise InputError(f"{path} holds no judgements. Give TREC's qrels or BEIR's.")
    return dict(grades)


def _rows(path: FilePath, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    if table := find_table(path, encoding, lambda names: all(_named(names))):
        columns = _named(table.columns)
        for line, row in table.records():
            yield line, [row.get(column, "").strip() for column in columns]
        return
    for line, text in enumerate(lines(path, encoding), 1):
        if any(cells := _cells(text)):
            yield line, [cells[0], *cells[2:]] if len(cells) == 4 else cells


def _named(names: list[str]) -> list[str]:
    """The columns of the query, the document and the grade; empty for one that is missing."""
    return [next(filter(pattern.fullmatch, names), "") for pattern in _COLUMNS]


def _cells(line: str) -> list[str]:
    """Parted by the first separator that leaves a grade at the end."""
    for separator in "\t", ";", ",", " ":
        cells = [cell.strip() for cell in split(line.strip(), separator)]
        if len(cells) in (3, 4) and _GRADE.fullmatch(cells[-1]):
            return cells
    return line.strip(" \t\n,;").split()
