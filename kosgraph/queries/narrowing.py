"""Which of a corpus's documents a question is about: by language, metadata or concept."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

from kosgraph.arrays import Ints, Mask, Sparse, position, sparse
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.connection import Graph
from kosgraph.graph.documents import META
from kosgraph.graph.snapshot import Membership, Snapshot, concept_key
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.text.languages import language_of
from kosgraph.text.words import column_name

# How a concept comes to hold a document: a label in its text, an assigned subject, or either.
By: TypeAlias = Literal["mention", "subject", "both"]
# Metadata fields, each with a value or with several of which one must fit.
Where: TypeAlias = Mapping[str, Any]

_FIELD = """
MATCH (d:Document {corpus: $corpus}) WHERE d.id >= '' AND d[$key] IS NOT NULL
RETURN collect(d.id), collect(d[$key])
"""
_SOME_KEYS = """
MATCH (d:Document {corpus: $corpus}) WHERE d.id >= '' WITH d LIMIT 1000
UNWIND keys(d) AS key WITH DISTINCT key WHERE key STARTS WITH $prefix
RETURN collect(substring(key, size($prefix)))
"""


def document_mask(
    graph: Graph, snapshot: Snapshot, lang: str | None = None, where: Where | None = None
) -> Mask | None:
    """The documents in a language and with the given metadata. None stands for all."""
    if not lang and not where:
        return None
    mask = np.ones(len(snapshot.ids), bool)
    if lang:
        if (language := language_of(lang)) not in snapshot.language_counts:
            raise NotFoundError(
                f"The corpus {snapshot.corpus} has no documents in {language!r}, "
                f"only in {listed(list(snapshot.language_counts), 10)}."
            )
        mask &= snapshot.derive(("language", language), lambda: snapshot.languages == language)
    for field, wanted in (where or {}).items():
        holders = _documents_by_value(graph, snapshot, field)
        fits = np.zeros_like(mask)
        for value in _as_texts(wanted):
            fits[holders.get(value, [])] = True
        mask &= fits
    return mask


def field_values(graph: Graph, snapshot: Snapshot, field: str) -> dict[int, Any]:
    """A metadata field's value, or the title, by the position of each document that has one."""
    name = column_name(field)
    key = name if name == "title" else META + name
    ids, values = graph.read(_FIELD, corpus=snapshot.corpus, key=key)[0]
    if not ids:
        known = sorted(graph.read(_SOME_KEYS, corpus=snapshot.corpus, prefix=META)[0][0])
        raise NotFoundError(
            f"No document of {snapshot.corpus} has a field {field!r}. "
            f"Its metadata fields: {listed(known, 10) or 'none'}."
        )
    places = (position(snapshot.ids, id_) for id_ in ids)
    return {at: value for at, value in zip(places, values, strict=True) if at is not None}


def concept_documents(
    snapshot: Snapshot, thesaurus: Thesaurus, concepts: Iterable[int], by: By = "both"
) -> Ints:
    """The documents that any of these concepts holds, in order."""
    keys = [concept_key(thesaurus.name, thesaurus.uris[concept]) for concept in concepts]
    found = [edges.documents(key) for edges in _concept_edges(snapshot, by) for key in keys]
    return np.unique(np.concatenate([np.empty(0, np.int32), *found]))


def concept_matrix(snapshot: Snapshot, thesaurus: Thesaurus, by: By = "both") -> Sparse:
    """Concepts × documents, 1 where the concept holds the document."""

    def rows(edges: Membership) -> Sparse:
        prefix = concept_key(thesaurus.name, "")
        pairs = [
            (concept, row)
            for row, key in enumerate(edges.names)
            if key.startswith(prefix)
            and (concept := thesaurus.index(key[len(prefix) :])) is not None
        ]
        shape = len(thesaurus), len(edges.names)
        return sparse([c for c, _ in pairs], [row for _, row in pairs], shape) @ edges.counts

    def build() -> Sparse:
        first, *rest = map(rows, _concept_edges(snapshot, by))
        held: Sparse = sum(rest, first).sign()
        held.sort_indices()
        return held

    return snapshot.derive(("concepts", thesaurus.name, thesaurus.fingerprint, by), build)


def _concept_edges(snapshot: Snapshot, by: By) -> list[Membership]:
    edges = {"mention": snapshot.mentions, "subject": snapshot.subjects}
    if by != "both" and by not in edges:
        raise InputError(f"A concept holds documents by mention, subject or both, not by {by!r}.")
    return list(edges.values()) if by == "both" else [edges[by]]


def _documents_by_value(graph: Graph, snapshot: Snapshot, field: str) -> dict[str, list[int]]:
    def build() -> dict[str, list[int]]:
        holders = defaultdict(list)
        for at, value in field_values(graph, snapshot, field).items():
            for text in _as_texts(value):
                holders[text].append(at)
        return dict(holders)

    return snapshot.derive(("field", column_name(field)), build)


def _as_texts(value: Any) -> list[str]:
    """Values compare as text, so `year=1987` fits a number from JSON and a cell from CSV alike."""
    if isinstance(value, list | tuple | set | frozenset):
        return [text for item in value for text in _as_texts(item)]
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return [text.removesuffix(".0")]
