"""Judgements: TREC's qrels (query, iteration, document, grade), BEIR's, or a table like those."""

import re
from collections import defaultdict
from collections.abc import Iterator

from kosgraph.errors import InputError
from kosgraph.loaders.formats.files import FilePath, lines
from kosgraph.loaders.formats.tables import find_delimiter, find_table, split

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
                f"{path}, line {line}: a judgement needs a query id, a document id and an integer "
                "grade. Use TREC's qrels format, or BEIR's header: query-id, corpus-id, score."
            )
        query, document, grade = *cells[:2], int(whole[1])
        if grades[query].setdefault(document, grade) != grade:
            raise InputError(f"{path}, line {line}: {query} has a second grade for {document}.")
    if not grades:
        raise InputError(f"{path} contains no judgements. Use TREC's or BEIR's qrels format.")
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
    """The columns of the query, the document and the grade; a missing column is empty."""
    return [next(filter(pattern.fullmatch, names), "") for pattern in _COLUMNS]


def _ends_in_a_grade(cells: list[str]) -> bool:
    return len(cells) in (3, 4) and bool(_GRADE.fullmatch(cells[-1].strip()))


def _cells(line: str) -> list[str]:
    """The cells of a line without a header. Each line may have its own delimiter."""
    if delimiter := find_delimiter(_ends_in_a_grade, line.strip(), delimiters="\t;, "):
        return [cell.strip() for cell in split(line.strip(), delimiter)]
    return line.strip(" \t\n,;").split()
