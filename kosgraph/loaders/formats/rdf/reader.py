"""Read an RDF file, or an rdflib graph, as plain triples. Nothing but the file itself is read."""

from collections import deque
from collections.abc import Sequence

import rdflib
from pyoxigraph import RdfFormat

from kosgraph.errors import InputError
from kosgraph.loaders.formats.files import FilePath, lines
from kosgraph.loaders.formats.rdf.contexts import with_local_contexts
from kosgraph.loaders.formats.rdf.plugins import PARSER, PlainStore
from kosgraph.loaders.formats.rdf.syntax import safe_xml, syntaxes
from kosgraph.ontology import rdf
from kosgraph.ontology.rdf import BASE, Triples


def read_rdf(
    path: FilePath, content: bytes, into: Triples, contexts: Sequence[FilePath] = ()
) -> None:
    errors = []
    for syntax in syntaxes(path, content):
        if syntax == RdfFormat.RDF_XML:
            content = safe_xml(path, content)
        elif syntax == RdfFormat.JSON_LD:
            content = with_local_contexts(path, content, contexts)
        store = PlainStore()
        try:
            rdflib.Graph(store, bind_namespaces="none").parse(
                data=content, format=PARSER, syntax=syntax, description=f"Reading {path}"
            )
        except (SyntaxError, ValueError) as error:
            errors.append(error)
            continue
        if syntax == RdfFormat.JSON_LD:
            _drop_unmapped_keys(store.found)
        into.extend(store.found)
        return
    deque(lines(path), maxlen=0)  # a wrong encoding has a better message of its own
    furthest = max(errors, key=lambda error: getattr(error, "lineno", 0) or 0)
    reason = str(furthest.args[0])[:300].rstrip(".")
    raise InputError(f"{path} is not valid RDF. {reason}. Fix it, or download it again.")


def read_graph(graph: object, into: Triples) -> None:
    if not isinstance(graph, rdflib.Graph):
        raise InputError(f"Cannot load a {type(graph).__name__}. Give a path or an rdflib Graph.")
    store, everything = PlainStore(), (None, None, None)
    statements = graph.quads(everything) if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    for statement in statements:
        store.add(statement[:3], None)
    for prefix, iri in graph.namespaces():
        store.bind(prefix, iri)
    into.extend(store.found)


def _drop_unmapped_keys(found: Triples) -> None:
    """JSON-LD ignores keys that the context does not define, but the lenient parser keeps them."""
    keys = {predicate for predicate in found.pairs if predicate.startswith(f"{BASE}#")}
    for predicate in keys:
        del found.pairs[predicate]
    found.repairs = [
        one._replace(what=rdf.KEY_SKIPPED) if one.subject in keys else one for one in found.repairs
    ]
