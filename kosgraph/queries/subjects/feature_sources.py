"""The sources of features for a concept: term sets, similar documents and labels.

Each source first adds its `share` to a rough proposal score over all concepts. Then it computes
named features for the best candidates. `at` encodes a (text, concept) pair as one number.

The network is trained on these features. After a change, run `python -m benchmarks.ranker`.
"""

import numpy as np
from scipy.sparse import csr_array

from kosgraph.arrays import Floats, Ints, Sparse, top_of_product
from kosgraph.queries.subjects.analysis import AnalysedTexts
from kosgraph.queries.subjects.index import SubjectIndex
from kosgraph.queries.translation.links import Links, cells_of, spans

_SAMPLE = 1000  # a larger set of documents is sampled, so that a large corpus is not slower
_COOCCURRENCE_SAMPLE = 300
_SMOOTHING = 10  # added to a term's document frequency, so that rare terms count less
_TITLE_WORDS = 20  # a long text's sums are scaled down to this many words
_OWN_WEIGHT = 1.5  # the total weight of a word's links to itself and to its stem
_NEIGHBOURS = 50
# A term in more documents than this, and in over 1/30 of all, is not used to find neighbours.
_MAX_FREQUENCY = 3000
_LABELS = 60
_TOP_CANDIDATES = 5


class Candidates:
    """The candidate concepts of each text. Each (text, candidate) pair has a numbered slot."""

    def __init__(self, concepts: Ints, proposed: Floats, vocabulary: int) -> None:
        self.concepts, self.proposed = concepts, proposed
        at = concepts + vocabulary * np.arange(len(concepts))[:, None]
        self._slots = np.zeros(len(concepts) * vocabulary, np.int32)
        self._slots[at.ravel()] = np.arange(1, at.size + 1)

    def among(self, at: Ints) -> tuple[Ints, Ints]:
        """The slots of the pairs in `at` that are candidates, and their positions in `at`."""
        slots = self._slots.take(at)
        kept = (slots > 0).nonzero()[0]
        return (slots[kept] - 1).astype(np.intp), kept

    def total(self, slots: Ints, values: Floats) -> Floats:
        return np.bincount(slots, values, self.concepts.size)  # type: ignore[return-value]

    def maximum(self, slots: Ints, values: Floats) -> Floats:
        largest = np.zeros(self.concepts.size, values.dtype)
        np.maximum.at(largest, slots, values)
        return largest


class TermWeights:
    """The links from the texts' words to terms, with the weights that the sources need.

    Attributes:
        title_weight: The word's weight, scaled as if the text had the length of a title.
        place_weight: A weight that is lower for later words.
        match: The exact, stemmed and fuzzy weights combined.
        tfidf: The word's component in the text's unit TF-IDF vector.
    """

    def __init__(self, index: SubjectIndex, analysed: AnalysedTexts) -> None:
        self.texts, self.term = analysed.texts, analysed.term
        self.exact, self.stemmed, self.fuzzy = analysed.exact, analysed.stemmed, analysed.fuzzy
        self.text = analysed.word_text[analysed.word]
        self.weight = analysed.word_weight[analysed.word]
        self.frequency, self.idf = index.frequency[self.term], index.idf[self.term]
        self.size = np.bincount(analysed.word_text, analysed.word_weight, self.texts)
        self.title_weight = self.weight * np.minimum(_TITLE_WORDS / self.size[self.text], 1)
        self.place_weight = 1 / (1 + 0.3 * analysed.word_place[analysed.word])
        self.match = np.maximum(self.stemmed, 0.6 * self.fuzzy) + 0.5 * self.exact

        word_idf = np.zeros(len(analysed.words))
        np.maximum.at(word_idf, analysed.word, self.idf * (self.stemmed > 0))
        known_texts = index.subjects.shape[0] + len(index.label_weight) / 2
        # An unknown word gets the IDF of a word that occurred once.
        word_idf[word_idf == 0] = np.log1p(known_texts / 2)
        squares = np.bincount(
            analysed.word_text, (word_idf * analysed.word_weight) ** 2, self.texts
        )
        self.norm = np.sqrt(squares).clip(min=1)
        rarity = np.minimum(self.idf, word_idf[analysed.word])
        self.tfidf = self.weight * rarity / self.norm[self.text]

    def best(self, weights: Floats, targets: Sparse, k: int) -> Links:
        """Links from each text to its k best columns of `targets`, whose rows are terms."""
        used = weights.nonzero()[0]
        if not (len(used) and targets.nnz):
            return Links.exact(np.empty(0, np.int32))
        shape = self.texts, targets.shape[0]
        rows = _matrix(Links(self.text[used], self.term[used], weights[used]), shape)
        return Links(*top_of_product(rows, targets, k))


