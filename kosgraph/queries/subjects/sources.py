"""What speaks for a concept: the sets of a text's terms, similar documents, and labels.

Each source first adds its share to a rough proposal over all concepts. Then it gives finer
signals for the few candidates that lead. A (text, concept) pair is one number, `at`.
The ranker is trained on these signals: after a change, run `python -m benchmarks.ranker`.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from kosgraph.arrays import Floats, Ints, Sparse, top_of_product
from kosgraph.queries.subjects.index import Index
from kosgraph.queries.subjects.reading import AnalysedTexts
from kosgraph.queries.translation.links import Links, cells_of, spans

_SAMPLE = 1000  # documents stand for a larger set, so that no corpus makes a text slow
_COMPANY_SAMPLE = 300
_SMOOTHING = 10  # documents are added to a term's set, so that a few prove little
_TITLE = 20  # a long text's sums are scaled down to this many words
_OWN_WEIGHT = 1.5  # of a word's links to its own stem and spelling together
_NEIGHBOURS = 50
_ALWAYS_SEARCHED = 3000  # documents; a term in more and in over a thirtieth finds no neighbours
_LABELS = 60
_LEADERS = 5


class Candidates:
    """The concepts to judge for each text, and sums over whatever falls on them."""

    def __init__(self, concepts: Ints, proposed: Floats, vocabulary: int) -> None:
        self.concepts, self.proposed = concepts, proposed
        at = concepts + vocabulary * np.arange(len(concepts))[:, None]
        self._slots = np.zeros(len(concepts) * vocabulary, np.int32)
        self._slots[at.ravel()] = np.arange(1, at.size + 1)

    def among(self, at: Ints) -> tuple[Ints, Ints]:
        """The slots of the pairs that are candidates, and which of `at` those are."""
        slots = self._slots.take(at)
        kept = (slots > 0).nonzero()[0]
        return (slots[kept] - 1).astype(np.intp), kept

    def total(self, slots: Ints, values: Floats) -> Floats:
        return np.bincount(slots, values, self.concepts.size)  # type: ignore[return-value]

    def most(self, slots: Ints, values: Floats) -> Floats:
        largest = np.zeros(self.concepts.size, values.dtype)
        np.maximum.at(largest, slots, values)
        return largest


class TermWeights:
    """A reading's links, weighed in the ways that the sources need.

    `short` is a word's weight on a title's scale, `unit` its part of a unit TF-IDF vector, and
    `early` falls with its place. `wide` joins the three kinds of link into one weight.
    """

    def __init__(self, index: Index, reading: AnalysedTexts) -> None:
        self.texts, self.term = reading.texts, reading.term
        self.literal, self.meant, self.alike = reading.literal, reading.meant, reading.alike
        self.text = reading.word_text[reading.word]
        self.weight = reading.word_weight[reading.word]
        self.frequency, self.idf = index.frequency[self.term], index.idf[self.term]
        self.size = np.bincount(reading.word_text, reading.word_weight, self.texts)
        self.short = self.weight * np.minimum(_TITLE / self.size[self.text], 1)
        self.early = 1 / (1 + 0.3 * reading.word_place[reading.word])
        self.wide = np.maximum(self.meant, 0.6 * self.alike) + 0.5 * self.literal

        word_idf = np.zeros(len(reading.words))
        np.maximum.at(word_idf, reading.word, self.idf * (self.meant > 0))
        known_texts = index.subjects.shape[0] + len(index.label_weight) / 2
        word_idf[word_idf == 0] = np.log1p(known_texts / 2)  # as if it had been seen once
        squares = np.bincount(reading.word_text, (word_idf * reading.word_weight) ** 2, self.texts)
        self.norm = np.sqrt(squares).clip(min=1)
        rarity = np.minimum(self.idf, word_idf[reading.word])
        self.unit = self.weight * rarity / self.norm[self.text]

    def best(self, weights: Floats, targets: Sparse, k: int) -> Links:
        """From each text to its k best columns of a terms × anything matrix."""
        used = weights.nonzero()[0]
        if not (len(used) and targets.nnz):
            return Links.exact(np.empty(0, np.int32))
        shape = self.texts, targets.shape[0]
        rows = _matrix(Links(self.text[used], self.term[used], weights[used]), shape)
        return Links(*top_of_product(rows, targets, k))


class Terms:
    """The semantic index P_term(concept), and other measures of the two sets' overlap."""

    def __init__(self, index: Index, query: TermWeights) -> None:
        self._index, self._query = index, query
        self._link, self._concept, self._mass = _overlaps(
            index, index.documents, query.term, _SAMPLE
        )
        # A document counts for more or less than one by how prominent the term is in it.
        self._scale = np.maximum(query.frequency / _SAMPLE, 1) / index.prominence[query.term]
        self.at = (query.text * index.subjects.shape[1]).take(self._link) + self._concept
        per_link = query.short * query.wide * self._scale / (query.frequency + _SMOOTHING)
        self.share = (per_link / _OWN_WEIGHT).take(self._link) * self._mass

    def signals(self, candidates: Candidates) -> Iterator[Floats]:
        index, query = self._index, self._query
        slots, kept = candidates.among(self.at)
        link, assigned = self._link[kept], index.assigned[self._concept[kept]]
        shared, frequency = self._mass[kept] * self._scale[link], query.frequency[link]
        smooth, sharp = shared / (frequency + _SMOOTHING), shared / (frequency + 1)
        lift = np.log1p(smooth * sum(index.subjects.shape) / (assigned + 11))
        centroid = shared * index.prominence[query.term][link] / (assigned + 1) ** 0.6
        mean = query.weight / query.size[query.text]
        for kind in query.literal, query.meant, query.alike:
            short = (query.short * kind)[link]
            yield candidates.total(slots, short * smooth)
            yield candidates.total(slots, short * sharp)
            yield candidates.total(slots, (mean * kind)[link] * lift)
            yield candidates.total(slots, (query.unit * kind)[link] * centroid)
        cosine = sharp * shared / (assigned + 2)
        yield candidates.total(slots, (query.short * query.wide)[link] * cosine)
        yield candidates.total(slots, (query.early * query.wide)[link] * smooth)
        yield candidates.total(slots, (query.unit**2 * query.meant)[link] * shared / (shared + 0.5))
        yield candidates.most(slots, query.meant[link] * smooth)


