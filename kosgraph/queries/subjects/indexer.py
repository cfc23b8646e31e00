"""Rank a vocabulary's concepts for texts of one language. It holds data and no connection."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, positions, sparse, top
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.subjects.index import Bags, Index
from kosgraph.queries.subjects.network import shipped
from kosgraph.queries.subjects.reading import AnalysedTexts, read
from kosgraph.queries.subjects.signals import Signals, measure
from kosgraph.queries.translation.corpus_translator import CorpusTranslator
from kosgraph.queries.translation.links import Links
from kosgraph.text.labels import unqualified

_DIGITS = 6
_CHARACTERS_A_BATCH = 4000
_PAIRS_A_BATCH = 1 << 19  # of a text and a concept


class ConceptRanking(NamedTuple):
    concepts: Ints
    scores: Floats


@dataclass(frozen=True)
class Indexer:
    """`bridge` leads to the corpus's main language, and `native` is how little that matters."""

    thesaurus: Thesaurus
    language: str
    index: Index
    bridge: CorpusTranslator | None = None
    native: float = 1.0

    def batches(self, texts: Sequence[str]) -> Iterator[Sequence[str]]:
        """As many texts at a time as fit in little memory."""
        most, start, length = _PAIRS_A_BATCH // len(self.thesaurus) + 1, 0, 0
        for stop, text in enumerate(texts, 1):
            length += len(text)
            if stop - start == most or length > _CHARACTERS_A_BATCH or stop == len(texts):
                yield texts[start:stop]
                start, length = stop, 0

    def examine(
        self, texts: Sequence[str], allowed: Mask | None = None
    ) -> tuple[AnalysedTexts, Signals]:
        matcher = self.thesaurus.matcher(self.language)
        reading = read(texts, self.index, matcher, self._translate if self.bridge else None)
        return reading, measure(self.index, reading, self.native, allowed)

    def rank(self, signals: Signals, k: int, allowed: Mask) -> list[ConceptRanking]:
        """The k likeliest of the allowed concepts for each text."""
        candidates, each = signals.candidates, np.arange(len(signals.candidates))[:, None]
        scores = shipped().probabilities(signals.features).astype(float).round(_DIGITS)
        scores[~allowed[candidates]] = -1
        order = np.argsort(-scores, 1, kind="stable")[:, :k]
        judged = (scores >= 0).sum(1).tolist()
        rankings = []
        for text, row in enumerate(
            map(ConceptRanking, candidates[each, order], scores[each, order])
        ):
            if judged[text] < k:
                row = ConceptRanking(row.concepts[: judged[text]], row.scores[: judged[text]])
                row = _extended(row, signals.proposal[text], allowed, k)
            rankings.append(row)
        return rankings

    def _translate(self, words: Sequence[str]) -> Links:
        assert self.bridge
        links = self.bridge.translate(words).links
        return links._replace(end=self._stem_of[links.end]).only(self._stem_of[links.end] >= 0)

    @cached_property
    def _stem_of(self) -> Ints:
        return positions(self.index.stems, self.bridge.lexicon.stems if self.bridge else [])


def better_language(counts: Mapping[str, int], language: str) -> tuple[str | None, float]:
    """The commonest language if it has more documents than `language`, and the latter's share."""
    best = min(counts, key=lambda one: (-counts[one], one), default="")
    own = counts.get(language, 0)
    if counts.get(best, 0) == own:
        return None, 1.0
    return best, own / (own + counts[best])


def label_bags(thesaurus: Thesaurus, languages: Sequence[str]) -> Bags:
    named = [
        (*label, language) for language in languages for label in thesaurus.labels_in(language)
    ]
    concepts = sparse(range(len(named)), [row[0] for row in named], (len(named), len(thesaurus)))
    return Bags.of([unqualified(row[1]) for row in named], [row[2] for row in named], concepts)


def _extended(judged: ConceptRanking, proposal: Floats, allowed: Mask, k: int) -> ConceptRanking:
    """Past the candidates the rough proposal gives the order, and scores fall with the rank."""
    rest = allowed.copy()
    rest[judged.concepts] = False
    concepts, done = np.flatnonzero(rest), len(judged.concepts)
    more = concepts[top(proposal[concepts], k - done)]
    scores = judged.scores.min(initial=1) * done / (done + 1 + np.arange(len(more)))
    return ConceptRanking(
        np.append(judged.concepts, more), np.append(judged.scores, scores.round(_DIGITS))
    )
