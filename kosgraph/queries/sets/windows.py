"""The windows construction (§4.2): atoms are the runs of n consecutive words in each text."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from kosgraph.arrays import Ints, Sparse, batches, binary, columns_of, sparse
from kosgraph.errors import InputError
from kosgraph.graph.snapshot import Membership
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import task
from kosgraph.queries.narrowing import By
from kosgraph.queries.sets.documents import Documents
from kosgraph.queries.sets.family import Family
from kosgraph.text.words import tokens, words

# Terms × runs takes 8 bytes for each word of each run.
MAX_CELLS = 300_000_000

_DOCUMENTS_A_BLOCK = 2000


@dataclass(frozen=True)
class Runs:
    """Document i has the runs from `first[i]` up to `first[i + 1]`."""

    first: Ints
    terms: Sparse


def cut_into_runs(documents: Documents, size: int) -> Runs:
    if documents.terms.counts.sum() * size > MAX_CELLS:
        raise InputError(
            f"Windows of {size} words over this corpus would have more than {MAX_CELLS:,} words "
            "in all. Choose a smaller window, or narrow the corpus."
        )
    row_of = {word: row for row, word in enumerate(documents.terms.names)}
    run_counts, blocks = [0], [sparse([], [], (len(row_of), 0))]
    with task("Cutting texts into windows", documents.atom_count) as advance:
        for atoms in batches(range(documents.atom_count), _DOCUMENTS_A_BLOCK):
            runs = []
            for atom, text in zip(atoms, documents.texts(np.array(atoms)), strict=True):
                # A word whose edge was deleted keeps its place, but belongs to no set.
                linked = set(columns_of(documents.terms.by_document, atom).tolist())
                rows = [row if (row := row_of.get(word)) in linked else -1 for word in words(text)]
                padded = np.array(rows + [-1] * (size - len(rows)), np.int32)
                runs.append(np.lib.stride_tricks.sliding_window_view(padded, size))
            run_counts += map(len, runs)
            block = np.concatenate(runs)
            run, place = np.nonzero(block >= 0)
            blocks.append(sparse(block[run, place], run, (len(row_of), len(block))))
            advance(len(atoms))
    return Runs(np.cumsum(run_counts), hstack(blocks, format="csr"))


class Windows(Family):
    """A run holds a phrase or a mention only if it holds all of it. It weighs as its document."""

    atoms_are = "windows"

    def __init__(self, documents: Documents, size: int, runs: Runs) -> None:
        self._documents, self._size, self._first = documents, size, runs.first
        weights = documents.weights
        super().__init__(
            documents.snapshot,
            Membership(documents.terms.names, runs.terms),
            None if weights is None else np.repeat(weights, np.diff(runs.first)),
        )

    def of_words(self, words: list[str]) -> Ints:
        if len(words) == 1:
            return self.terms.documents(words[0])
        return _union(
            self._holding(document, start, start + len(words))
            for document, starts in self._documents.phrase_starts(words)
            for start in starts
        )

    def of_concepts(self, thesaurus: Thesaurus, concepts: Sequence[int], by: By) -> Ints:
        return _union(runs for _, runs in self._concept_runs(thesaurus, concepts, by))

    def concept_sets(self, thesaurus: Thesaurus) -> Sparse:
        pairs = list(self._concept_runs(thesaurus, range(len(thesaurus)), "both"))
        rows = np.repeat([concept for concept, _ in pairs], [len(runs) for _, runs in pairs])
        columns = [run for _, runs in pairs for run in runs]
        return binary(sparse(rows, columns, (len(thesaurus), self.atom_count)))

    def sources(self, atoms: Ints, limit: int) -> list[tuple[str, str]]:
        documents = np.unique(np.searchsorted(self._first, atoms, side="right") - 1)
        return self._documents.sources(documents, limit)

    def _holding(self, document: int, start: int, stop: int) -> range:
        """The runs that hold a document's words from `start` up to `stop`."""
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
                    yield concept, self._holding(document, *span)


def _union(ranges: Iterator[range]) -> Ints:
    return np.unique(np.fromiter((run for runs in ranges for run in runs), np.int32))
