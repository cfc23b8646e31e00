"""Read a vocabulary from the graph, so that edits made in Cypher are in it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kosgraph.arrays import Sparse, binary, sparse
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.patterns import CONCEPTS
from kosgraph.graph.transaction import Transaction
from kosgraph.ontology.thesaurus import Texts, Thesaurus

_NODES = f"""
{CONCEPTS}
RETURN collect([n.uri, id(n), toStringOrNull(n.notation), coalesce(n.deprecated, false)])
"""
_TEXT = """
[id(n), t.text, coalesce(t.lang, ''), coalesce(t.kind, 'alt'), coalesce(t.excluded, false)]
"""
_LABELS = f"{CONCEPTS} MATCH (t:Label)-[:NAMES]->(n) WHERE t.text >= '' RETURN collect({_TEXT})"
_NOTES = f"{CONCEPTS} MATCH (t:Note)-[:DESCRIBES]->(n) WHERE t.text >= '' RETURN collect({_TEXT})"
_BROADER = f"{CONCEPTS} MATCH (n)-[:BROADER]->(other) RETURN collect([id(n), id(other)])"
_RELATED = f"{CONCEPTS} MATCH (n)-[:RELATED]-(other) RETURN collect([id(n), id(other)])"


def thesaurus(graph: Graph, catalog: Catalog, name: str) -> Thesaurus:
    entry = catalog.get("Vocabulary", name)

    def read_whole() -> Thesaurus:
        stamp = entry.stamp
        while True:
            found = graph.read_together(lambda tx: _read(tx, name))
            # Neo4j shows a commit piece by piece: read again if an update came in between.
            before, stamp = stamp, graph.probe().get("Vocabulary", name).stamp
            if stamp == before:
                return found

    key = Key("Vocabulary", name, "thesaurus")
    return graph.cache.get(key, catalog.version(entry), Thesaurus, read_whole)


def thesauri_of(graph: Graph, catalog: Catalog, corpus: str) -> list[Thesaurus]:
    """The vocabularies that a corpus is indexed by."""
    names = catalog.get("Corpus", corpus).indexed_by("Vocabulary")
    return [thesaurus(graph, catalog, name) for name in names if catalog.find("Vocabulary", name)]


def resolve_concept(thesauri: Sequence[Thesaurus], reference: str) -> tuple[Thesaurus, int]:
    """The concept that `vocabulary:label`, `<uri>`, or a bare URI or label names."""
    prefix, _, rest = reference.partition(":")
    for candidate in thesauri:
        if candidate.name == prefix and rest:
            return candidate, candidate.resolve(rest)
    found, misses = [], []
    for candidate in thesauri:
        try:
            found.append((candidate, candidate.resolve(reference)))
        except NotFoundError as miss:
            misses.append(str(miss))
    if len({owner.uris[concept] for owner, concept in found}) > 1:
        choices = [f"{owner.name}:{reference}" for owner, _ in found]
        raise InputError(f"{reference!r} is in several vocabularies. Choose: {listed(choices)}.")
    if not found:
        nowhere = f"No vocabulary here could have {reference!r}. Run `kosgraph corpus index`."
        raise NotFoundError(" ".join(misses) or nowhere)
    return found[0]


def _read(tx: Transaction, name: str) -> Thesaurus:
    def rows(statement: str) -> list[list[Any]]:
        found: list[list[Any]] = tx.run(statement, vocab=name)[0][0]
        return found

    concepts = sorted(rows(_NODES))
    number = {row[1]: at for at, row in enumerate(concepts)}

    def texts(statement: str) -> list[tuple[Any, ...]]:
        return sorted((number[node], *rest) for node, *rest in rows(statement) if node in number)

    def links(statement: str) -> list[tuple[int, int]]:
        pairs = rows(statement)
        return sorted({(number[a], number[b]) for a, b in pairs if a in number and b in number})

    uris, notations, deprecated = ([row[column] for row in concepts] for column in (0, 2, 3))
    labels, notes = texts(_LABELS), texts(_NOTES)
    broader, related = links(_BROADER), links(_RELATED)
    return Thesaurus(
        name,
        digest(uris, notations, deprecated, labels, notes, broader, related),
        uris,
        notations,
        np.array(deprecated, bool),
        _columns(labels),
        np.array([label[4] for label in labels], bool),
        _columns(notes),
        _matrix(broader, len(uris)),
        _matrix(related, len(uris)),
    )


def _columns(rows: list[tuple[Any, ...]]) -> Texts:
    concept, text, lang, kind = ([row[column] for row in rows] for column in range(4))
    return Texts(np.array(concept, np.int32), text, lang, kind)


def _matrix(pairs: list[tuple[int, int]], size: int) -> Sparse:
    return binary(sparse([a for a, _ in pairs], [b for _, b in pairs], (size, size)))
