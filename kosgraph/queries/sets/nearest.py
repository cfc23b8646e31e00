"""The terms or concepts that lie nearest to a set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Ints, Sparse, binary, columns_of, top, values_of
from kosgraph.blocks import Bar, Block, Table
from kosgraph.errors import require_positive
from kosgraph.queries.sets import formulas
from kosgraph.queries.sets.expressions import Set, Term
from kosgraph.queries.sets.family import Family
from kosgraph.queries.sets.profiles import (
    all_profiles,
    profiles,
    profiles_of,
    row_blocks,
    stem_of,
    stemmed,
)
from kosgraph.queries.sets.scope import NamedSet, Scope
from kosgraph.records import Record, Results
from kosgraph.text.words import words

RANKINGS = ("jaccard", "index_a", "index_b", "q", "profile")


@dataclass(frozen=True)
class Neighbour(Record):
    """`label` is how to show it. A concept also has a `uri`, and `vocabulary:label` as `term`."""

    term: str
    score: float
    size: float
    shared: float
    label: str
    uri: str | None = None


@dataclass(frozen=True)
class Nearest(Results[Neighbour]):
    set: str
    size: float
    atoms: str
    by: str

    def blocks(self) -> Iterable[Block]:
        yield f"Nearest to {self.set} ({self.size:,} {self.atoms})"
        best = max((one.score for one in self), default=0) or 1
        rows = [(one.label, one.size, one.shared, one.score, Bar(one.score / best)) for one in self]
        yield (
            Table(("", self.atoms, "shared", self.by, ""), rows) if rows else "Nothing overlaps it."
        )


def nearest(
    scope: Scope, given: Set | str, k: int, by: str, vocab: str | None, lang: str | None
) -> Nearest:
    require_positive(k=k)
    formulas.choose(by, RANKINGS)
    found, family = scope.find(given), scope.family
    if vocab:
        thesaurus = scope.vocabulary(vocab)
        sets = family.concept_sets(thesaurus)
        sizes = family.measures(sets)
        shared = family.overlaps(family.stacked([found.atoms]), sets)[0]
        own = [*np.flatnonzero(thesaurus.deprecated), *scope.own_concepts(found, thesaurus)]
    else:
        sizes, shared = family.term_measures, family.overlaps_with_terms(found.atoms)
        own = _own_terms(family, found)

    if by == "profile":
        similar = _concept_profiles(scope, found, sets) if vocab else _term_profiles(scope, found)
    eligible = (similar if by == "profile" else sizes if by == "q" else shared) > 0
    eligible[own] = False
    rows = np.flatnonzero(eligible)
    if by == "profile":
        scores = similar[rows]
    else:
        scores = formulas.FORMULAS[by](found.measure, sizes[rows], shared[rows])
    number = int if family.weights is None else float

    def neighbour(row: int, score: float) -> Neighbour:
        figures = score, number(sizes[row]), number(shared[row])
        if vocab:
            label = thesaurus.label(row, lang)
            return Neighbour(f"{vocab}:{label}", *figures, label, thesaurus.uris[row])
        term = family.terms.names[row]
        return Neighbour(term, *figures, family.snapshot.spellings.get(term, term))

    best = _best(-scores if by == "q" else scores, shared[rows], k)
    results = tuple(map(neighbour, rows[best].tolist(), scores[best].tolist()))
    return Nearest(results, found.name, found.measure, family.atoms_are, by)


def nearest_of_all(
    family: Family, k: int, least: int
) -> Iterator[tuple[str, list[str], list[float]]]:
    """For each term in at least `least` atoms, what `nearest` gives by Jaccard, with the scores."""
    names, sizes = family.terms.names, family.term_measures
    rows = np.flatnonzero(sizes >= least)
    members = binary(family.terms.by_document)
    for start, block in row_blocks(binary(family.terms.counts[rows]), "Linking nearest terms"):
        overlaps = block @ members
        overlaps.sort_indices()
        for at, row in enumerate(rows[start : start + block.shape[0]].tolist()):
            is_other = columns_of(overlaps, at) != row
            others, shared = columns_of(overlaps, at)[is_other], values_of(overlaps, at)[is_other]
            scores = formulas.jaccard(sizes[row], sizes[others], shared)
            best = _best(scores, shared, k)
            yield names[row], [names[other] for other in others[best]], scores[best].tolist()


def _best(scores: Floats, shared: Floats, k: int) -> Ints:
    """Of equal scores, the one with the larger overlap comes first, and then the earlier name."""
    first = top(scores, k)
    tied = np.flatnonzero(scores >= scores[first[-1]]) if len(first) else first
    return tied[np.lexsort((-shared[tied], -scores[tied]))[:k]]


def _own_terms(family: Family, found: NamedSet) -> list[int]:
    leaves = (words(leaf.text) for leaf in found.expression.leaves() if isinstance(leaf, Term))
    rows = (family.terms.row(name) for parts in leaves for name in (*parts, " ".join(parts)))
    return [row for row in rows if row is not None]


def _term_profiles(scope: Scope, found: NamedSet) -> Floats:
    """Each stem's similarity stands at its commonest term, so that inflections do not crowd."""
    of_stem = all_profiles(scope) @ profiles_of(scope, [found]).toarray()[0]
    if (own := stem_of(scope, found)) is not None:
        of_stem[own] = 0
    stem = stemmed(scope).stem_of
    by_size = np.argsort(-scope.family.term_measures, kind="stable")
    stems, first = np.unique(stem[by_size], return_index=True)
    scores = np.zeros(len(stem))
    scores[by_size[first]] = of_stem[stems]
    return scores


def _concept_profiles(scope: Scope, found: NamedSet, sets: Sparse) -> Floats:
    return np.asarray(profiles(scope, sets) @ profiles_of(scope, [found]).toarray()[0])
