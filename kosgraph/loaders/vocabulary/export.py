"""Write a vocabulary's triples in the syntax that the file ending selects."""

import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, starmap
from pathlib import Path
from typing import TYPE_CHECKING
from xml.parsers import expat

import pyoxigraph
from pyoxigraph import RdfFormat
from xopen import xopen

from kosgraph.arrays import batches
from kosgraph.errors import InputError
from kosgraph.exports import replacing, write_csv
from kosgraph.loaders.formats.files import FilePath, plain_name
from kosgraph.ontology import rdf
from kosgraph.ontology.rdf import Triple, Triples
from kosgraph.ontology.skos import Skos
from kosgraph.ontology.table import as_table
from kosgraph.progress import task

if TYPE_CHECKING:
    import rdflib

_SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".nt": RdfFormat.N_TRIPLES,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
_TRIPLES_A_STEP = 20_000
_PREFIX = re.compile(r"(?!xml)([A-Za-z][\w-]*)?", re.ASCII)
_COMPOUND_TAG = re.compile(r'"@([a-z]+(?:-[A-Za-z0-9]+)+) \.$', re.MULTILINE)


def check_ending(path: FilePath) -> None:
    known = plain_name(path).suffix.lower() in _SYNTAXES and Path(path).suffix.lower() != ".zip"
    if not known and Path(path).suffix.lower() != ".csv":
        raise InputError(
            f"{path} has an unknown file ending. Use .ttl, .rdf, .nt or .jsonld, each with or "
            "without .gz, or use .csv."
        )


def export_vocabulary(source: Skos, path: FilePath) -> int:
    """Write the file, and return the number of triples in the vocabulary."""
    ordered = _ordered(source.triples)
    syntax = _SYNTAXES.get(plain_name(path).suffix.lower())
    if syntax is None:
        write_csv(path, *as_table(source.facts()))
        return len(ordered)
    with replacing(path) as draft, xopen(draft, "wb", threads=0) as file:
        if syntax == RdfFormat.N_TRIPLES:
            file.writelines(lines.encode() for lines in _n_triples(ordered))
        else:
            file.write(_serialised(ordered, syntax, _prefixes(source.triples)))
    return len(ordered)


def as_rdflib(triples: Triples) -> "rdflib.Graph":
    import rdflib

    def node(term: str) -> rdflib.term.Node:
        if rdf.is_literal(term):
            text, lang = rdf.text_and_language(term)
            datatype = term[term.rindex('"') + 4 : -1] if term.endswith(">") else None
            return rdflib.Literal(text, lang or None, datatype, normalize=False)
        return rdflib.BNode(term[2:]) if rdf.is_blank(term) else rdflib.URIRef(term)

    graph = rdflib.Graph()
    for prefix, namespace in _prefixes(triples).items():
        graph.bind(prefix, namespace)
    for subject, predicate, value in triples:
        graph.add((node(subject), node(predicate), node(value)))
    return graph


def _ordered(triples: Triples) -> list[Triple]:
    """Sorted by subject, with types first, so that two exports can be compared line by line."""
    ordered = sorted(triples)
    ordered.sort(key=lambda triple: triple[1] != rdf.TYPE)
    ordered.sort(key=lambda triple: triple[0])
    ordered.sort(key=lambda triple: rdf.is_blank(triple[0]))
    return [triple for triple, _ in groupby(ordered)]


def _n_triples(triples: list[Triple]) -> Iterator[str]:
    with task("Exporting", len(triples)) as advance:
        for some in batches(triples, _TRIPLES_A_STEP):
            yield "".join(starmap(rdf.line, some))
            advance(len(some))


def _serialised(triples: list[Triple], syntax: RdfFormat, prefixes: dict[str, str]) -> bytes:
    # The library writes `en-gb` for `en-GB` and drops xsd:string, so a marker protects both.
    mark = f"-x-{secrets.token_hex(4)}"

    def quads() -> Iterator[pyoxigraph.Quad]:
        for lines in _n_triples(triples):
            marked = _COMPOUND_TAG.sub(rf'"@x{mark}-\1{mark} .', lines)
            marked = marked.replace(f"{rdf.XSD}string> .\n", f"{rdf.XSD}string{mark}> .\n")
            yield from pyoxigraph.parse(marked, RdfFormat.N_TRIPLES, lenient=True)

    content = pyoxigraph.serialize(quads(), None, syntax, prefixes=prefixes) or b""
    marked_tag = re.compile(f"x{mark}-([a-z0-9-]+?){mark}".encode())
    content = marked_tag.sub(lambda tag: rdf.usable_tag(tag[1].decode()).encode(), content)
    content = content.replace(mark.encode(), b"")
    if syntax == RdfFormat.RDF_XML:
        content = content.replace(b"\r", b"&#13;")
        try:
            expat.ParserCreate(namespace_separator=" ").Parse(content, True)
        except expat.ExpatError:
            raise InputError(
                "RDF/XML cannot represent a character or a property name in this vocabulary. "
                "Export it as Turtle."
            ) from None
    return content


def _prefixes(triples: Triples) -> dict[str, str]:
    """The source's prefixes and the common ones, if they are used and need no escaping."""
    iris = triples.subjects().union(triples.pairs, (o for _, _, o in triples if rdf.is_iri(o)))
    folders = {iri[: max(iri.rfind("/"), iri.rfind("#")) + 1] for iri in iris} | {rdf.XSD}
    found = {}
    for prefix, namespace in (rdf.PREFIXES | triples.prefixes).items():
        covered = [folder for folder in folders if folder.startswith(namespace)]
        if covered == [namespace] and _PREFIX.fullmatch(prefix):
            with suppress(ValueError):
                found[prefix] = pyoxigraph.NamedNode(namespace).value
    return found
