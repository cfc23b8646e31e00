"""Profile similarity (Remark 3): two sets are similar if they co-occur with the same words.

A profile is a set's projection on all stems, with each coordinate weighted by
`formulas.association`. The set of a stem is the union of the sets of its terms.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import vstack

from kosgraph.arrays import Floats, Ints, Sparse, with_values
from kosgraph.errors import NotFoundError
from kosgraph.queries.sets.expressions import Term
from kosgraph.queries.sets.family import SetFamily
from kosgraph.queries.sets.formulas import association
from kosgraph.queries.sets.row_blocks import row_blocks
from kosgraph.queries.sets.scope import NamedSet, Scope
from kosgraph.text.stems import stems
from kosgraph.text.words import words


@dataclass(frozen=True)
class StemSets:
    """Stems × atoms, and the stem of each term."""

    stem_of: Ints
    sets: Sparse
    measures: Floats

    @cached_property
    def by_atom(self) -> Sparse:
        return self.sets.T.tocsr()


@dataclass(frozen=True)
class Profiles:
    """The profile of every stem, normalised to length 1."""

    unit: Sparse


def stem_sets(scope: Scope) -> StemSets:
    return scope.cached("stem sets", StemSets, lambda: _group_by_stem(scope.family))


def profiles(scope: Scope, sets: Sparse) -> Sparse:
    """The unit profile of each row of `sets`."""
    blocks = row_blocks(sets, "Computing profiles")
    return vstack([_profiles(scope, block) for block in blocks], format="csr")


def _profiles(scope: Scope, sets: Sparse) -> Sparse:
    family, universe = scope.family, stem_sets(scope)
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
        return Profiles(profiles(scope, stem_sets(scope).sets))

    return scope.cached("profiles", Profiles, build).unit


def profiles_of(scope: Scope, found: Sequence[NamedSet], *, allow_zero: bool = False) -> Sparse:
    """Like `profiles`, but a single word is replaced by its stem."""
    universe = stem_sets(scope)
    stem_rows = [_stem_row(scope, one) for one in found]
    sets = [
        one.atoms if stem is None else scope.family.member(universe.sets, stem)
        for one, stem in zip(found, stem_rows, strict=True)
    ]
    unit = profiles(scope, scope.family.stacked(sets))
    for one, length in zip(found, np.diff(unit.indptr), strict=True):
        if not (length or allow_zero):
            raise NotFoundError(f"{one.name!r} is too common to have a profile. Use a rarer term.")
    return unit


def similarity_matrix(scope: Scope, found: Sequence[NamedSet]) -> Floats:
    unit = profiles_of(scope, found)
    return np.asarray((unit @ unit.T).toarray().clip(0, 1), np.float64)


def similarities(scope: Scope, query: NamedSet, sets: "Sparse | None") -> Floats:
    """Return the query's similarity to each row of `sets`, or to each term if `sets` is None.

    Only the most frequent term of each stem gets a score, so that inflections are not repeated.
    """
    profile = profiles_of(scope, [query]).toarray()[0]
    if sets is not None:
        return np.asarray(profiles(scope, sets) @ profile)
    by_stem = all_profiles(scope) @ profile
    if (query_stem := _stem_row(scope, query)) is not None:
        by_stem[query_stem] = 0
    stem_of = stem_sets(scope).stem_of
    by_size = np.argsort(-scope.family.term_measures, kind="stable")
    stem_rows, first = np.unique(stem_of[by_size], return_index=True)
    scores = np.zeros(len(stem_of))
    scores[by_size[first]] = by_stem[stem_rows]
    return scores


def _stem_row(scope: Scope, found: NamedSet) -> int | None:
    if isinstance(found.expression, Term):
        row = scope.family.terms.row(" ".join(words(found.expression.text)))
        return None if row is None else int(stem_sets(scope).stem_of[row])
    return None


def _group_by_stem(family: SetFamily) -> StemSets:
    """Each word is stemmed in the language in which it occurs most often."""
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
    return StemSets(stem_of, sets, family.measures(sets))
