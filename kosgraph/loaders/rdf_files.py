"""Parse RDF into plain triples, repairing what can be. Nothing but the file itself is read.

Oxigraph's parsers are called directly: rdflib's objects would cost five times as long, and
would rewrite some literals.
"""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from datetime import date

import pyoxigraph
from pyoxigraph import RdfFormat

from kosgraph.arrays import batches
from kosgraph.errors import InputError
from kosgraph.loaders import rdf_syntax
from kosgraph.loaders.files import FilePath, lines
from kosgraph.ontology import rdf
from kosgraph.ontology.rdf import BASE, Repair, Triples, usable_iri, usable_tag
from kosgraph.progress import task

_TRIPLES_A_STEP = 20_000
# The parser reads "a"^^xsd:string as "a", so XSD's namespace passes through it in disguise.
_XSD, _DISGUISE = "/2001/XMLSchema#", "/0000/XMLSchema#"
_TEXT = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_DATES = (f'"^^<{rdf.XSD}date>', f'"^^<{rdf.XSD}dateTime>')


def read_rdf(
    path: FilePath, content: bytes, into: Triples, contexts: Sequence[FilePath] = ()
) -> None:
    errors = []
    for syntax in rdf_syntax.syntaxes(path, content):
        if syntax == RdfFormat.RDF_XML:
            content = rdf_syntax.vetted_xml(path, content)
        elif syntax == RdfFormat.JSON_LD:
            content = rdf_syntax.with_local_contexts(path, content, contexts)
        disguised = content.replace(_XSD.encode(), _DISGUISE.encode())
        parser = pyoxigraph.parse(
            disguised, syntax, base_iri=BASE, rename_blank_nodes=True, lenient=True
        )
        try:
            found = _collect(parser, f"Reading {path}")
        except (SyntaxError, ValueError) as error:
            errors.append(error)
            continue
        if syntax == RdfFormat.JSON_LD:
            _drop_unmapped_keys(found)
        for predicate, pairs in found.pairs.items():
            into.pairs[predicate] += pairs
        into.prefixes |= {p: iri.replace(_DISGUISE, _XSD) for p, iri in parser.prefixes.items()}
        into.repairs += found.repairs
        return
    deque(lines(path), maxlen=0)  # a wrong encoding has a better message of its own
    furthest = max(errors, key=lambda error: getattr(error, "lineno", 0) or 0)
    reason = str(furthest.args[0])[:300].rstrip(".")
    raise InputError(f"{path} is not valid RDF. {reason}. Correct it, or fetch it again.")


def _drop_unmapped_keys(found: Triples) -> None:
    """A key that the context does not know states nothing, but the lenient parser keeps it."""
    keys = {predicate for predicate in found.pairs if predicate.startswith(f"{BASE}#")}
    for predicate in keys:
        del found.pairs[predicate]
    found.repairs = [
        one._replace(what=rdf.KEY_SKIPPED) if one.subject in keys else one for one in found.repairs
    ]


class _Resources(dict[str, str]):
    """Each resource is vetted once, and is then one string however often it occurs."""

    def __init__(self, repairs: list[Repair]) -> None:
        self._repairs = repairs

    def __missing__(self, written: str) -> str:
        term = written
        if written[0] == "<":
            iri = written[1:-1].replace(_DISGUISE, _XSD)
            if (term := usable_iri(iri)) != iri:
                self._repairs.append(Repair(rdf.IRI_ESCAPED, term, iri))
        self[written] = term
        return term


def _collect(quads: Iterable[pyoxigraph.Quad], description: str) -> Triples:
    found = Triples()
    pairs, resources = found.pairs, _Resources(found.repairs)
    with task(description) as advance:
        for some in batches(quads, _TRIPLES_A_STEP):
            for quad in some:
                subject, term = resources[str(quad.subject)], quad.object
                value = str(term).replace(_DISGUISE, _XSD)
                if value[0] != '"':
                    quoted = type(term) is pyoxigraph.Triple
                    value = f"<<( {value} )>>" if quoted else resources[value]
                else:
                    value = _vetted(subject, value, found.repairs)
                pairs[resources[str(quad.predicate)]].append((subject, value))
            advance(len(some))
    return found


def _vetted(subject: str, term: str, repairs: list[Repair]) -> str:
    """A literal whose language or datatype can be written again."""
    text = _TEXT.match(term) if "\\" in term else None
    if (end := text.end() if text else term.index('"', 1) + 1) == len(term):
        return term
    if term[end] == "@":
        written = term[end + 1 :]
        if (tag := usable_tag(written)) == written != "":
            return term
        if tag.lower() != written.lower():
            repairs.append(Repair(rdf.TAG_REPAIRED if tag else rdf.TAG_DROPPED, subject, written))
        return f"{term[:end]}@{tag}" if tag else term[:end]
    if (datatype := usable_iri(written := term[end + 3 : -1])) != written:
        repairs.append(Repair(rdf.IRI_ESCAPED, subject, written))
        return f"{term[:end]}^^<{datatype}>"
    if term.endswith(_DATES):
        try:
            date.fromisoformat(term[1:11])
        except ValueError:
            repairs.append(Repair(rdf.DATE_KEPT, subject, term[:end]))
    return term