class TermOverlap:
    """The overlap between the documents of a term and of a concept, such as P_term(concept)."""

    def __init__(self, index: SubjectIndex, query: TermWeights) -> None:
        self._index, self._query = index, query
        overlaps = _overlaps(index, index.documents, query.term, _SAMPLE)
        self._link, self._concept, self._mass = overlaps
        # A document is weighted by the term's weight in it, relative to the term's mean weight.
        self._scale = np.maximum(query.frequency / _SAMPLE, 1) / index.prominence[query.term]
        self.at = (query.text * index.subjects.shape[1]).take(self._link) + self._concept
        per_link = query.title_weight * query.match * self._scale / (query.frequency + _SMOOTHING)
        self.share = (per_link / _OWN_WEIGHT).take(self._link) * self._mass

    def features(self, candidates: Candidates) -> dict[str, Floats]:
        index, query = self._index, self._query
        slots, kept = candidates.among(self.at)
        link, assigned = self._link[kept], index.assigned[self._concept[kept]]
        shared, frequency = self._mass[kept] * self._scale[link], query.frequency[link]
        smooth, sharp = shared / (frequency + _SMOOTHING), shared / (frequency + 1)
        lift = np.log1p(smooth * sum(index.subjects.shape) / (assigned + 11))
        centroid = shared * index.prominence[query.term][link] / (assigned + 1) ** 0.6
        mean = query.weight / query.size[query.text]
        found = {}
        for kind, match in ("word", query.exact), ("stem", query.stemmed), ("fuzzy", query.fuzzy):
            weight = (query.title_weight * match)[link]
            found[f"{kind}_smoothed_probability"] = weight * smooth
            found[f"{kind}_probability"] = weight * sharp
            found[f"{kind}_lift"] = (mean * match)[link] * lift
            found[f"{kind}_centroid_similarity"] = (query.tfidf * match)[link] * centroid
        cosine = sharp * shared / (assigned + 2)
        found["term_set_cosine"] = (query.title_weight * query.match)[link] * cosine
        found["early_term_probability"] = (query.place_weight * query.match)[link] * smooth
        found["text_coverage"] = (query.tfidf**2 * query.stemmed)[link] * shared / (shared + 0.5)
        totals = {name: candidates.total(slots, values) for name, values in found.items()}
        best = candidates.maximum(slots, query.stemmed[link] * smooth)
        return totals | {"best_stem_probability": best}


