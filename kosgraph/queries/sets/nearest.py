"""Find the terms or concepts that are nearest to a set."""

from collections.abc import Iterable, Iterator

import numpy as np

from kosgraph.arrays import Floats, Ints, binary, top
from kosgraph.blocks import Bar, Block, Table
from kosgraph.errors import require_positive
from kosgraph.queries.sets import choices, formulas, profiles
from kosgraph.queries.sets.expressions import Set, Term
from kosgraph.queries.sets.family import SetFamily
from kosgraph.queries.sets.row_blocks import overlaps_by_row
from kosgraph.queries.sets.scope import NamedSet, Scope
from kosgraph.records import Record, Results
from kosgraph.text.words import words


class Neighbour(Record):
    """A term or a concept that is near the query set.

    Attributes:
        term: The normalised term, or `vocabulary:label`. It can be used in another query.
        score: The value of the chosen measure. For q, a smaller value is nearer.
        size: The size of this neighbour's set.
        shared: The size of its intersection with the query set.
        label: The text to display.
        uri: The concept's URI, or None for a term.
    """

    term: str
    score: float
    size: float
    shared: float
    label: str
    uri: str | None = None


class Nearest(Results[Neighbour]):
    """The neighbours of a set, nearest first.

    Attributes:
        set: The query set.
        size: The size of the query set.
        atoms: What the sets contain: "documents", "windows" or "headwords".
        by: The measure that ranks the neighbours.
    """

    set: str
    size: float
    atoms: str
    by: str

    def blocks(self) -> Iterable[Block]:
        yield f"Nearest to {self.set} ({self.size:,} {self.atoms})"
        best = max((one.score for one in self), default=0) or 1
        rows = [(one.label, one.size, one.shared, one.score, Bar(one.score / best)) for one in self]
        columns = "", self.atoms, "shared", self.by, ""
        yield Table(columns, rows) if rows else "Nothing overlaps this set."


def nearest(
    scope: Scope, given: Set | str, k: int, by: str, vocab: str | None, lang: str | None
) -> Nearest:
    require_positive(k=k)
    choices.check(by, choices.NEAREST)
    found, family = scope.find(given), scope.family
    if vocab:
        thesaurus = scope.vocabulary(vocab)
        sets = family.concept_sets(thesaurus)
        sizes = family.measures(sets)
        shared = family.overlaps(family.stacked([found.atoms]), sets)[0]
        excluded = [*np.flatnonzero(thesaurus.deprecated), *scope.query_concepts(found, thesaurus)]
    else:
        sizes, shared = family.term_measures, family.overlaps_with_terms(found.atoms)
        excluded = _query_terms(family, found)

    if by == "profile":
        similar = profiles.similarities(scope, found, sets if vocab else None)
    eligible = (similar if by == "profile" else sizes if by == "q" else shared) > 0
    eligible[excluded] = False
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
    return Nearest(results, found.name, found.measure, family.atom_name, by)


def nearest_of_all(
    family: SetFamily, k: int, least: int
) -> Iterator[tuple[str, list[str], list[float]]]:
    """Yield each term that is in `least` atoms or more, with its k neighbours by Jaccard."""
    names, sizes = family.terms.names, family.term_measures
    rows = np.flatnonzero(sizes >= least)
    sets, by_atom = binary(family.terms.counts[rows]), binary(family.terms.by_document)
    overlaps = overlaps_by_row(sets, by_atom, "Linking nearest terms")
    for (columns, counts), row in zip(overlaps, rows.tolist(), strict=True):
        others, shared = columns[columns != row], counts[columns != row]
        scores = formulas.jaccard(sizes[row], sizes[others], shared)
        best = _best(scores, shared, k)
        yield names[row], [names[other] for other in others[best]], scores[best].tolist()


def _best(scores: Floats, shared: Floats, k: int) -> Ints:
    """Return the top k. Ties are broken by the larger overlap, then by name."""
    first = top(scores, k)
    tied = np.flatnonzero(scores >= scores[first[-1]]) if len(first) else first
    return tied[np.lexsort((-shared[tied], -scores[tied]))[:k]]


def _query_terms(family: SetFamily, found: NamedSet) -> list[int]:
    leaves = (words(leaf.text) for leaf in found.expression.leaves() if isinstance(leaf, Term))
    rows = (family.terms.row(name) for parts in leaves for name in (*parts, " ".join(parts)))
    return [row for row in rows if row is not None]
