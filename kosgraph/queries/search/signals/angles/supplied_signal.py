"""Score documents by embeddings that were computed elsewhere, for a query that has its own."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask
from kosgraph.errors import InputError
from kosgraph.graph.cache import Key
from kosgraph.queries.angles.geometry import unit
from kosgraph.queries.search.evidence import AngleEvidence
from kosgraph.queries.search.signals import base
from kosgraph.queries.search.signals.angles.model_signal import PassageScorer, model_weight
from kosgraph.queries.search.signals.angles.standing_out import (
    Strictness,
    least_match,
    topical_words,
)
from kosgraph.store.document_rows import DocumentRows, document_rows
from kosgraph.store.embeddings import SuppliedSpace, embeddings_of

# Looser than a model's, because a whole text's vector is further from a query than its best
# sentence is.
_BESIDE_WORDS = Strictness(chance_hits=1, closeness=0.32)
_BELOW_ANY_COSINE = -2.0
# Cosines that are closer than this are the same, but for rounding.
_ROUNDING = 1e-5


class SuppliedSignal(base.Signal):
    """The score is the cosine. Alone, every document with a vector is a hit, as in any index."""

    name = PassageScorer.name

    def __init__(self, context: base.SearchContext, space: SuppliedSpace, language: str) -> None:
        self._context, self._space, self._language = context, space, language

    def answers(self, query: base.Query) -> bool:
        return query.vector is not None or query.document is not None

    def search(self, query: base.Query) -> base.QueryResult:
        def explain(hits: Sequence[tuple[base.HitText, float]]) -> Iterator[base.Explanation]:
            evidence = [AngleEvidence(self._space.name, ())]
            return (base.Explanation([base.Contribution(self.name, None, evidence)]) for _ in hits)

        if query.document is not None:
            return base.QueryResult(self.scores(self._rows().first(query.document))[0], explain)
        assert query.vector is not None
        if len(query.vector) != self._space.dimensions:
            raise InputError(
                f"The query's vector has {len(query.vector):,} numbers, but the space "
                f"{self._space.name} has {self._space.dimensions:,}. Use the documents' model."
            )
        return base.QueryResult(self.scores(_unit(query.vector[None]))[0], explain)

    def scores(self, queries: Floats) -> Floats:
        """Queries × documents. A score is -inf if the query or the document has no vector."""
        documents = self._rows()
        # Unlike BLAS, einsum sums every row in the same order, so that equal vectors tie.
        cosines: Floats = np.einsum("qn,dn->qd", queries, documents.rows).clip(-1, 1)
        cosines[:, documents.blank] = cosines[~queries.any(axis=1)] = -np.inf
        return cosines

    def floor(self, scores: Floats, text: str, *, alone: bool) -> float:
        if alone:
            return _BELOW_ANY_COSINE
        usual = _usual(scores)
        least = least_match(_excess(scores), 1, topical_words(text, self._language), _BESIDE_WORDS)
        return usual + least * (1 - usual)

    def weighted(
        self, scores: Floats, allowed: Mask | None, earlier: Mapping[str, Floats]
    ) -> Floats:
        return PassageScorer.highest * model_weight(earlier) * np.maximum(_excess(scores), 0)

    def _rows(self) -> DocumentRows:
        graph, snapshot, space = self._context.graph, self._context.snapshot, self._space

        def compute(documents: Ints) -> tuple[Ints, Floats]:
            ids = [snapshot.ids[at] for at in documents.tolist()]
            found = embeddings_of(graph, snapshot.corpus, space, ids)
            blank = np.zeros(space.dimensions, np.float32)
            rows = np.array([found.get(id_, blank) for id_ in ids]).reshape(-1, space.dimensions)
            return np.ones(len(ids), np.int32), _unit(rows)

        key = Key("Corpus", snapshot.corpus, "vectors", (("Space", space.name),))
        return document_rows(graph, snapshot, key, space.version, compute)


def _unit(vectors: Floats) -> Floats:
    """The squares of very large or small numbers do not fit in float32."""
    return unit(vectors.astype(np.float64)).astype(np.float32)


def _usual(cosines: Floats) -> float:
    """The cosine of an unrelated document. It is near 0 with some models, and 0.8 with others."""
    known = cosines[np.isfinite(cosines)]
    return float(known.mean()) if len(known) and np.ptp(known) > _ROUNDING else 0.0


def _excess(cosines: Floats) -> Floats:
    """The share of the way from the usual cosine to 1, which is comparable between models."""
    usual = _usual(cosines)
    return (cosines - usual) / max(1 - usual, _ROUNDING)