class Neighbours:
    """The subjects of the documents that are most like the text."""

    def __init__(self, index: Index, query: TermWeights) -> None:
        documents, concepts = index.subjects.shape
        rare = query.frequency <= max(_ALWAYS_SEARCHED, documents // 30)
        weights = query.unit * query.wide * rare / _OWN_WEIGHT
        self.near = query.best(weights, index.documents, _NEIGHBOURS)
        voter, cells = cells_of(index.subjects, self.near.end)
        self._text, self._similarity = self.near.start[voter], self.near.weight[voter].astype(float)
        self.at = self._text * concepts + index.subjects.indices[cells]
        self.share = 0.25 * self._similarity**2

    def signals(self, candidates: Candidates) -> Iterator[Floats]:
        slots, kept = candidates.among(self.at)
        similarity = self._similarity[kept]
        all_votes = np.bincount(self.near.start, self.near.weight**3) + 1e-3
        yield candidates.total(slots, similarity**2)
        yield candidates.total(slots, similarity**5)
        yield candidates.total(slots, similarity**3 / all_votes[self._text[kept]])
        yield candidates.most(slots, similarity)


class Coverage:
    """How much of a label the text's words cover, in any order."""

    def __init__(self, index: Index, query: TermWeights) -> None:
        self._query = query
        weights = (np.maximum(query.meant, query.alike) + query.literal) * query.weight**0.3
        self._text, label, cover = query.best(weights, index.labels, _LABELS)
        self._cover, self._weight = cover.clip(max=2).astype(float), index.label_weight[label]
        self._literal = label >= len(index.label_weight) // 2
        self.at = self._text * index.subjects.shape[1] + index.label_concept[label]
        self.share = 0.01 * self._cover**2 * np.sqrt(self._weight)

    def signals(self, candidates: Candidates) -> Iterator[Floats]:
        slots, kept = candidates.among(self.at)
        cover, weight, literal = self._cover[kept], self._weight[kept], self._literal[kept]
        yield candidates.most(slots, cover**3 * literal)
        yield candidates.most(slots, cover**2 * ~literal)
        yield candidates.most(slots, cover**3 * weight / 10)
        yield candidates.most(slots, cover * weight**0.75 / self._query.norm[self._text[kept]])


class Mentions:
    """Whole labels in the text: how often, how early, and how often they proved right before."""

    def __init__(self, index: Index, reading: AnalysedTexts) -> None:
        self._reading, concept = reading, reading.mention_concept
        self._precision = (index.confirmed[concept] + 0.4) / (index.mentioned[concept] + 2)
        self.at = reading.mention_text * index.subjects.shape[1] + concept
        self.share = 0.2 * self._precision * np.sqrt(reading.mention_count)

    def signals(self, candidates: Candidates) -> Iterator[Floats]:
        slots, kept = candidates.among(self.at)
        yield candidates.total(slots, np.log2(1 + self._reading.mention_count[kept].clip(max=15)))
        yield candidates.total(slots, np.sign(self._reading.mention_opening[kept]))
        yield candidates.total(slots, self._precision[kept])


def company(index: Index, candidates: Candidates) -> Iterator[Floats]:
    """How often a candidate is assigned together with the leading ones, seen from either side."""
    lead = candidates.proposed[:, :_LEADERS] ** 2
    leaders = candidates.concepts[:, :_LEADERS].ravel()
    leader, concept, shared = _overlaps(index, index.about, leaders, _COMPANY_SAMPLE)
    slots, kept = candidates.among(leader // lead.shape[1] * index.subjects.shape[1] + concept)
    leader, concept = leader[kept], concept[kept]
    theirs = index.assigned[leaders[leader]]
    weight = (lead / (lead.sum(1, keepdims=True) + 1e-9)).ravel()[leader]
    shared = shared[kept] * weight * (concept != leaders[leader])
    shared *= np.maximum(theirs / _COMPANY_SAMPLE, 1)
    yield candidates.total(slots, shared / (theirs + 5))
    yield candidates.total(slots, shared / (index.assigned[concept] + 5))


def _overlaps(index: Index, sets: Sparse, rows: Ints, sample: int) -> Links:
    """From each of these sets of documents to their subjects, in an evenly spaced sample."""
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
