"""Write a vocabulary's triples in the syntax that a file's name asks for."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph
from pyoxigraph import RdfFormat
from xopen import xopen

from kosgraph.arrays import batches
from kosgraph.errors import InputError
from kosgraph.exports import replacing, write_csv
from kosgraph.loaders.files import FilePath, plain_name, read_bytes
from kosgraph.loaders.rdf_syntax import vet_xml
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


def check_ending(path: FilePath) -> None:
    known = plain_name(path).suffix.lower() in _SYNTAXES and Path(path).suffix.lower() != ".zip"
    if not known and Path(path).suffix.lower() != ".csv":
        raise InputError(
            f"Cannot tell which format {path} should have. End it in .ttl, .rdf, .nt or .jsonld, "
            "with or without .gz, or in .csv."
        )


def export_vocabulary(source: Skos, path: FilePath) -> int:
    """Returns how many triples the vocabulary has."""
    ordered = _ordered(source.triples)
    syntax = _SYNTAXES.get(plain_name(path).suffix.lower())
    if syntax is None:
        write_csv(path, *as_table(source.facts()))
        return len(ordered)
    with replacing(path) as draft:
        with xopen(draft, "wb", threads=0) as file:
            prefixes = _prefixes(source.triples)
            pyoxigraph.serialize(_quads(ordered), file, syntax, prefixes=prefixes)
        if syntax == RdfFormat.RDF_XML:
            try:
                vet_xml(path, read_bytes(draft))
            except InputError:
                raise InputError(
                    "RDF/XML cannot hold a character or a property's name of this vocabulary. "
                    "Export it as Turtle."
                ) from None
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
    """By subject with its types first, so that two exports compare line by line."""
    ordered = sorted(triples)
    ordered.sort(key=lambda triple: triple[1] != rdf.TYPE)
    ordered.sort(key=lambda triple: triple[0])
    ordered.sort(key=lambda triple: rdf.is_blank(triple[0]))
    return [triple for triple, _ in groupby(ordered)]


def _quads(triples: list[Triple]) -> Iterator[pyoxigraph.Quad]:
    with task("Exporting", len(triples)) as advance:
        for some in batches(triples, _TRIPLES_A_STEP):
            lines = "".join(rdf.line(*triple) for triple in some)
            yield from pyoxigraph.parse(lines, RdfFormat.N_TRIPLES, lenient=True)
            advance(len(some))


def _prefixes(triples: Triples) -> dict[str, str]:
    """The source's own and the usual ones, if they are valid and need no escapes after them."""
    iris = triples.subjects().union(value for _, _, value in triples if rdf.is_iri(value))
    folders = {iri[: max(iri.rfind("/"), iri.rfind("#")) + 1] for iri in iris}
    found = {}
    for prefix, namespace in (rdf.PREFIXES | triples.prefixes).items():
        if any(folder.startswith(namespace) and folder != namespace for folder in folders):
            continue
        with suppress(ValueError):
            found[prefix] = pyoxigraph.NamedNode(namespace).value
    return found
