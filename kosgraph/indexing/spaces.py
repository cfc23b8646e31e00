"""Keep EXEMPLAR edges, encodings, NEAR edges and the copies of vectors up to date."""

from collections.abc import Mapping, Sequence
from shlex import quote

from kosgraph.errors import counted, listed
from kosgraph.graph.cache import digest
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.indexing import space_edges
from kosgraph.indexing.encodings import encode_corpus
from kosgraph.indexing.vector_properties import (
    copy_document_vectors,
    copy_exemplar_vectors,
    remove_document_vectors,
)
from kosgraph.loaders.space import drop_space
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import task
from kosgraph.queries.angles import exemplars
from kosgraph.queries.angles.coordinates import near_concepts
from kosgraph.queries.angles.documents import vectors_of_documents
from kosgraph.queries.angles.spaces import ModelSpace, VectorSpace, open_space
from kosgraph.store.axes import delete_axis
from kosgraph.store.documents import document_ids, missing_ids
from kosgraph.store.embeddings import computed_spaces
from kosgraph.store.exemplars import stored_choices
from kosgraph.store.snapshots import changed_since
from kosgraph.store.thesauri import thesauri_of, thesaurus


def index_spaces(
    graph: Graph, corpus: str, more: Sequence[str] = (), *, everything: bool = False
) -> None:
    """Index a corpus by its spaces and by `more`. Called under its lock after every change.

    An INDEXED_BY edge stores the fingerprint of the space and its exemplars, and the corpus's
    revision at the last complete run. Only the documents that changed since then are processed.
    """
    catalog = graph.probe()
    entry = catalog.get("Corpus", corpus)
    links = {link.name: link.properties for link in entry.links if link.kind == "Space"}
    fingerprints, behind = {}, False
    for name in (one.name for one in computed_spaces(catalog) if one.name in (*more, *links)):
        space, link = open_space(graph, catalog, name), links.get(name, {})
        frames = [
            (one, exemplars.exemplars(graph, catalog, space, one))
            for one in thesauri_of(graph, catalog, corpus)
        ]
        fingerprints[name] = digest(
            space.version, space.language, [(one.name, own.fingerprint) for one, own in frames]
        )
        changed = None
        if link.get("fingerprint") == fingerprints[name] and not everything:
            if link["stamp"] == entry.stamp:
                continue
            changed = changed_since(graph, catalog, corpus, link["revision"], link["stamp"])
        if changed is None:
            space_edges.start_indexing(graph, corpus, name)
            for one, _ in frames if isinstance(space, ModelSpace) else ():
                copy_exemplar_vectors(graph, space, one.name)
            ids = document_ids(graph, corpus)
        else:
            ids = sorted(changed.difference(missing_ids(graph, corpus, list(changed))))
        if isinstance(space, ModelSpace):
            encode_corpus(graph, space, corpus, ids)
        if frames:
            _link_near(graph, corpus, space, frames, ids)
        behind = True
    if behind:
        space_edges.finish_indexing(graph, corpus, fingerprints)
    copy_document_vectors(graph, corpus, everything=everything)


def follow_space(graph: Graph, space: str) -> None:
    """Update the exemplars and every indexed corpus after a space has changed."""
    renew_exemplars(graph, space=space)
    for corpus in graph.probe().corpora_indexed_by("Space", space):
        with graph.lock("Corpus", corpus) as catalog:
            if catalog.find("Corpus", corpus):
                index_spaces(graph, corpus)


def renew_exemplars(
    graph: Graph, *, space: str | None = None, vocabulary: str | None = None
) -> None:
    """Write the EXEMPLAR edges that are out of date: all, or one space's, or one vocabulary's."""
    for name in [space] if space else [entry.name for entry in computed_spaces(graph.probe())]:
        with graph.lock("Space", name) as catalog:
            for entry in catalog.all("Vocabulary") if catalog.find("Space", name) else ():
                if vocabulary in (None, entry.name):
                    concepts = thesaurus(graph, catalog, entry.name)
                    opened = open_space(graph, catalog, name)
                    _write_exemplars(graph, catalog, opened, concepts)
                    copy_exemplar_vectors(graph, opened, entry.name)


def write_pins(
    graph: Graph, space: VectorSpace, concepts: Thesaurus, keys: Mapping[str, str | None]
) -> None:
    """Pin keys by URI. None returns a concept to its label. The caller holds the space's lock."""
    pinned = {uri: key for uri, key in keys.items() if key}
    labels = exemplars.found_keys(space, concepts) if len(pinned) < len(keys) else {}
    released = {uri: labels.get(uri) for uri in keys if uri not in pinned}

    def write(tx: Transaction) -> None:
        space_edges.replace_exemplars(tx, space.name, concepts.name, pinned, pinned=True)
        space_edges.replace_exemplars(tx, space.name, concepts.name, released, pinned=False)
        tx.touch("Space", space.name)

    graph.write(write)


def remove_space(graph: Graph, space: str, axes: Sequence[str]) -> None:
    """Delete a space with its axes and its edges in every corpus. The caller holds its lock."""
    for axis in axes:
        with graph.lock("Axis", axis) as catalog:
            delete_axis(graph, catalog, axis)
    graph.write(lambda tx: tx.touch("Space", space, {"ready": False}))
    for corpus in graph.probe().corpora_indexed_by("Space", space):
        with graph.lock("Corpus", corpus):
            remove_document_vectors(graph, corpus, space)
            space_edges.release_space(graph, corpus, space)
    drop_space(graph, space)


def loss_of_pins(graph: Graph, space: str, vocabulary: str) -> str:
    """A sentence for the question before a drop, with a leading space; empty if there are none."""
    choices = stored_choices(graph, space, vocabulary).values()
    if not (keys := sorted(choice.key for choice in choices if choice.pinned)):
        return ""
    return (
        f" It deletes {counted(len(keys), 'pin')} of {vocabulary} in {space} ({listed(keys)}), "
        f"which `kosgraph space exemplars {quote(space)} --vocab {quote(vocabulary)} --csv FILE` "
        "saves."
    )


def _write_exemplars(
    graph: Graph, catalog: Catalog, space: VectorSpace, concepts: Thesaurus
) -> None:
    if exemplars.edges_are_current(catalog, space, concepts):
        return
    stored = stored_choices(graph, space.name, concepts.name)
    wanted = exemplars.renewed_choices(stored, space, concepts)
    changes: dict[str, str | None] = dict.fromkeys(stored.keys() - wanted.keys())
    changes |= {uri: choice.key for uri, choice in wanted.items() if stored.get(uri) != choice}
    if changes:
        space_edges.mark_exemplars(graph, space.name, concepts.name, None)
        space_edges.write_found_exemplars(graph, space.name, concepts.name, changes)
    edition = exemplars.edition(catalog, space, concepts)
    space_edges.mark_exemplars(graph, space.name, concepts.name, edition)


def _link_near(
    graph: Graph,
    corpus: str,
    space: VectorSpace,
    frames: Sequence[tuple[Thesaurus, exemplars.Exemplars]],
    ids: Sequence[str],
) -> None:
    with task(f"Indexing {corpus} by {space.name}", len(ids)) as advance:
        placed = vectors_of_documents(space, corpus, ids)
        for near in graph.workers.map(near_concepts, frames, placed):
            space_edges.write_near(graph, corpus, space.name, near)
            advance(len(near))
