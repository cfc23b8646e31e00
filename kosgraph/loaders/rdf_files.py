"""Parse RDF into plain triples, repairing what can be. Nothing but the file itself is read.

Oxigraph's parsers are called directly: rdflib's objects would cost five times as long, and
would rewrite some literals.
"""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from urllib.parse import quote

import pyoxigraph
from pyoxigraph import RdfFormat

from kosgraph.arrays import batches
from kosgraph.errors import InputError
from kosgraph.loaders import rdf_syntax
from kosgraph.loaders.files import FilePath, lines
from kosgraph.ontology import rdf
from kosgraph.ontology.rdf import Repair, Triples
from kosgraph.progress import task

# The same for every file, so that moving one does not rename its concepts.
BASE = "file:///vocabulary"

_TRIPLES_A_STEP = 20_000
_NOT_IN_AN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`\x7f]')
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_TAG = re.compile(r"[a-z]{1,8}(-[a-z0-9]{1,8})*(--(ltr|rtl))?")
_DATES = (f'"^^<{rdf.XSD}date>', f'"^^<{rdf.XSD}dateTime>')


def read_rdf(
    path: FilePath, content: bytes, into: Triples, contexts: Sequence[FilePath] = ()
) -> None:
    errors = []
    for syntax in rdf_syntax.syntaxes(path, content):
        if syntax == RdfFormat.RDF_XML:
            rdf_syntax.vet_xml(path, content)
        elif syntax == RdfFormat.JSON_LD:
            content = rdf_syntax.with_local_contexts(path, content, contexts)
        parser = pyoxigraph.parse(
            content, syntax, base_iri=BASE, rename_blank_nodes=True, lenient=True
        )
        try:
            found = _collect(parser, f"Reading {path}")
        except (SyntaxError, ValueError) as error:
            errors.append(error)
            continue
        for predicate, pairs in found.pairs.items():
            into.pairs[predicate] += pairs
        into.prefixes |= parser.prefixes
        into.repairs += found.repairs
        return
    deque(lines(path), maxlen=0)  # a wrong encoding has a better message of its own
    furthest = max(errors, key=lambda error: getattr(error, "lineno", 0) or 0)
    reason = str(furthest.args[0])[:300].rstrip(".")
    raise InputError(f"{path} is not valid RDF. {reason}. Correct it, or fetch it again.")


def usable_iri(written: str) -> str:
    """An absolute IRI, with spaces and the like escaped."""
    iri = _NOT_IN_AN_IRI.sub(lambda found: quote(found[0]), written.strip())
    return iri if _SCHEME.match(iri) else f"{BASE}#{iri}"


@lru_cache(maxsize=1024)
def usable_tag(written: str) -> str:
    """A tag in its usual case, `en-US` for `en_us`; empty if it is beyond repair."""
    tag = written.strip().lower().replace("_", "-")
    if not _TAG.fullmatch(tag):
        return ""
    language, *parts = tag.split("-")
    cased = (p.upper() if len(p) == 2 else p.title() if len(p) == 4 else p for p in parts)
    return tag if "-x-" in f"-{tag}" else "-".join([language, *cased])


class _Resources(dict[str, str]):
    """Each resource is vetted once, and is then one string however often it occurs."""

    def __init__(self, repairs: list[Repair]) -> None:
        self._repairs = repairs

    def __missing__(self, written: str) -> str:
        term = written
        if written[0] == "<":
            term = usable_iri(written[1:-1])
            if term != written[1:-1]:
                self._repairs.append(Repair(rdf.IRI_ESCAPED, term, written[1:-1]))
        self[written] = term
        return term


def _collect(quads: Iterable[pyoxigraph.Quad], description: str) -> Triples:
    found = Triples()
    pairs, resources = found.pairs, _Resources(found.repairs)
    with task(description) as advance:
        for some in batches(quads, _TRIPLES_A_STEP):
            for quad in some:
                subject, value = resources[str(quad.subject)], str(term := quad.object)
                if value[0] != '"':
                    quoted = type(term) is pyoxigraph.Triple
                    value = f"<<( {value} )>>" if quoted else resources[value]
                elif value[-1] != '"':
                    value = _vetted(subject, value, found.repairs)
                pairs[resources[str(quad.predicate)]].append((subject, value))
            advance(len(some))
    return found


def _vetted(subject: str, term: str, repairs: list[Repair]) -> str:
    """A literal that has a language or a datatype."""
    end = term.rindex('"') + 1
    if term[end] == "@":
        written = term[end + 1 :]
        if (tag := usable_tag(written)) == written != "":
            return term
        if tag.lower() != written.lower():
            repairs.append(Repair(rdf.TAG_REPAIRED if tag else rdf.TAG_DROPPED, subject, written))
        return f"{term[:end]}@{tag}" if tag else term[:end]
    if term.endswith(_DATES):
        try:
            date.fromisoformat(term[1:11])
        except ValueError:
            repairs.append(Repair(rdf.DATE_KEPT, subject, term[:end]))
    return term
