"""Vocabularies as tables: Annif's CSV and TSV, and the CSV that `vocab export` writes."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats import tables
from kosgraph.loaders.formats.files import FilePath, lines
from kosgraph.ontology import rdf
from kosgraph.ontology.rdf import OWL, SKOS, Repair, Triples, usable_iri, usable_tag
from kosgraph.ontology.table import COLUMNS, LINK_COLUMNS, restored
from kosgraph.text.languages import primary
from kosgraph.text.words import column_name

_COLUMN = re.compile(rf"({'|'.join(COLUMNS)})(?:[_@(\[]+(.+?)[)\]]?)?")
_OTHER_NAMES = {"preflabel": "label", "altlabel": "alt", "hiddenlabel": "hidden"}
_URI = re.compile(r"<[^<>]+>|[A-Za-z][\w+.-]*:\S.*")
_BRACKETED = re.compile(r'[\s"]*<[^<>]+:[^<>]+>')
# A comma or a semicolon may be part of a URI, unless a space or another URI follows it.
_BETWEEN_URIS = re.compile(r"[,;]?(?:[\s|]+|$)|[,;](?=<|https?://|urn:)")
# As people write them, and as spreadsheets do in the commonest languages.
_YES = ("true", "yes", "y", "x", "1", "deprecated", "wahr", "vrai", "verdadero", "ja", "oui", "sí")
_NO = ("false", "no", "n", "-", "0", "falsch", "faux", "falso", "nein", "non")
_LINES_BEFORE_THE_ROWS = 30


def read_table(path: FilePath, lang: str, encoding: str | None, into: Triples) -> None:
    """Add a table's concepts to `into`. `lang` applies to columns without a language tag."""
    table = tables.find_table(path, encoding, _is_header) or _without_header(path, encoding)
    meanings = {name: _meaning(name) for name in table.columns if name != "uri"}
    labels: dict[tuple[str, str], str] = {}
    for line, row in table.records():
        if not (written := row.get("uri", "").strip()):
            into.repairs.append(Repair(rdf.ROW_SKIPPED, "", f"line {line}"))
            continue
        try:
            uri = _uri(written, into)
            stated = list(_statements(row, meanings, lang, into))
            for label in (value for predicate, value in stated if predicate == COLUMNS["label"]):
                if labels.setdefault((uri, rdf.text_and_language(label)[1]), label) != label:
                    raise InputError(f"an earlier row gives {uri} another label. Keep one.")
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        if "deprecated" not in meanings and all(p != COLUMNS["label"] for p, _ in stated):
            into.repairs.append(Repair(rdf.ROW_UNNAMED, uri, f"line {line}"))
        for predicate, value in (rdf.TYPE, SKOS + "Concept"), *stated:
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


def _statements(
    row: dict[str, str], meanings: dict[str, tuple[str, str] | None], lang: str, into: Triples
) -> Iterator[tuple[str, str]]:
    for name, meaning in meanings.items():
        if not (cell := restored(row.get(name, "").strip())):
            continue
        if meaning is None:
            into.repairs.append(Repair(f"cells skipped in the unknown column {name}", "", cell))
            continue
        column, tag = meaning
        if column == "deprecated":
            values = [rdf.TRUE] * _is_yes(cell)
        elif column in LINK_COLUMNS:
            values = [_uri(part, into) for part in _BETWEEN_URIS.split(cell) if part]
        else:
            texts = cell.split("\n") if column in ("alt", "hidden") else [cell]
            tag = "" if column == "notation" else _tag(tag) if tag else lang
            values = [rdf.literal(text.strip(), tag) for text in texts if text.strip()]
        yield from ((COLUMNS[column], value) for value in values)


def _uri(cell: str, into: Triples) -> str:
    written = cell.removeprefix("<").removesuffix(">")
    if not _URI.fullmatch(written):
        raise InputError(
            f"{written[:80]!r} is not a URI. Write one such as http://example.org/1 or urn:x:1."
        )
    if (uri := usable_iri(written)) != written:
        into.repairs.append(Repair(rdf.IRI_ESCAPED, uri, written))
    return uri


def _is_yes(cell: str) -> bool:
    word = cell.casefold().removesuffix(".0")
    if word not in _YES + _NO:
        raise InputError(f"`deprecated` takes true, false or nothing, not {cell[:40]!r}.")
    return word in _YES


@cache
def _tag(written: str) -> str:
    """Accept any tag that an export can write, but not a language name such as `german`."""
    tag = usable_tag(written)
    if not 0 < len(primary(tag)) <= 3:
        raise InputError(f"a column name ends in {written!r}. Use a language tag such as _en.")
    return tag


def _meaning(column: str) -> tuple[str, str] | None:
    """What a column contains, and in which language."""
    for other, name in _OTHER_NAMES.items():
        column = column.replace(other, name)
    found = _COLUMN.fullmatch(column)
    return (found[1], found[2] or "") if found else None


def _is_header(names: list[str]) -> bool:
    meanings = filter(None, map(_meaning, names))
    return "uri" in names and any(column == "label" for column, _ in meanings)


def _without_header(path: FilePath, encoding: str | None) -> tables.DelimitedFile:
    """Annif's rows. If their URIs are in brackets, a title such as `Source:NLF` is skipped."""
    top = list(islice(lines(path, encoding), _LINES_BEFORE_THE_ROWS))
    first = next((at for at, line in enumerate(top) if _BRACKETED.match(line)), None)
    delimiters = list(map(_delimiter_after_a_uri, top))
    if first is None:
        first = next((at for at, delimiter in enumerate(delimiters) if delimiter), len(top))
    delimiter = next(filter(None, delimiters[first:]), None)
    above = [list(map(column_name, tables.split(line, delimiter or ","))) for line in top[:first]]
    # Under a header that we cannot read, a third column need not be the notation.
    if not delimiter or any("uri" in names and len(names) > 2 for names in above):
        raise InputError(
            f"{path} needs the columns uri and label_en (or another language), or else rows of a "
            f"URI, a tab and a label. It starts with: {listed(tables.first_cells(path, encoding))}."
        )
    # A label cannot contain a tab, so extra columns can be skipped. It can contain a comma.
    others = [f"column_{place}" for place in range(4, max(line.count("\t") for line in top) + 2)]
    columns = ["uri", "label", "notation", *others]
    return tables.DelimitedFile(path, encoding, delimiter, columns, first)


def _delimiter_after_a_uri(line: str) -> str | None:
    """A tab if the line has one, or else the first delimiter that follows a URI."""

    def earliness(cells: list[str]) -> float:
        fits = len(cells) > 1 and _URI.fullmatch(cells[0].strip()) and ": " not in cells[0]
        return 1 / len(cells[0]) if fits else 0

    delimiter = tables.find_delimiter(earliness, line)
    return "\t" if delimiter and "\t" in line else delimiter
