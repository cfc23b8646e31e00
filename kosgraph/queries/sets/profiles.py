"""Profile similarity (Remark 3): two sets are alike when they keep the same company.

A profile is a set's projection on all stems, each coordinate weighed by `formulas.association`.
The terms of one stem count as their union.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import vstack

from kosgraph.arrays import Floats, Ints, Sparse, with_values
from kosgraph.errors import NotFoundError
from kosgraph.progress import task
from kosgraph.queries.sets.expressions import Term
from kosgraph.queries.sets.family import Family
from kosgraph.queries.sets.formulas import association
from kosgraph.queries.sets.scope import NamedSet, Scope
from kosgraph.text.stems import stems
from kosgraph.text.words import words

_ROWS_A_BLOCK = 2000


@dataclass(frozen=True)
class Stemmed:
    """Stems × atoms, and the stem of each term."""

    stem_of: Ints
    sets: Sparse
    measures: Floats

    @cached_property
    def by_atom(self) -> Sparse:
        return self.sets.T.tocsr()


@dataclass(frozen=True)
class Profiles:
    """The profile of every stem, each of length 1."""

    unit: Sparse


def stemmed(scope: Scope) -> Stemmed:
    return scope.cached("stem sets", Stemmed, lambda: _group_by_stem(scope.family))


def profiles(scope: Scope, sets: Sparse) -> Sparse:
    """The unit profile of each row of `sets`."""
    blocks = row_blocks(sets, "Profiling")
    return vstack([_profiles(scope, block) for _, block in blocks], format="csr")


def _profiles(scope: Scope, sets: Sparse) -> Sparse:
    family, universe = scope.family, stemmed(scope)
    shared = family.sparse_overlaps(sets, universe.by_atom)
    row = np.repeat(np.arange(sets.shape[0]), np.diff(shared.indptr))
    own, other = family.measures(sets)[row], universe.measures[shared.indices]
    values = association(own, other, shared.data, family.whole)
    lengths = np.sqrt(np.bincount(row, values**2))[row]
    unit = with_values(shared, np.divide(values, lengths, out=values, where=lengths > 0))
    unit.eliminate_zeros()
    return unit


def all_profiles(scope: Scope) -> Sparse:
    def build() -> Profiles:
        return Profiles(profiles(scope, stemmed(scope).sets))

    return scope.cached("profiles", Profiles, build).unit


def profiles_of(scope: Scope, found: Sequence[NamedSet], *, may_be_flat: bool = False) -> Sparse:
    """Like `profiles`, with a lone word standing for its stem."""
    universe = stemmed(scope)
    stem_rows = [stem_of(scope, one) for one in found]
    sets = [
        one.atoms if stem is None else scope.family.member(universe.sets, stem)
        for one, stem in zip(found, stem_rows, strict=True)
    ]
    unit = profiles(scope, scope.family.stacked(sets))
    for one, length in zip(found, np.diff(unit.indptr), strict=True):
        if not (length or may_be_flat):
            raise NotFoundError(
                f"{one.name!r} has no profile: it is too common to keep any company."
            )
    return unit


def profile_similarities(scope: Scope, found: Sequence[NamedSet]) -> Floats:
    unit = profiles_of(scope, found)
    return np.asarray((unit @ unit.T).toarray().clip(0, 1), np.float64)


def stem_of(scope: Scope, found: NamedSet) -> int | None:
    if isinstance(found.expression, Term):
        row = scope.family.terms.row(" ".join(words(found.expression.text)))
        return None if row is None else int(stemmed(scope).stem_of[row])
    return None


def row_blocks(matrix: Sparse, description: str) -> Iterator[tuple[int, Sparse]]:
    """A few rows at a time with the number of the first, so that their products stay small."""
    with task(description, matrix.shape[0]) as advance:
        for start in range(0, matrix.shape[0], _ROWS_A_BLOCK):
            block = matrix[start : start + _ROWS_A_BLOCK]
            yield start, block
            advance(block.shape[0])


def _group_by_stem(family: Family) -> Stemmed:
    """A word is stemmed as in the language that uses it most."""
    snapshot, names = family.snapshot, family.terms.names
    languages = list(snapshot.language_counts)
    language_of = np.zeros(len(names), np.int64)
    if len(languages) > 1 and names is snapshot.terms.names:
        uses = [snapshot.terms.counts @ (snapshot.languages == one) for one in languages]
        language_of = np.argmax(uses, axis=0)
    stem_of, numbers = np.empty(len(names), np.int32), dict[tuple[int, str], int]()
    for code, language in enumerate(languages):
        rows = np.flatnonzero(language_of == code)
        found = stems([names[row] for row in rows.tolist()], language)
        stem_of[rows] = [numbers.setdefault((code, stem), len(numbers)) for stem in found]
    sets = family.grouped_terms(stem_of, len(numbers))
    return Stemmed(stem_of, sets, family.measures(sets))
