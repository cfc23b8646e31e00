"""What search counts in a document: terms, which weigh more in the title, and hyphenated words."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import vstack

from kosgraph.arrays import Floats, Sparse, binary, positions, sparse
from kosgraph.queries.search import bm25
from kosgraph.queries.translation.links import Links
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.stop_words import stop_words

_TITLE_WEIGHT = 2


@dataclass(frozen=True)
class Postings:
    """The rows of the snapshot's terms come first, and then those of its hyphenated words."""

    terms: list[str]
    hyphenated: list[str]
    counts: Sparse
    norms: Floats  # for each document, BM25's correction for its length

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Postings":
        return snapshot.derive("postings", lambda: cls._built(snapshot))

    @classmethod
    def _built(cls, snapshot: Snapshot) -> "Postings":
        terms, titles = snapshot.terms, snapshot.texts.title_terms
        hyphenated = snapshot.texts.hyphenated
        counts = terms.counts
        if titles.names:
            name, document, count = Links.of(titles.counts)
            row = positions(terms.names, titles.names)[name]
            extra = sparse(row.clip(0), document, counts.shape, count * (row >= 0))
            # A title that was edited in Cypher may have words that are not indexed yet.
            counts = counts + (_TITLE_WEIGHT - 1) * extra.multiply(binary(counts)).tocsr()
        norms = bm25.length_norms(_lengths(snapshot, counts))
        if hyphenated.names:
            counts = vstack([counts, hyphenated.counts], format="csr")
        return cls(terms.names, hyphenated.names, counts, norms)

    def name(self, row: int) -> str:
        extra = row - len(self.terms)
        return self.terms[row] if extra < 0 else self.hyphenated[extra]


def _lengths(snapshot: Snapshot, counts: Sparse) -> Floats:
    """Stop words are left out, so that prose is not longer than a table with as much to say."""
    lengths: Floats = np.ones(counts.shape[0], np.float32) @ counts
    for language in snapshot.language_counts:
        rows = positions(snapshot.terms.names, list(stop_words(language)))
        lengths -= counts[rows[rows >= 0]].sum(axis=0) * (snapshot.languages == language)
    return lengths
