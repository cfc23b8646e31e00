"""Find the words with the most similar spelling, by the cosine of their character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kosgraph.arrays import Floats, Ints, Sparse, sparse, top_of_product, with_values
from kosgraph.queries.translation.links import Links

_BITS = 18
_HASHES = 1 << _BITS
_MIXER = np.uint32(0x9E3779B1)
_SPACE = ord(" ")


@dataclass(frozen=True)
class NgramIndex:
    sizes: list[int]
    postings: Sparse  # hashed n-grams × words; each word's cells hold 1 / its norm

    @classmethod
    def of(cls, words: Sequence[str], sizes: Sequence[int]) -> "NgramIndex":
        return cls(list(sizes), _normalised(_postings(words, sizes)))

    def changed(self, moved: Ints, added: Ints, words: Sequence[str]) -> "NgramIndex":
        """The index after a `renumbering`, where `words` are the added ones."""
        old = self.postings
        shape = old.shape[0], int((moved >= 0).sum()) + len(added)
        columns = moved[old.indices]
        stays = (columns >= 0).astype(np.float32)
        kept = csr_array((stays, columns.clip(0), old.indptr.copy()), shape)
        kept.eliminate_zeros()
        new = _postings(words, self.sizes)
        placed = csr_array((new.data, added.astype(np.int32)[new.indices], new.indptr), shape)
        return NgramIndex(self.sizes, _normalised(kept + placed))

    def nearest(self, words: Sequence[str], k: int) -> Links:
        """Link each of `words` to the k most similar indexed words, weighted by cosine."""
        word, gram = _grams(words, self.sizes)
        if not (len(gram) and self.postings.nnz):
            return Links.exact(np.empty(0, np.int32))
        idf = _squared_idf(self.postings, gram)
        weights = (idf / np.sqrt(np.bincount(word, idf))[word]).astype(np.float32)
        starts = np.searchsorted(word, np.arange(len(words) + 1)).astype(np.int32)
        queries = csr_array((weights, gram, starts), (len(words), _HASHES))
        return Links(*top_of_product(queries, self.postings, k))


def _grams(words: Sequence[str], sizes: Sequence[int]) -> tuple[Ints, Ints]:
    """Sorted pairs of a word's number and an n-gram's hash. Spaces mark the ends of a word."""
    codes = np.frombuffer(f" {'  '.join(words)} ".encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 2
    owner = np.repeat(np.arange(len(words)), lengths)
    hashes, pairs = np.zeros(len(owner), np.uint32), []
    for size in range(1, max(sizes) + 1):
        count = max(len(owner) - size + 1, 0)
        last = codes[size - 1 :][:count]
        hashes = (hashes[:count] ^ hashes[:count] >> 15 ^ last) * _MIXER
        if size in sizes:
            within = owner[:count] == owner[size - 1 :] if size > 1 else last != _SPACE
            within &= lengths[owner[:count]] > 2
            pairs.append((owner[:count] << _BITS | hashes >> 32 - _BITS)[within])
    ordered = np.sort(np.concatenate(pairs))
    distinct = ordered[np.diff(ordered, prepend=-1) != 0]
    return distinct >> _BITS, (distinct & _HASHES - 1).astype(np.int32)


def _postings(words: Sequence[str], sizes: Sequence[int]) -> Sparse:
    word, gram = _grams(words, sizes)
    return sparse(gram, word, (_HASHES, len(words)))


def _squared_idf(postings: Sparse, grams: Ints) -> Floats:
    frequencies = postings.indptr[grams + 1] - postings.indptr[grams]
    idf: Floats = np.log((postings.shape[1] + 2) / (frequencies + 1))
    return (idf**2).astype(np.float32)


def _normalised(postings: Sparse) -> Sparse:
    norms = np.sqrt(_squared_idf(postings, np.arange(_HASHES)) @ postings)
    return with_values(postings, 1 / norms[postings.indices])
