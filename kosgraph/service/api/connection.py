"""The way into the Python API. Handles are imported on first use, so that commands start fast."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kosgraph.graph.address import Address, configured_address
from kosgraph.graph.connection import Graph
from kosgraph.graph.home import home_folder
from kosgraph.records import Results
from kosgraph.store.cypher import CypherResult, run_cypher

if TYPE_CHECKING:
    from kosgraph.queries.corpus_summary import CorpusSummary
    from kosgraph.queries.sets.vectors import WeightedSets
    from kosgraph.service.api.axis import Axes
    from kosgraph.service.api.corpus import Corpus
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
) -> Connection:
    """Connect to `uri`, else to KOSGRAPH_NEO4J_URI, else to the private server in `home`.

    The private server is fetched and started if need be. `scheduler` is the address of a Dask
    cluster for text analysis, encoding and batches of queries.
    """
    address = configured_address(uri, username, password, database)
    return Connection(open_graph(home_folder(home), address, scheduler))


def open_graph(home: Path, address: Address | None = None, scheduler: str | None = None) -> Graph:
    """Connect, and upgrade what an earlier release stored."""
    graph = Graph(home, address, scheduler)
    if graph.needs_upgrade:
        from kosgraph.indexing.migration import upgrade

        with ExitStack() as on_failure:
            on_failure.callback(graph.close)
            upgrade(graph)
            on_failure.pop_all()
    return graph


class Connection:
    """One knowledge graph. Threads may share it. A name is looked up when its handle is used."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def corpus(self, name: str) -> Corpus:
        from kosgraph.service.api.corpus import Corpus

        return Corpus(self.graph, name)

    def vocabulary(self, name: str) -> Vocabulary:
        from kosgraph.service.api.vocabulary import Vocabulary

        return Vocabulary(self.graph, name)

    def space(self, name: str) -> Space:
        from kosgraph.service.api.space import Space

        return Space(self.graph, name)

    def suggester(self, vocab: str, corpus: str | None = None) -> Suggester:
        """Suggests a vocabulary's concepts, from its labels and from a corpus's subjects."""
        from kosgraph.service.api.suggest import Suggester

        return Suggester(self.graph, vocab, corpus)

    @property
    def axes(self) -> Axes:
        from kosgraph.service.api.axis import Axes

        return Axes(self.graph)

    def corpora(self) -> Results[CorpusSummary]:
        from kosgraph.queries.corpus_summary import summarise_corpus

        entries = self.graph.probe().all("Corpus")
        return Results(tuple(summarise_corpus(self.graph, entry) for entry in entries))

    def vocabularies(self) -> Results[VocabularySummary]:
        from kosgraph.service.api.vocabulary import list_vocabularies

        return list_vocabularies(self.graph)

    def spaces(self) -> Results[SpaceSummary]:
        from kosgraph.service.api.space import list_spaces

        return list_spaces(self.graph)

    def weighted_sets(
        self, words: Sequence[str], *, space: str, distance: str = "euclidean"
    ) -> WeightedSets:
        """Theorem 2: sets for these words whose q equals the distance of their vectors."""
        from kosgraph.queries.angles.spaces import word_vectors
        from kosgraph.queries.sets.vectors import check_word_count, weighted_sets

        check_word_count(words)
        return weighted_sets(
            words, word_vectors(self.graph, self.graph.probe(), space, words), distance
        )

    def cypher(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> CypherResult:
        """Run a query of your own. It cannot change the graph unless `write` is set."""
        return run_cypher(self.graph, query, parameters or {}, write=write)

    def close(self) -> None:
        self.graph.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
