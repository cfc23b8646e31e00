"""The entry point of the Python API. Handles are imported on first use, for a quick start."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from kosgraph.graph.address import Address, configured_address
from kosgraph.graph.connection import Graph
from kosgraph.graph.home import home_folder
from kosgraph.graph.probe import OutsideWrites
from kosgraph.records import Results
from kosgraph.settings import one_of
from kosgraph.store.cypher import CypherResult, run_cypher

if TYPE_CHECKING:
    from kosgraph.queries.corpus_summary import CorpusSummary
    from kosgraph.queries.sets.vectors import WeightedSets
    from kosgraph.service.api.axis import Axes
    from kosgraph.service.api.corpus import Corpus
    from kosgraph.service.api.dictionary import DictionaryHandle, DictionarySummary
    from kosgraph.service.api.space import Space, SpaceSummary
    from kosgraph.service.api.suggest import Suggester
    from kosgraph.service.api.vocabulary import Vocabulary, VocabularySummary


def connect(
    uri: str | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    home: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    outside_writes: OutsideWrites | None = None,
) -> Connection:
    """Connect to a knowledge graph.

    Args:
        uri: The address of a Neo4j server. Default: KOSGRAPH_NEO4J_URI. Without either, the
            private server is used, and is downloaded and started if needed.
        username: The user of that server. Default: KOSGRAPH_NEO4J_USERNAME, or `neo4j`.
        password: That user's password. Default: KOSGRAPH_NEO4J_PASSWORD.
        database: The database on that server. Default: KOSGRAPH_NEO4J_DATABASE, or its default.
        home: The folder of the private server and the cache. Default: KOSGRAPH_HOME, or the user's
            data folder.
        scheduler: The address of a Dask cluster for text analysis, encoding and batches of queries.
        outside_writes: `unrelated` says that other programs leave kosgraph's nodes alone, so that
            nothing is read again after their writes. Default: KOSGRAPH_OUTSIDE_WRITES, or `any`.

    Example:
        with kosgraph.connect() as connection:
            print(connection.corpora())
    """
    address = configured_address(uri, username, password, database)
    outside_writes = one_of(get_args(OutsideWrites), "KOSGRAPH_OUTSIDE_WRITES", outside_writes)
    return Connection(open_graph(home_folder(home), address, scheduler, outside_writes))


def open_graph(
    home: Path,
    address: Address | None = None,
    scheduler: str | None = None,
    outside_writes: OutsideWrites = "any",
) -> Graph:
    """Connect, and upgrade what an earlier release stored."""
    graph = Graph(home, address, scheduler, outside_writes)
    if graph.needs_upgrade:
        from kosgraph.indexing.migration import upgrade

        with ExitStack() as on_failure:
            on_failure.callback(graph.close)
            upgrade(graph)
            on_failure.pop_all()
    return graph


class Connection:
    """A connection to a knowledge graph, which `connect` returns. It is thread-safe."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def corpus(self, name: str) -> Corpus:
        """Return the handle of a corpus.

        Args:
            name: Its name. If it does not exist yet, the first load creates it.
        """
        from kosgraph.service.api.corpus import Corpus

        return Corpus(self.graph, name)

    def vocabulary(self, name: str) -> Vocabulary:
        """Return the handle of a vocabulary.

        Args:
            name: Its name. If it does not exist yet, the first load creates it.
        """
        from kosgraph.service.api.vocabulary import Vocabulary

        return Vocabulary(self.graph, name)

    def dictionary(self, name: str) -> DictionaryHandle:
        """Return the handle of a dictionary.

        Args:
            name: Its name. If it does not exist yet, the first load creates it.
        """
        from kosgraph.service.api.dictionary import DictionaryHandle

        return DictionaryHandle(self.graph, name)

    def space(self, name: str) -> Space:
        """Return the handle of a vector space.

        Args:
            name: Its name. If it does not exist yet, the first load creates it.
        """
        from kosgraph.service.api.space import Space

        return Space(self.graph, name)

    def suggester(self, vocab: str, corpus: str | None = None) -> Suggester:
        """Return a suggester of subjects.

        Args:
            vocab: The vocabulary whose concepts are suggested.
            corpus: A corpus whose documents' subjects serve as the training set. Without one,
                suggestions are based on the labels alone.
        """
        from kosgraph.service.api.suggest import Suggester

        return Suggester(self.graph, vocab, corpus)

    @property
    def axes(self) -> Axes:
        """The axes between opposing words, on which texts can be scored."""
        from kosgraph.service.api.axis import Axes

        return Axes(self.graph)

    def corpora(self) -> Results[CorpusSummary]:
        """List the corpora."""
        from kosgraph.queries.corpus_summary import summarise_corpus

        entries = self.graph.probe().all("Corpus")
        return Results(tuple(summarise_corpus(self.graph, entry) for entry in entries))

    def vocabularies(self) -> Results[VocabularySummary]:
        """List the vocabularies."""
        from kosgraph.service.api.vocabulary import list_vocabularies

        return list_vocabularies(self.graph)

    def dictionaries(self) -> Results[DictionarySummary]:
        """List the dictionaries."""
        from kosgraph.service.api.dictionary import list_dictionaries

        return list_dictionaries(self.graph)

    def spaces(self) -> Results[SpaceSummary]:
        """List the vector spaces."""
        from kosgraph.service.api.space import list_spaces

        return list_spaces(self.graph)

    def weighted_sets(
        self, words: Sequence[str], *, space: str, distance: str = "euclidean"
    ) -> WeightedSets:
        """Construct weighted sets whose metric q equals the distances between words' vectors.

        Args:
            words: The words to construct sets for.
            space: The space that has their vectors.
            distance: The distance between vectors: `euclidean` or `cosine`.
        """
        from kosgraph.queries.angles.spaces import word_vectors
        from kosgraph.queries.sets.vectors import check_word_count, weighted_sets

        check_word_count(words)
        return weighted_sets(
            words, word_vectors(self.graph, self.graph.probe(), space, words), distance
        )

    def cypher(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> CypherResult:
        """Run a Cypher query.

        Args:
            query: The query.
            parameters: The values of its `$name` parameters.
            write: Allow the query to change the graph.

        Example:
            query = "MATCH (d:Document {corpus: $corpus}) RETURN count(d) AS documents"
            print(kg.cypher(query, {"corpus": "demo"}).rows[0]["documents"])
        """
        return run_cypher(self.graph, query, parameters or {}, write=write)

    def close(self) -> None:
        """Close the connection. The private server stops by itself when it has been idle."""
        self.graph.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
