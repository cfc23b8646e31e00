"""Rank a vocabulary's concepts for texts in one language."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, positions, sparse, top
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.subjects.analysis import AnalysedTexts, analyse
from kosgraph.queries.subjects.features import CandidateFeatures, candidate_features
from kosgraph.queries.subjects.index import BagsOfWords, SubjectIndex
from kosgraph.queries.subjects.network import load_network
from kosgraph.queries.translation.corpus_translator import CorpusTranslator
from kosgraph.queries.translation.links import Links
from kosgraph.text.labels import unqualified

_DIGITS = 6
_CHARACTERS_PER_BATCH = 4000
_PAIRS_PER_BATCH = 1 << 19  # (text, concept) pairs

RankedConcepts = tuple[Ints, Floats]  # concepts and their scores, the best first


@dataclass(frozen=True)
class SubjectRanker:
    """Contains only data and no connection, so that it can be sent to workers.

    Attributes:
        translator: Translates words into the corpus's main language, if that is another language.
        native_share: The share of `language` among the documents in it and in the main language.
    """

    thesaurus: Thesaurus
    language: str
    index: SubjectIndex
    translator: CorpusTranslator | None = None
    native_share: float = 1.0

    def batches(self, texts: Sequence[str]) -> Iterator[Sequence[str]]:
        """Split the texts into batches that need little memory."""
        limit, start, length = _PAIRS_PER_BATCH // len(self.thesaurus) + 1, 0, 0
        for stop, text in enumerate(texts, 1):
            length += len(text)
            if stop - start == limit or length > _CHARACTERS_PER_BATCH or stop == len(texts):
                yield texts[start:stop]
                start, length = stop, 0

    def features(
        self, texts: Sequence[str], allowed: Mask | None = None
    ) -> tuple[AnalysedTexts, CandidateFeatures]:
        matcher = self.thesaurus.matcher(self.language)
        analysed = analyse(texts, self.index, matcher, self._translate if self.translator else None)
        return analysed, candidate_features(self.index, analysed, self.native_share, allowed)

    def rank(self, features: CandidateFeatures, k: int, allowed: Mask) -> Iterator[RankedConcepts]:
        """The k most probable of the allowed concepts for each text."""
        scores = load_network(features.names).probabilities(features.values)
        scores = np.where(allowed[features.candidates], scores.astype(float).round(_DIGITS), -1)
        order = np.arange(len(scores))[:, None], np.argsort(-scores, 1, kind="stable")[:, :k]
        best, best_scores = features.candidates[order], scores[order]
        for text, count in enumerate((scores >= 0).sum(1).tolist()):
            ranked = best[text, :count], best_scores[text, :count]
            yield ranked if count >= k else _extended(ranked, features.proposal[text], allowed, k)

    def _translate(self, words: Sequence[str]) -> Links:
        assert self.translator
        links = self.translator.translate(words).links
        return links._replace(end=self._stem_of[links.end]).only(self._stem_of[links.end] >= 0)

    @cached_property
    def _stem_of(self) -> Ints:
        return positions(self.index.stems, self.translator.lexicon.stems if self.translator else [])


def main_language(counts: Mapping[str, int], language: str) -> tuple[str | None, float]:
    """The commonest language, if it has more documents than `language`, and the `native_share`."""
    best = min(counts, key=lambda one: (-counts[one], one), default="")
    own = counts.get(language, 0)
    if counts.get(best, 0) == own:
        return None, 1.0
    return best, own / (own + counts[best])


def label_bags(thesaurus: Thesaurus, languages: Sequence[str]) -> BagsOfWords:
    labels = [(*label, lang) for lang in languages for label in thesaurus.labels_in(lang)]
    concepts = sparse(range(len(labels)), [row[0] for row in labels], (len(labels), len(thesaurus)))
    texts = [unqualified(row[1]) for row in labels]
    return BagsOfWords.of(texts, [row[2] for row in labels], concepts)


def _extended(ranked: RankedConcepts, proposal: Floats, allowed: Mask, k: int) -> RankedConcepts:
    """Fill a short ranking in the order of the rough proposal. Scores fall with the rank."""
    (concepts, scores), rest = ranked, allowed.copy()
    rest[concepts] = False
    others, done = np.flatnonzero(rest), len(concepts)
    more = others[top(proposal[others], k - done)]
    more_scores = scores.min(initial=1) * done / (done + 1 + np.arange(len(more)))
    return np.append(concepts, more), np.append(scores, more_scores.round(_DIGITS))
