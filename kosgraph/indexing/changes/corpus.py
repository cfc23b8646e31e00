"""Load documents into a corpus, or index it again, with everything that is derived from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from kosgraph.bulk import in_bulk
from kosgraph.errors import InputError, listed, require_confirmation
from kosgraph.graph.catalog import Catalog, check_name
from kosgraph.graph.connection import Graph
from kosgraph.indexing.changes.corpus_report import CorpusChange
from kosgraph.indexing.changes.embeddings import EmbeddingLoad
from kosgraph.indexing.changes.repeated_load import remember_load
from kosgraph.indexing.mentions import link_vocabularies
from kosgraph.indexing.spaces import index_spaces, renew_exemplars
from kosgraph.indexing.vector_properties import remove_document_vectors, request_document_vectors
from kosgraph.indexing.vocabularies import all_thesauri, catch_up, index_vocabularies
from kosgraph.loaders.corpus import adoption
from kosgraph.loaders.corpus.removal import remove_documents
from kosgraph.loaders.corpus.staging import Staging
from kosgraph.loaders.corpus.writing import create_corpus, overwritten_user_nodes, write_documents
from kosgraph.loaders.dictionary import link_dictionaries
from kosgraph.store.axes import remove_outdated_scores
from kosgraph.store.documents import Document, document_count, document_ids
from kosgraph.store.embeddings import is_supplied

_EXAMPLES = 5
_FEW_DOCUMENTS = 100


class LoadOptions(NamedTuple):
    vocabularies: list[str]
    spaces: list[str]
    dictionaries: list[str]
    sync: bool
    confirm: bool


@in_bulk()
def load_documents(
    graph: Graph,
    name: str,
    documents: Iterable[Document],
    options: LoadOptions,
    remedy: str,
    request: str | None = None,
    embeddings: EmbeddingLoad | None = None,
) -> CorpusChange:
    """`remedy` is the advice if no document has text, and `request` identifies a load of files."""

    def mark_unfinished(unfinished: bool | None) -> None:
        graph.write(lambda tx: tx.annotate("Corpus", name, {"unfinished": unfinished}))

    check_name("Corpus", name)
    spaces = [one for one in options.spaces if not embeddings or one != embeddings.space]
    _require(graph.probe(), name, options.vocabularies, spaces, options.dictionaries)
    with (
        Staging(embeddings.checked(documents) if embeddings else documents) as staging,
        embeddings.lock() if embeddings else nullcontext(),
        graph.lock("Corpus", name) as catalog,
    ):
        if staging.empty and not staging:
            raise InputError(f"No document has any text. {remedy}")
        if embeddings:
            embeddings.require_unchanged(catalog)
        thesauri = all_thesauri(graph, catalog, name, options.vocabularies)
        # Small additions, as from a back end, neither set nor clear the `unfinished` flag.
        tracked = request is not None or len(staging) > _FEW_DOCUMENTS
        surplus = []
        if catalog.find("Corpus", name):
            surplus = _confirmed_surplus(graph, name, staging, options)
            if tracked:
                mark_unfinished(True)
        else:
            start = {"lang": staging.commonest_language(), "unfinished": tracked or None}
            create_corpus(graph, catalog, name, start)
            link_vocabularies(graph, name, thesauri, up_to_date=True)
            catalog = graph.probe()
        if embeddings:
            catalog = embeddings.link(catalog)
        link_dictionaries(graph, catalog.get("Corpus", name), options.dictionaries)
        renewal = index_vocabularies(graph, catalog.get("Corpus", name), thesauri)
        tally = write_documents(graph, catalog, name, staging, thesauri)
        removed = remove_documents(graph, name, surplus)
        catch_up(graph, name)
        index_spaces(graph, name, spaces)
        if tracked:
            mark_unfinished(None)
        change = CorpusChange(
            name,
            document_count(graph, name),
            added=tally.added,
            replaced=tally.replaced,
            unchanged=tally.unchanged,
            removed=removed,
            reindexed=renewal.documents,
            languages=dict(tally.languages.most_common()),
            guessed_languages=staging.guessed,
            without_text=staging.empty,
            only_titles=staging.only_titles,
            without_vector=embeddings.documents_left_out() if embeddings else 0,
            metadata=tuple(sorted(staging.meta_names)),
            repeated_ids=len(staging.repeated),
            repeated_examples=_examples(Counter(staging.repeated)),
            unknown_subjects=tally.unknown_subjects.total(),
            unknown_examples=_examples(tally.unknown_subjects),
        )
        if request:
            remember_load(graph, catalog.epoch, request, change)
        return change


@in_bulk()
def index_corpus(
    graph: Graph,
    name: str,
    vocabularies: list[str],
    spaces: list[str],
    dictionaries: Sequence[str] = (),
    unwanted_dictionaries: Sequence[str] = (),
    vectors: Sequence[str] = (),
    unwanted_vectors: Sequence[str] = (),
) -> CorpusChange:
    """Change what a corpus is indexed by. With no change, check all that is derived.

    Documents that were created in Cypher join the corpus, which is created if need be.
    """
    spaces, all_dictionaries = [*spaces, *vectors], [*dictionaries, *unwanted_dictionaries]
    everything = not (vocabularies or spaces or all_dictionaries or unwanted_vectors)
    graph.announce_edit()
    if everything and (known := graph.probe().find("Corpus", name)):
        for vocabulary in known.indexed_by("Vocabulary"):
            renew_exemplars(graph, vocabulary=vocabulary)
    with graph.lock("Corpus", name) as catalog:
        _require(catalog, name, vocabularies, [*spaces, *unwanted_vectors], all_dictionaries)
        adoption.require_corpus(graph, catalog, name)
        catalog, newcomers = graph.probe(), adoption.documents_outside(graph, name)
        entry, everything = catalog.get("Corpus", name), everything or bool(newcomers)
        adoption.fill_in_languages(graph, catalog, name, newcomers)
        link_dictionaries(graph, entry, dictionaries, unwanted_dictionaries)
        thesauri = all_thesauri(graph, catalog, name, vocabularies)
        renewal = index_vocabularies(graph, entry, thesauri, everything=everything)
        adoption.join_corpus(graph, name, newcomers)
        catch_up(graph, name)
        if everything:
            remove_outdated_scores(graph, catalog, name)
        for space in unwanted_vectors:
            remove_document_vectors(graph, name, space)
        index_spaces(graph, name, spaces, everything=everything)
        request_document_vectors(graph, name, vectors)
        return CorpusChange(
            name,
            document_count(graph, name),
            added=len(newcomers),
            reindexed=renewal.documents,
            unknown_subjects=renewal.unknown_subjects.total(),
            unknown_examples=_examples(renewal.unknown_subjects),
        )


def _confirmed_surplus(
    graph: Graph, name: str, staging: Staging, options: LoadOptions
) -> list[str]:
    """The ids that `sync` removes. Raises if the load would lose much and was not confirmed."""
    stored = document_ids(graph, name) if options.sync else []
    surplus, losses = [id_ for id_ in stored if id_ not in staging], []
    if 2 * len(surplus) > len(stored):
        losses.append(f"This removes {len(surplus):,} of the {len(stored):,} documents of {name}.")
    if own := overwritten_user_nodes(graph, name, staging):
        losses.append(f"This overwrites properties of nodes that you created: {listed(own)}.")
    if losses:
        require_confirmation(options.confirm, " ".join(losses))
    return surplus


def _require(
    catalog: Catalog,
    corpus: str,
    vocabularies: list[str],
    spaces: list[str],
    dictionaries: list[str],
) -> None:
    for vocabulary in vocabularies:
        catalog.get("Vocabulary", vocabulary)
    for space in spaces:
        users = catalog.corpora_indexed_by("Space", space)
        if is_supplied(catalog.get("Space", space)) and corpus not in users:
            raise InputError(
                f"The space {space} holds embeddings that were computed elsewhere. Load the "
                f"documents with theirs: `corpus load … --space {space} --embedding FIELD`."
            )
    for dictionary in dictionaries:
        catalog.get("Dictionary", dictionary)


def _examples(counts: Counter[str]) -> tuple[str, ...]:
    return tuple(name for name, _ in counts.most_common(_EXAMPLES))
