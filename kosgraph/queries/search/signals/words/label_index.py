"""Find the concepts that a query names, and the places where a hit mentions them."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.search.evidence import LabelledConcept
from kosgraph.queries.translation.learning import cached_for
from kosgraph.text.labels import LabelTable
from kosgraph.text.mentions.matcher import Mention


class QueryConcept(NamedTuple):
    """A concept in a query. Concepts that match the same words divide a weight of 1 equally."""

    thesaurus: int
    concept: int
    written: str
    weight: float


class LabelIndex:
    """The matchers of some thesauri, for queries in one language and hits in any.

    Their tables are cached on disk, because building one would take most of a command's time.
    """

    def __init__(self, graph: Graph, thesauri: Sequence[Thesaurus], language: str) -> None:
        self._graph: Graph | None = graph
        self._thesauri, self.language = thesauri, language
        # A cache, because finding a concept's preferred label is slow.
        self.records: dict[tuple[int, int, str], LabelledConcept] = {}

    def __getstate__(self) -> dict[str, object]:
        """A worker has no connection, and builds the tables itself."""
        return vars(self) | {"_graph": None}

    def find(self, text: str) -> list[QueryConcept]:
        mentions = {
            (number, one.concept): one
            for number in range(len(self._thesauri))
            for one in self.mentions(number, text, self.language)
        }
        ambiguity = Counter((one.start, one.end) for one in mentions.values())
        return [
            QueryConcept(*key, text[start:end], 1 / ambiguity[start, end])
            for key, (_, _, start, end) in mentions.items()
        ]

    def mentions(self, number: int, text: str, language: str) -> list[Mention]:
        """What the thesaurus with this number finds in a text, as it does during a load."""
        graph, source = self._graph, self._thesauri[number]

        def cached(build: Callable[[], LabelTable]) -> LabelTable:
            what = f"labels in {language}"
            return cached_for(graph, [source], what, LabelTable, build) if graph else build()

        return source.matcher(language, cached).find(text)
