"""Find the concepts that a query names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kosgraph.arrays import positions
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.search.results import LabelledConcept
from kosgraph.queries.translation.learning import cached_for
from kosgraph.text.labels import LabelMatcher, unqualified
from kosgraph.text.stems import stems
from kosgraph.text.words import UNSPACED, words


class QueryConcept(NamedTuple):
    """A concept in a query. Concepts that match the same words divide a weight of 1 equally."""

    thesaurus: int
    concept: int
    written: str
    weight: float


@dataclass(frozen=True)
class LabelIndex:
    """An inverted index of labels, which finds the few labels that a text may contain.

    Building a matcher for all labels would take most of a command's time.
    """

    language: str
    keys: list[str]  # sorted; each label's key is its rarest unit
    entries: list[str]  # for each key, lines of: units, thesaurus, concept, label
    # A cache, because finding a concept's preferred label is slow.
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
        ambiguity = Counter((found.start, found.end) for found in mentions.values())
        keys = list(concepts)
        return [
            QueryConcept(*keys[number], text[start:end], 1 / ambiguity[start, end])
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
        lines = defaultdict(list)
        for units, number, concept, label in labels:
            line = f"{' '.join(units)}\t{number}\t{concept}\t{label}"
            lines[min(units, key=frequency.__getitem__)].append(line)
        keys = sorted(lines)
        return LabelIndex(language, keys, ["\n".join(lines[key]) for key in keys])

    if not thesauri:
        return LabelIndex(language, [], [])
    return cached_for(graph, thesauri, f"labels in {language}", LabelIndex, build)


def _units(text: str, language: str) -> set[str]:
    """The stems of a text, or its characters if the script does not separate words with spaces."""
    found = stems(words(text), language)
    return {unit for stem in found for unit in (stem if UNSPACED.match(stem) else [stem])}
