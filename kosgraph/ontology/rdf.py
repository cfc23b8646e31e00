"""RDF as plain strings, which cost a fraction of a library's objects in time and memory.

A term is a bare IRI, `_:name` for a blank node, or a literal as N-Triples writes it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias
from urllib.parse import quote

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
ISOTHES = "http://purl.org/iso25964/skos-thes#"
DC = "http://purl.org/dc/elements/1.1/"
DCT = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "skosxl": SKOSXL,
    "dct": DCT,
}
TYPE = RDF + "type"
TRUE = f'"true"^^<{XSD}boolean>'

# The same for every file, so that moving one does not rename its concepts.
BASE = "file:///vocabulary"

_NOT_IN_AN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`\x7f]')
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_TAG = re.compile(r"[a-z]{1,8}(-[a-z0-9]{1,8})*(--(ltr|rtl))?")

Triple: TypeAlias = tuple[str, str, str]
Pair: TypeAlias = tuple[str, str]


class Repair(NamedTuple):
    """A fault found while reading: its kind, the resource, and the value as it was written."""

    what: str
    subject: str
    written: str


TAG_REPAIRED = "language tags repaired"
TAG_DROPPED = "invalid language tags dropped"
IRI_ESCAPED = "IRIs with characters escaped"
DATE_KEPT = "invalid dates kept as written"
IMPORT_IGNORED = "owl:imports not fetched"
KEY_SKIPPED = "JSON keys that the context lacks, skipped"
ROW_SKIPPED = "rows without a URI skipped"
ROW_UNNAMED = "rows without a label, taken as deprecated"


@dataclass
class Triples:
    """The (subject, object) pairs of each predicate. A pair may be repeated."""

    pairs: dict[str, list[Pair]] = field(default_factory=lambda: defaultdict(list))
    prefixes: dict[str, str] = field(default_factory=dict)
    repairs: list[Repair] = field(default_factory=list)
    only_tables: bool = True  # no RDF file or graph was read

    def add(self, subject: str, predicate: str, value: str) -> None:
        self.pairs[predicate].append((subject, value))

    def extend(self, other: "Triples") -> None:
        """Add what was read from RDF."""
        for predicate, pairs in other.pairs.items():
            self.pairs[predicate] += pairs
        self.prefixes |= other.prefixes
        self.repairs += other.repairs
        self.only_tables = False

    def of(self, predicates: Iterable[str]) -> Iterator[Pair]:
        for predicate in predicates:
            yield from self.pairs.get(predicate, ())

    def __iter__(self) -> Iterator[Triple]:
        return ((s, predicate, o) for predicate, pairs in self.pairs.items() for s, o in pairs)

    def subjects(self) -> set[str]:
        return {subject for pairs in self.pairs.values() for subject, _ in pairs}


def is_literal(term: str) -> bool:
    return term[0] == '"'


def is_blank(term: str) -> bool:
    return term[0] == "_"


def is_iri(term: str) -> bool:
    return term[0] not in '"_<'


def literal(text: str, lang: str = "") -> str:
    return json.dumps(text, ensure_ascii=False) + (f"@{lang}" if lang else "")


def text_and_language(term: str) -> Pair:
    end = term.rindex('"') + 1
    text = json.loads(term[:end], strict=False) if "\\" in term else term[1 : end - 1]
    return text, term[end + 1 :] if term[end : end + 1] == "@" else ""


def usable_iri(written: str) -> str:
    """An absolute IRI, with spaces and the like escaped."""
    iri = _NOT_IN_AN_IRI.sub(lambda found: quote(found[0]), written.strip())
    return iri if _SCHEME.match(iri) else f"{BASE}#{iri}"


@lru_cache(maxsize=1024)
def usable_tag(written: str) -> str:
    """A tag in its usual case, `en-US` for `en_us`; empty if it cannot be repaired."""
    tag = written.strip().lower().replace("_", "-")
    if not _TAG.fullmatch(tag):
        return ""
    language, *parts = tag.split("-")
    cased = (p.upper() if len(p) == 2 else p.title() if len(p) == 4 else p for p in parts)
    return tag if "-x-" in f"-{tag}" else "-".join([language, *cased])


def local_name(iri: str) -> str:
    return iri.rstrip("/#").replace("#", "/").replace(":", "/").rpartition("/")[2]


def line(subject: str, predicate: str, value: str) -> str:
    """One line of N-Triples."""
    subject = subject if subject[0] == "_" else f"<{subject}>"
    value = value if value[0] in '"_<' else f"<{value}>"
    return f"{subject} <{predicate}> {value} .\n"


def from_line(written: str) -> Triple:
    """The inverse of `line`, without its line end."""
    subject, predicate, value = written[:-2].split(" ", 2)
    if value[0] == "<" and value[1] != "<":
        value = value[1:-1]
    return subject.strip("<>"), predicate[1:-1], value
