"""Answer one query with a page of hits, each with its snippet and its evidence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kosgraph.errors import InputError, listed, require_positive
from kosgraph.queries.search import bm25, snippets
from kosgraph.queries.search.filters import concept_facets
from kosgraph.queries.search.fusion import fuse
from kosgraph.queries.search.results import Evidence, Hit, Hits, Mark, Snippet
from kosgraph.queries.search.signals.base import (
    Contribution,
    Explanation,
    HitText,
    Query,
    SearchContext,
    Signal,
)
from kosgraph.store.documents import titles_and_texts


@dataclass(frozen=True)
class Paging:
    k: int
    offset: int = 0
    facets: int = 0

    def __post_init__(self) -> None:
        require_positive(k=self.k)
        if min(self.offset, self.facets) < 0:
            raise InputError("offset and by_concept must be 0 or more.")


def page(
    context: SearchContext, signals: Sequence[Signal], query: Query, language: str, paging: Paging
) -> Hits:
    results = [signal.search(query) for signal in signals]
    scorers = [signal.scorer for signal in signals]
    separate = [result.scores for result in results]
    parts, scores, floor = fuse(scorers, separate, query.text, context.allowed)
    documents = bm25.best(scores, paging.offset + paging.k, floor)[0][paging.offset :].tolist()
    texts = _hit_texts(context, documents)

    explanations = defaultdict(list)
    for result, part in zip(results, parts, strict=True):
        # A signal that was chosen with `by` also explains the hits to which it added nothing.
        helped = [(one, float(part[at])) for at, one in texts.items() if part[at] or context.by]
        for (hit, _), explanation in zip(helped, result.explain(helped), strict=True):
            explanations[hit.document].append(explanation)
    hits = tuple(
        _hit(context.snapshot.ids[at], float(scores[at]), rank, texts[at], explanations[at])
        for rank, at in enumerate(documents, paging.offset + 1)
    )
    total = int(np.count_nonzero(scores > floor))
    unmatched = tuple(word for result in results for word in result.unmatched)
    return Hits(
        hits,
        query.text,
        language,
        total,
        paging.offset,
        tuple(concept for result in results for concept in result.concepts),
        unmatched,
        tuple(one for result in results for one in result.corrections),
        concept_facets(context, scores, floor, paging.facets, language) if paging.facets else (),
        " ".join(filter(None, [_advice(context, unmatched, total), *(r.advice for r in results)])),
    )


def _hit_texts(context: SearchContext, documents: list[int]) -> dict[int, HitText]:
    snapshot, tidy = context.snapshot, snippets.single_spaced
    ids = [snapshot.ids[at] for at in documents]
    stored = titles_and_texts(context.graph, snapshot.corpus, ids)
    return {
        at: HitText(at, str(snapshot.languages[at]), tidy(title), tidy(text), (title, text))
        for at, (title, text) in zip(documents, stored, strict=True)
    }


def _hit(id_: str, score: float, rank: int, hit: HitText, explanations: list[Explanation]) -> Hit:
    focus = next((one.focus for one in explanations if one.focus is not None), 0)
    text, offset = snippets.excerpt(hit.text, focus)
    snippet = Snippet(text, _merged(one.snippet_marks(text, offset) for one in explanations))
    title_marks = _merged(one.title_marks for one in explanations)
    evidence = _evidence([part for one in explanations for part in one.contributions], score)
    return Hit(id_, score, rank, hit.title, title_marks, hit.language, snippet, evidence)


def _merged(groups: Iterable[Iterable[Mark]]) -> tuple[Mark, ...]:
    marks = (mark for group in groups for mark in group)
    return tuple(sorted(marks, key=lambda mark: (mark.start, -mark.end)))


def _evidence(contributions: list[Contribution], score: float) -> Evidence:
    records: dict[str, tuple[Any, ...]] = {}
    shares: dict[str, float] = {}
    for name, added, evidence in contributions:
        records[name] = (*records.get(name, ()), *evidence)
        if added:
            shares[name] = shares.get(name, 0) + added / score
    rest = 1 - sum(shares.values())
    shares |= {one.name: rest for one in contributions if one.score is None}
    words, concepts, angles = (records.pop(name, ()) for name in ("words", "concepts", "angles"))
    return Evidence(words, concepts, angles, shares, records)


def _advice(context: SearchContext, unmatched: tuple[str, ...], total: int) -> str:
    advice, terms = "", context.snapshot.terms
    if not total and context.allowed is not None:
        left, every = np.count_nonzero(context.allowed), len(context.allowed)
        advice += f"The filters leave {left:,} of the {every:,} documents."
    if unmatched:
        advice += f" Nothing matches {listed([repr(word) for word in unmatched])}."
    if unmatched and not total and terms.row(unmatched[0]) is None:
        from kosgraph.text.spelling import did_you_mean

        advice += did_you_mean(unmatched[0], terms.names)
    return advice.strip()