class NearestNeighbours:
    """The subjects of the documents that are most similar to the text."""

    def __init__(self, index: SubjectIndex, query: TermWeights) -> None:
        documents, concepts = index.subjects.shape
        rare = query.frequency <= max(_MAX_FREQUENCY, documents // 30)
        weights = query.tfidf * query.match * rare / _OWN_WEIGHT
        self.near = query.best(weights, index.documents, _NEIGHBOURS)
        neighbour, cells = cells_of(index.subjects, self.near.end)
        self._text, self._similarity = (
            self.near.start[neighbour],
            self.near.weight[neighbour].astype(float),
        )
        self.at = self._text * concepts + index.subjects.indices[cells]
        self.share = 0.25 * self._similarity**2

    def features(self, candidates: Candidates) -> dict[str, Floats]:
        slots, kept = candidates.among(self.at)
        similarity = self._similarity[kept]
        all_votes = (np.bincount(self.near.start, self.near.weight**3) + 1e-3)[self._text[kept]]
        return {
            "neighbour_votes": candidates.total(slots, similarity**2),
            "close_neighbour_votes": candidates.total(slots, similarity**5),
            "neighbour_vote_share": candidates.total(slots, similarity**3 / all_votes),
            "best_neighbour_similarity": candidates.maximum(slots, similarity),
        }


class LabelCoverage:
    """How much of a label the text's words cover, in any order."""

    def __init__(self, index: SubjectIndex, query: TermWeights) -> None:
        self._query = query
        weights = (np.maximum(query.stemmed, query.fuzzy) + query.exact) * query.weight**0.3
        self._text, label, cover = query.best(weights, index.labels, _LABELS)
        self._cover, self._weight = cover.clip(max=2).astype(float), index.label_weight[label]
        self._exact = label >= len(index.label_weight) // 2
        self.at = self._text * index.subjects.shape[1] + index.label_concept[label]
        self.share = 0.01 * self._cover**2 * np.sqrt(self._weight)

    def features(self, candidates: Candidates) -> dict[str, Floats]:
        slots, kept = candidates.among(self.at)
        cover, weight, exact = self._cover[kept], self._weight[kept], self._exact[kept]
        norm = self._query.norm[self._text[kept]]
        return {
            "label_word_coverage": candidates.maximum(slots, cover**3 * exact),
            "label_stem_coverage": candidates.maximum(slots, cover**2 * ~exact),
            "label_idf_coverage": candidates.maximum(slots, cover**3 * weight / 10),
            "label_text_similarity": candidates.maximum(slots, cover * weight**0.75 / norm),
        }


class LabelMentions:
    """Complete labels in the text: how often and how early, and their precision in the corpus."""

    def __init__(self, index: SubjectIndex, analysed: AnalysedTexts) -> None:
        self._analysed, concept = analysed, analysed.mention_concept
        self._precision = (index.confirmed[concept] + 0.4) / (index.mentioned[concept] + 2)
        self.at = analysed.mention_text * index.subjects.shape[1] + concept
        self.share = 0.2 * self._precision * np.sqrt(analysed.mention_count)

    def features(self, candidates: Candidates) -> dict[str, Floats]:
        slots, kept = candidates.among(self.at)
        count, opening = self._analysed.mention_count[kept], self._analysed.mention_opening[kept]
        return {
            "mention_count": candidates.total(slots, np.log2(1 + count.clip(max=15))),
            "mention_in_opening": candidates.total(slots, np.sign(opening)),
            "mention_precision": candidates.total(slots, self._precision[kept]),
        }


def cooccurrence(index: SubjectIndex, candidates: Candidates) -> dict[str, Floats]:
    """How often a candidate is assigned together with the leaders, which are the top candidates."""
    lead = candidates.proposed[:, :_TOP_CANDIDATES] ** 2
    leaders = candidates.concepts[:, :_TOP_CANDIDATES].ravel()
    leader, concept, shared = _overlaps(index, index.about, leaders, _COOCCURRENCE_SAMPLE)
    slots, kept = candidates.among(leader // lead.shape[1] * index.subjects.shape[1] + concept)
    leader, concept = leader[kept], concept[kept]
    leader_size = index.assigned[leaders[leader]]
    weight = (lead / (lead.sum(1, keepdims=True) + 1e-9)).ravel()[leader]
    shared = shared[kept] * weight * (concept != leaders[leader])
    shared *= np.maximum(leader_size / _COOCCURRENCE_SAMPLE, 1)
    return {
        "probability_given_leaders": candidates.total(slots, shared / (leader_size + 5)),
        "probability_of_leaders": candidates.total(slots, shared / (index.assigned[concept] + 5)),
    }


def _overlaps(index: SubjectIndex, sets: Sparse, rows: Ints, sample: int) -> Links:
    """Links from each set of documents to their subjects, counted on an evenly spaced sample."""
    distinct, which = np.unique(rows, return_inverse=True)
    starts = sets.indptr[distinct]
    sizes = sets.indptr[distinct + 1] - starts
    owner, step = spans(0 * starts, np.minimum(sizes, sample))
    cells = starts[owner] + (step * np.maximum(sizes / sample, 1)[owner]).astype(np.intp)
    members = Links(owner, sets.indices[cells], sets.data[cells])
    overlaps = _matrix(members, (len(distinct), sets.shape[1])) @ index.subjects
    row, found = cells_of(overlaps, which)
    return Links(row, overlaps.indices.take(found), overlaps.data.take(found))


def _matrix(links: Links, shape: tuple[int, int]) -> Sparse:
    starts = links.start.searchsorted(np.arange(shape[0] + 1)).astype(np.int32)
    return csr_array((links.weight.astype(np.float32), links.end.astype(np.int32), starts), shape)
