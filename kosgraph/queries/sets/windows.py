"""The windows construction (§4.2): an atom is a window, or run, of n consecutive words.

One occurrence of a word is in up to n consecutive runs. A set is therefore stored as ranges of
runs, and its memory use depends on the number of occurrences, not on n.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, hstack

from kosgraph import deadline
from kosgraph.arrays import Floats, Ints, Sparse, batches, columns_of, values_of
from kosgraph.errors import InputError, require_positive
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import task
from kosgraph.queries.selection import By
from kosgraph.queries.sets import ranges
from kosgraph.queries.sets.documents import DocumentSets
from kosgraph.queries.sets.family import SetFamily
from kosgraph.store.membership import Membership
from kosgraph.text.words import tokens, words

_DOCUMENTS_PER_BLOCK = 2000
_MAX_WORDS = 2**31 - 1  # positions are 32-bit numbers


@dataclass(frozen=True)
class WindowIndex:
    """Document i has the runs from `first[i]` up to `first[i + 1]`."""

    first: Ints
    terms: Sparse


def index_windows(documents: DocumentSets, size: int) -> WindowIndex:
    require_positive(window=size)
    names, size = documents.terms.names, min(size, _MAX_WORDS)
    if documents.terms.counts.data.sum(dtype=np.float64) + documents.atom_count > _MAX_WORDS:
        raise InputError(
            f"Windows support at most {_MAX_WORDS:,} words. "
            "Filter the corpus by language or metadata."
        )
    run_counts, blocks = [0], [ranges.matrix([], [], [], (len(names), 0))]
    with task("Splitting texts into windows", documents.atom_count) as advance:
        for atoms in batches(range(documents.atom_count), _DOCUMENTS_PER_BLOCK):
            cells, first = [], 0
            for atom, text in zip(atoms, documents.texts(np.array(atoms)), strict=True):
                # A word whose edge was deleted keeps its position, but belongs to no set.
                linked = columns_of(documents.terms.by_document, atom).tolist()
                row_of = {names[row]: row for row in linked}
                rows = np.array([row_of.get(word, -1) for word in words(text)], np.int32)
                places, count = np.flatnonzero(rows >= 0), max(len(rows) - size + 1, 1)
                starts, stops = np.maximum(places + 1 - size, 0), np.minimum(places + 1, count)
                cells.append((rows[places], first + starts, first + stops))
                run_counts.append(count)
                first += count
            rows, starts, stops = map(np.concatenate, zip(*cells, strict=True))
            blocks.append(ranges.matrix(rows, starts, stops, (len(names), first)))
            advance(len(atoms))
    return WindowIndex(np.cumsum(run_counts), hstack(blocks, format="csr"))


class WindowSets(SetFamily):
    """A run contains a phrase or a mention only if it contains all of its words.

    Each run has the weight of its document. Sets use the representation of the `ranges` module,
    and no range crosses a document boundary.
    """

    atom_name = "windows"

    def __init__(self, documents: DocumentSets, size: int, runs: WindowIndex) -> None:
        self._documents, self._size, self._first = documents, size, runs.first
        weights = documents.weights
        super().__init__(
            documents.snapshot,
            Membership(documents.terms.names, runs.terms),
            None if weights is None else np.repeat(weights, np.diff(runs.first)),
        )

    def of_words(self, words: list[str]) -> Ints:
        if len(words) == 1:
            row = self.terms.row(words[0])
            return self._union([]) if row is None else self.member(self.terms.counts, row)
        return self._union(
            self._runs_containing(document, start, start + len(words))
            for document, starts in self._documents.phrase_starts(words)
            for start in starts
        )

    def of_concepts(self, thesaurus: Thesaurus, concepts: Sequence[int], by: By) -> Ints:
        return self._union(runs for _, runs in self._concept_runs(thesaurus, concepts, by))

    def concept_sets(self, thesaurus: Thesaurus) -> Sparse:
        found = self._concept_runs(thesaurus, range(len(thesaurus)), "both")
        return self._unions(found, len(thesaurus))

    def sources(self, atoms: Ints, limit: int) -> list[tuple[str, str]]:
        return self._documents.sources(np.unique(self._document_of(atoms[::2])), limit)

    def member(self, sets: Sparse, row: int) -> Ints:
        starts = columns_of(sets, row)
        return ranges.bounds(starts, starts + values_of(sets, row))

    def combined(self, operator: str, a: Ints, b: Ints) -> Ints:
        return ranges.combined(operator, a, b)

    def grouped_terms(self, group_of: Ints, count: int) -> Sparse:
        cells = self.terms.counts.tocoo()
        stops = cells.col + cells.data
        return ranges.matrix(group_of[cells.row], cells.col, stops, (count, self.atom_count))

    def measure(self, atoms: Ints) -> float:
        lengths = atoms[1::2] - atoms[::2]
        if self.weights is None:
            return int(lengths.sum())
        return float(self.weights[atoms[::2]] @ lengths)

    def measures(self, sets: Sparse) -> Floats:
        weights = np.ones(self.atom_count) if self.weights is None else self.weights
        return np.asarray(sets @ weights)

    def stacked(self, sets: Sequence[Ints]) -> Sparse:
        bounds = np.concatenate([np.empty(0, np.int32), *sets], dtype=np.int32)
        offsets = np.cumsum([0, *map(len, sets)], dtype=np.int32) // 2
        cells = bounds[1::2] - bounds[::2], bounds[::2].copy(), offsets
        return csr_array(cells, shape=(len(sets), self.atom_count))

    def overlaps(self, rows: Sparse, columns: Sparse) -> Floats:
        if rows.shape[0] > columns.shape[0]:
            return self.overlaps(columns, rows).T
        return np.asarray(self.sparse_overlaps(rows, columns.T.tocsr()).toarray(), np.float64)

    def sparse_overlaps(self, rows: Sparse, by_atom: Sparse) -> Sparse:
        longest = int(by_atom.data.max(initial=1))
        others: list[Ints] = [np.empty(0, np.int32)]
        values: list[Floats] = [np.empty(0)]
        for row in range(rows.shape[0]):
            deadline.check()
            shared = self._overlaps(self.member(rows, row), by_atom, longest)
            others.append(np.flatnonzero(shared > 0).astype(np.int32))
            values.append(shared[others[-1]])
        offsets = np.cumsum(list(map(len, others)), dtype=np.int32)
        cells = np.concatenate(values), np.concatenate(others), offsets
        return csr_array(cells, shape=(rows.shape[0], by_atom.shape[1]))

    def overlaps_with_terms(self, atoms: Ints) -> Floats:
        return self._overlaps(atoms, self.terms.by_document, min(self._size, self.atom_count))

    def _overlaps(self, atoms: Ints, by_atom: Sparse, longest: int) -> Floats:
        """μ(A∩B) for each column B. It visits only ranges that start near enough to overlap A."""
        starts, stops = atoms[::2], atoms[1::2]
        earliest = np.maximum(starts - longest + 1, self._first[self._document_of(starts)])
        earliest[1:] = np.maximum(earliest[1:], stops[:-1])
        near = ranges.members(earliest, stops)
        counts = by_atom.indptr[near + 1] - by_atom.indptr[near]
        cells = ranges.members(by_atom.indptr[earliest], by_atom.indptr[stops])
        others = np.repeat(near, counts)
        shared = ranges.counts_within(atoms, others, others + by_atom.data[cells])
        if self.weights is not None:
            shared *= self.weights[others]
        return np.bincount(by_atom.indices[cells], shared, by_atom.shape[1]).astype(np.float64)

    def _document_of(self, runs: Ints) -> Ints:
        return np.searchsorted(self._first, runs, side="right") - 1

    def _union(self, found: Iterable[range]) -> Ints:
        return self.member(self._unions(((0, runs) for runs in found), 1), 0)

    def _unions(self, found: Iterable[tuple[int, range]], count: int) -> Sparse:
        numbers = chain.from_iterable((row, runs.start, runs.stop) for row, runs in found)
        rows, starts, stops = np.fromiter(numbers, np.int64).reshape(-1, 3).T
        return ranges.matrix(rows, starts, stops, (count, self.atom_count))

    def _runs_containing(self, document: int, start: int, stop: int) -> range:
        """Return the runs that contain a document's words from `start` up to `stop`."""
        first, beyond = self._first[document : document + 2].tolist()
        return range(first + max(stop - self._size, 0), min(first + start + 1, beyond))

    def _concept_runs(
        self, thesaurus: Thesaurus, concepts: Sequence[int], by: By
    ) -> Iterator[tuple[int, range]]:
        def edges(kind: By) -> list[tuple[int, int]]:
            cells = self._documents.concept_sets(thesaurus, kind)[np.array(concepts)].tocoo()
            pairs = zip(cells.row.tolist(), cells.col.tolist(), strict=True)
            return [(concepts[row], document) for row, document in pairs]

        for concept, document in edges("subject") if by != "mention" else ():
            yield concept, range(*self._first[document : document + 2].tolist())
        mentioned = set(edges("mention") if by != "subject" else ())
        atoms = np.unique(np.array([document for _, document in mentioned], np.int32))
        languages = self.snapshot.languages[self._documents.kept[atoms]].tolist()
        texts = self._documents.texts(atoms)
        for document, language, text in zip(atoms.tolist(), languages, texts, strict=True):
            starts = [token.start for token in tokens(text)]
            for concept, _, start, end in thesaurus.matcher(language).find(text):
                if (concept, document) in mentioned:
                    span = bisect_left(starts, start), bisect_left(starts, end)
                    yield concept, self._runs_containing(document, *span)
