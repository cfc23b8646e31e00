"""The index for subject suggestion: a corpus's term sets by word and by stem, and the labels.

Nothing is fitted here. Term-concept co-occurrences are counted only when a text needs them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_array, vstack

from kosgraph.arrays import Floats, Ints, Sparse, numbered, occurrences, sparse, with_values
from kosgraph.queries.translation.learning import ngram_sizes
from kosgraph.queries.translation.links import Links
from kosgraph.queries.translation.ngram_index import NgramIndex
from kosgraph.text.stems import stems
from kosgraph.text.words import words


@dataclass(frozen=True)
class BagsOfWords:
    """Documents or labels as bags of words, with the concepts that each belongs to."""

    words: list[str]
    counts: Sparse  # words × texts
    languages: NDArray[np.str_]
    concepts: Sparse  # texts × concepts

    @classmethod
    def of(cls, texts: Sequence[str], languages: Sequence[str], concepts: Sparse) -> "BagsOfWords":
        names, counts = occurrences([words(text) for text in texts])
        return cls(names, counts, np.array(languages, np.str_), concepts)


@dataclass(frozen=True)
class SubjectIndex:
    """The terms are the stems followed by the words. Only documents with subjects are included."""

    stems: list[str]
    words: list[str]
    commonest_word: Ints  # for each stem, its most frequent word in the documents, or -1
    ngrams: NgramIndex  # of the stems
    idf: Floats
    documents: Sparse  # terms × documents: a unit TF-IDF vector of stems, and one of words
    labels: Sparse  # terms × the labels as stems, then as words: each term's share of the label
    label_weight: Floats  # for each label, the sum of its terms' IDF
    label_concept: Ints
    subjects: Sparse  # documents × concepts
    about: Sparse  # concepts × documents
    mentioned: Ints  # for each concept, the number of documents that contain one of its labels
    confirmed: Ints  # for each concept, how many of the mentioning documents have it as a subject

    @cached_property
    def frequency(self) -> Ints:
        """For each term, the number of documents that contain it."""
        return np.diff(self.documents.indptr)

    @cached_property
    def prominence(self) -> Floats:
        """For each term, its mean weight in the documents that contain it."""
        mean: Floats = self.documents.sum(1) / self.frequency.clip(min=1)
        return mean.clip(min=1e-9)

    @cached_property
    def assigned(self) -> Ints:
        """For each concept, the number of documents that have it as a subject."""
        return np.diff(self.about.indptr)


def build_index(
    documents: BagsOfWords, mentions: Sparse, labels: BagsOfWords, language: str
) -> SubjectIndex:
    """`mentions` is documents × concepts. `language` is the language of the texts to analyse."""
    all_words, word_rows = numbered(documents.words + labels.words)
    doc_stems, stem_cells = _stem_cells(documents)
    label_stems, label_cells = _stem_cells(labels)
    all_stems, stem_rows = numbered(doc_stems + label_stems)

    def by_stem_and_word(bags: BagsOfWords, stem_of: Ints, word_of: Ints) -> list[Sparse]:
        word, text, count = Links.of(bags.counts)
        return [
            sparse(stem_of, text, (len(all_stems), len(bags.languages)), count),
            sparse(word_of[word], text, (len(all_words), len(bags.languages)), count),
        ]

    in_documents = by_stem_and_word(documents, stem_rows[stem_cells], word_rows)
    in_labels = by_stem_and_word(
        labels, stem_rows[len(doc_stems) + label_cells], word_rows[len(documents.words) :]
    )
    texts = len(documents.languages) + len(labels.languages)
    idfs = [
        np.log1p(texts / (np.diff(a.indptr) + np.diff(b.indptr) + 1))
        for a, b in zip(in_documents, in_labels, strict=True)
    ]
    idf = np.concatenate(idfs, dtype=np.float32)
    label_terms = csr_array(block_diag(in_labels, "csr"))
    label_idf = idf.repeat(np.diff(label_terms.indptr))
    label_weight = np.bincount(label_terms.indices, label_idf, label_terms.shape[1])
    subjects = documents.concepts
    return SubjectIndex(
        all_stems,
        all_words,
        _commonest(stem_rows[stem_cells], word_rows[Links.of(documents.counts).start], all_stems),
        NgramIndex.of(all_stems, ngram_sizes(language)[1:]),
        idf,
        vstack(list(map(_unit_columns, in_documents, idfs)), "csr"),
        with_values(label_terms, label_idf / label_weight[label_terms.indices]),
        label_weight.astype(np.float32),
        np.tile(labels.concepts.indices, 2),
        subjects,
        subjects.T.tocsr(),
        np.bincount(mentions.indices, minlength=subjects.shape[1]),
        np.bincount(mentions.multiply(subjects).nonzero()[1], minlength=subjects.shape[1]),
    )


def _stem_cells(bags: BagsOfWords) -> tuple[list[str], Ints]:
    """The stems in each text's own language, and the position of the stem of each count."""
    word, text, _ = Links.of(bags.counts)
    found: list[str] = []
    stem_of = np.zeros(len(word), np.int32)
    for language in np.unique(bags.languages).tolist():
        own = (bags.languages == language)[text]
        used = np.bincount(word[own], minlength=len(bags.words)) > 0
        stem_of[own] = (len(found) + used.cumsum() - 1)[word[own]]
        found += stems([bags.words[at] for at in np.flatnonzero(used).tolist()], language)
    return found, stem_of


def _commonest(stem: Ints, word: Ints, all_stems: list[str]) -> Ints:
    size = np.bincount(word)[word]
    best = np.full(len(all_stems), -1, np.int64)
    np.maximum.at(best, stem, size << 32 | word)
    return np.where(best < 0, -1, best & 0xFFFFFFFF)


def _unit_columns(counts: Sparse, idf: Floats) -> Sparse:
    weights = (1 + np.log(counts.data.clip(min=1))) * idf.repeat(np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(counts.indices, weights**2, counts.shape[1]))
    return with_values(counts, weights / lengths[counts.indices])
