"""Vocabularies as tables: Annif's CSV and TSV, and the CSV that `vocab export` writes."""

import re
from collections.abc import Iterator

from kosgraph.errors import InputError, listed
from kosgraph.loaders.files import FilePath, lines
from kosgraph.loaders.tables import SEPARATORS, Table, find_table, first_cells, split
from kosgraph.ontology import rdf
from kosgraph.ontology.rdf import OWL, SKOS, Repair, Triples, usable_iri, usable_tag
from kosgraph.ontology.table import COLUMNS, LINK_COLUMNS, restored

_COLUMN = re.compile(rf"({'|'.join(COLUMNS)})(?:[_@](.+))?")
_OTHER_NAMES = {"preflabel": "label", "altlabel": "alt", "hiddenlabel": "hidden"}
_URI = re.compile(r"<[^<>]+>|[A-Za-z][\w+.-]*:\S.*")
_LINES_BEFORE_THE_ROWS = 30


def read_table(path: FilePath, lang: str, encoding: str | None, into: Triples) -> None:
    """`lang` is for columns that name no language."""
    table = find_table(path, encoding, _is_header) or _without_header(path, encoding)
    meanings = {name: _meaning(name) for name in table.columns}
    for line, row in table.records():
        written = row.get("uri", "").strip().removeprefix("<").removesuffix(">")
        if not written:
            into.repairs.append(Repair(rdf.ROW_SKIPPED, "", f"line {line}"))
            continue
        if not _URI.fullmatch(written):
            raise InputError(
                f"{path}, line {line}: {written[:80]!r} is not a URI. "
                "Write one such as http://example.org/1 or urn:x:1."
            )
        if (uri := usable_iri(written)) != written:
            into.repairs.append(Repair(rdf.IRI_ESCAPED, uri, written))
        into.add(uri, rdf.TYPE, SKOS + "Concept")
        stated = [
            statement
            for name, cell in row.items()
            if (meaning := meanings[name]) and cell.strip()
            for statement in _statements(meaning[0], restored(cell.strip()), meaning[1] or lang)
        ]
        if "deprecated" not in meanings and all(p != COLUMNS["label"] for p, _ in stated):
            into.repairs.append(Repair(rdf.ROW_UNNAMED, uri, f"line {line}"))
        for predicate, value in stated:
            into.add(uri, predicate, value)


def deprecate_unnamed(triples: Triples) -> None:
    """A row without labels is deprecated, unless another language's file names the concept."""
    unnamed = {repair.subject for repair in triples.repairs if repair.what == rdf.ROW_UNNAMED}
    if unnamed:
        unnamed -= {subject for subject, _ in triples.of([COLUMNS["label"]])}
        triples.repairs = [
            one for one in triples.repairs if one.what != rdf.ROW_UNNAMED or one.subject in unnamed
        ]
    for uri in unnamed:
        triples.add(uri, OWL + "deprecated", rdf.TRUE)


def _statements(column: str, cell: str, lang: str) -> Iterator[tuple[str, str]]:
    predicate = COLUMNS[column]
    if column == "deprecated":
        if cell.lower() not in ("false", "no", "0", "falsch", "faux", "falso"):
            yield predicate, rdf.TRUE
    elif column in LINK_COLUMNS:
        yield from ((predicate, usable_iri(uri.strip("<>"))) for uri in cell.split())
    elif column in ("alt", "hidden"):
        texts = filter(None, map(str.strip, cell.split("\n")))
        yield from ((predicate, rdf.literal(text, lang)) for text in texts)
    else:
        yield predicate, rdf.literal(cell, "" if column == "notation" else lang)


def _meaning(column: str) -> tuple[str, str] | None:
    """What a column holds, and in which language."""
    for other, name in _OTHER_NAMES.items():
        column = column.replace(other, name)
    found = _COLUMN.fullmatch(column)
    return (found[1], usable_tag(found[2] or "")) if found else None


def _is_header(names: list[str]) -> bool:
    meanings = filter(None, map(_meaning, names))
    return "uri" in names and any(column == "label" for column, _ in meanings)


def _without_header(path: FilePath, encoding: str | None) -> Table:
    for skipped, line in zip(range(_LINES_BEFORE_THE_ROWS), lines(path, encoding), strict=False):
        rows = [(split(line, separator), separator) for separator in SEPARATORS]
        fitting = [
            (len(cells[0]), separator)
            for cells, separator in rows
            if len(cells) > 1 and _URI.fullmatch(cells[0].strip()) and ": " not in cells[0]
        ]
        if fitting:
            separator = "\t" if "\t" in line else min(fitting)[1]
            # Tabs are no part of a label, so further columns are harmless; a comma may be.
            others = [f"column_{place}" for place in range(4, line.count("\t") + 2)]
            return Table(path, encoding, separator, ["uri", "label", "notation", *others], skipped)
    raise InputError(
        f"{path} needs the columns uri and label_en (or another language), or else rows of a "
        f"URI, a tab and a label. It starts with: {listed(first_cells(path, encoding))}."
    )
