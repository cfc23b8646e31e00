"""The concepts that a query names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kosgraph.arrays import positions
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.search.results import LabelledConcept
from kosgraph.queries.translation.learning import cache_key, version_of
from kosgraph.text.labels import LabelMatcher, unqualified
from kosgraph.text.stems import stems
from kosgraph.text.words import UNSPACED, words


class QueryConcept(NamedTuple):
    """A concept in a query. Concepts that the same words name share a weight of 1."""

    thesaurus: int
    concept: int
    written: str
    weight: float


@dataclass(frozen=True)
class LabelIndex:
    """Narrows all labels down to the few that a text might hold.

    Building a matcher for whole thesauri would take most of a command's time.
    """

    language: str
    keys: list[str]  # sorted; a label is filed under its rarest unit
    entries: list[str]  # for each key, lines of: units, thesaurus, concept, label
    # Finding a concept's preferred label is slow enough to be worth remembering.
    records: dict[tuple[int, int, str], LabelledConcept] = field(default_factory=dict, init=False)

    def find(self, text: str) -> list[QueryConcept]:
        units = _units(text, self.language)
        labels = []
        concepts: dict[tuple[int, int], int] = {}
        for at in positions(self.keys, sorted(units)).tolist():
            for line in self.entries[at].split("\n") if at >= 0 else ():
                needed, thesaurus, concept, label = line.split("\t")
                if units.issuperset(needed.split()):
                    number = concepts.setdefault((int(thesaurus), int(concept)), len(concepts))
                    labels.append((number, label))
        if not labels:
            return []
        mentions = {
            found.concept: found for found in LabelMatcher(labels, self.language).find(text)
        }
        rivals = Counter((found.start, found.end) for found in mentions.values())
        owners = list(concepts)
        return [
            QueryConcept(*owners[number], text[start:end], 1 / rivals[start, end])
            for number, _, start, end in mentions.values()
        ]


def label_index(graph: Graph, thesauri: Sequence[Thesaurus], language: str) -> LabelIndex:
    def build() -> LabelIndex:
        labels = [
            (units, number, concept, " ".join(label.split()))
            for number, thesaurus in enumerate(thesauri)
            for concept, label in thesaurus.labels_in(language)
            if (units := sorted(_units(unqualified(label), language)))
        ]
        frequency = Counter(unit for units, *_ in labels for unit in units)
        filed = defaultdict(list)
        for units, number, concept, label in labels:
            line = f"{' '.join(units)}\t{number}\t{concept}\t{label}"
            filed[min(units, key=frequency.__getitem__)].append(line)
        keys = sorted(filed)
        return LabelIndex(language, keys, ["\n".join(filed[key]) for key in keys])

    if not thesauri:
        return LabelIndex(language, [], [])
    key = cache_key(thesauri, f"labels in {language}")
    return graph.cache.get(key, version_of(thesauri), LabelIndex, build)


def _units(text: str, language: str) -> set[str]:
    """Stems, or characters where no spaces part words."""
    found = stems(words(text), language)
    return {unit for stem in found for unit in (stem if UNSPACED.match(stem) else [stem])}
