"""A vocabulary as a table. Its first columns are Annif's, so Annif reads it too."""

from collections import defaultdict
from collections.abc import Iterator

from kosgraph.exports import inert
from kosgraph.ontology import facts
from kosgraph.ontology.facts import Facts
from kosgraph.ontology.rdf import DCT, OWL, SKOS, TYPE

# Each column with its property. The columns of texts end in a language: `label_en`.
COLUMNS = {
    "notation": SKOS + "notation",
    "label": SKOS + "prefLabel",
    "alt": SKOS + "altLabel",
    "hidden": SKOS + "hiddenLabel",
    "definition": SKOS + "definition",
    "scope_note": SKOS + "scopeNote",
    "broader": SKOS + "broader",
    "related": SKOS + "related",
    "deprecated": OWL + "deprecated",
    "replaced_by": DCT + "isReplacedBy",
}
LINK_COLUMNS = ("broader", "related", "replaced_by")

# The properties that a table can state, directly or as the inverse of a column.
PREDICATES = {*COLUMNS.values(), TYPE, SKOS + "narrower"}
_COLUMN_OF = {"pref": "label", "scopeNote": "scope_note"}


def as_table(stated: Facts) -> tuple[list[str], Iterator[list[str]]]:
    """The header, and a row for each concept. A cell has one value on each line."""
    cells: dict[str, dict[tuple[str, str], list[str]]] = {
        uri: defaultdict(list) for uri in sorted(facts.having(stated, facts.CONCEPT))
    }
    for uri, kind, value, lang in stated:
        column = _COLUMN_OF.get(kind, kind.lower())
        if uri in cells and column in COLUMNS:
            cells[uri][column, lang].append(value or "true")
            if kind == facts.RELATED:
                cells[value][column, lang].append(uri)
    for row in cells.values():
        for (column, lang), values in list(row.items()):
            if column == "label" and len(values) > 1:
                values.sort()
                row["alt", lang] += values[1:]
                del values[1:]
    used = {key for row in cells.values() for key in row} | {("notation", ""), ("deprecated", "")}
    if all(column != "label" for column, _ in used):
        used.add(("label", ""))
    keys = sorted(used, key=lambda key: (list(COLUMNS).index(key[0]), key[1]))
    rows = (
        [uri, *("\n".join(sorted(row.get(key, ()))) for key in keys)] for uri, row in cells.items()
    )
    return ["uri", *("_".join(filter(None, key)) for key in keys)], rows


def restored(cell: str) -> str:
    """A cell without the apostrophe that an export adds to disable spreadsheet formulas."""
    return cell[1:] if inert(cell[1:]) == cell else cell
