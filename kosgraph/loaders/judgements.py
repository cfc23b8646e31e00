"""Judgements: TREC's qrels (query, iteration, document, grade) or BEIR's three columns."""

from collections import defaultdict

from kosgraph.errors import InputError
from kosgraph.loaders.files import FilePath, lines


def read_judgements(path: FilePath, encoding: str | None = None) -> dict[str, dict[str, int]]:
    """Each query's documents with their grades."""
    grades: defaultdict[str, dict[str, int]] = defaultdict(dict)
    rows = ((number, _cells(line)) for number, line in enumerate(lines(path, encoding), 1))
    for at, (number, cells) in enumerate(row for row in rows if any(row[1])):
        grade = cells[-1].removesuffix(".0")
        if len(cells) in (3, 4) and all(cells) and grade.removeprefix("-").isdecimal():
            grades[cells[0]][cells[-2]] = int(grade)
        elif at or any(map(str.isdecimal, cells)):  # else it is a header
            raise InputError(
                f"{path}, line {number}: a judgement is a query's id, a document's id and a whole "
                "number, as in TREC's qrels or BEIR's."
            )
    if not grades:
        raise InputError(f"{path} holds no judgements. Give TREC's qrels or BEIR's.")
    return dict(grades)


def _cells(line: str) -> list[str]:
    for separator in "\t", ",", ";", None:
        if len(cells := line.strip().split(separator)) in (3, 4):
            break
    return [cell.strip(' ",;') for cell in cells]
