"""Find the words that look most like a given one, by the cosine of their character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from kosgraph.arrays import Floats, Ints, Sparse, binary, sparse, with_values
from kosgraph.queries.translation.paths import Links

_BITS = 18
_MIXER = np.uint32(0x9E3779B1)
_SPACE = ord(" ")


@dataclass(frozen=True)
class Lookalikes:
    sizes: list[int]
    postings: Sparse  # hashed n-grams × words; each word's cells hold 1 / its norm

    @classmethod
    def of(cls, words: Sequence[str], sizes: Sequence[int]) -> "Lookalikes":
        return cls(list(sizes), _normalised(_grams(words, sizes).T.tocsr()))

    def changed(self, moved: Ints, added: Ints, words: Sequence[str]) -> "Lookalikes":
        """The index after a `renumbering`, where `words` are the added ones."""
        old = self.postings
        shape = old.shape[0], int((moved >= 0).sum()) + len(added)
        columns = moved[old.indices]
        kept = csr_array((np.float32(columns >= 0), columns.clip(0), old.indptr.copy()), shape)
        kept.eliminate_zeros()
        new = _grams(words, self.sizes).T.tocsr()
        placed = csr_array((new.data, added.astype(np.int32)[new.indices], new.indptr), shape)
        return Lookalikes(self.sizes, _normalised(kept + placed))

    def nearest(self, words: Sequence[str], k: int, least: float = 0.0) -> Links:
        """From each of `words` to its k nearest, with their cosines."""
        grams = _grams(words, self.sizes)
        if not (grams.nnz and self.postings.nnz):
            return Links.exact(np.empty(0, np.int32))
        owner, rarity = Links.of(grams).start, self._squared_rarity[grams.indices]
        asked = with_values(grams, rarity / np.sqrt(np.bincount(owner, rarity))[owner])
        return Links.of(sp_matmul_topn(csr_matrix(asked), csr_matrix(self.postings), k, least))

    @cached_property
    def _squared_rarity(self) -> Floats:
        return _squared_rarity(self.postings)


def _grams(words: Sequence[str], sizes: Sequence[int]) -> Sparse:
    """Words × the hashes of their n-grams. A space marks either end of a word."""
    codes = np.frombuffer(f" {'  '.join(words)} ".encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 2
    owner = np.repeat(np.arange(len(words), dtype=np.int32), lengths)
    hashes, rows, columns = np.zeros(len(owner), np.uint32), [], []
    for size in range(1, max(sizes) + 1):
        count = max(len(owner) - size + 1, 0)
        last = codes[size - 1 :][:count]
        hashes = (hashes[:count] ^ hashes[:count] >> 15 ^ last) * _MIXER
        if size in sizes:
            within = owner[:count] == owner[size - 1 :] if size > 1 else last != _SPACE
            rows.append(owner[:count][within])
            columns.append(hashes[within] >> 32 - _BITS)
    return binary(sparse(np.concatenate(rows), np.concatenate(columns), (len(words), 1 << _BITS)))


def _squared_rarity(postings: Sparse) -> Floats:
    rarity: Floats = np.log((postings.shape[1] + 2) / (np.diff(postings.indptr) + 1))
    return (rarity**2).astype(np.float32)


def _normalised(postings: Sparse) -> Sparse:
    norms = np.sqrt(_squared_rarity(postings) @ postings)
    return with_values(postings, 1 / norms[postings.indices])
