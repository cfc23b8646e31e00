"""Answer one query with a page of hits, each with its snippet and its evidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from kosgraph.errors import listed
from kosgraph.queries.search import snippets
from kosgraph.queries.search.best_passages import best_passages
from kosgraph.queries.search.evidence import Evidence
from kosgraph.queries.search.filters import concept_facets
from kosgraph.queries.search.fusion import Fused, fuse
from kosgraph.queries.search.paging import Paging
from kosgraph.queries.search.results import Hit, Hits, Mark, ScoredPassage, Snippet
from kosgraph.queries.search.signals.base import (
    Contribution,
    Explanation,
    HitText,
    Query,
    QueryResult,
    SearchContext,
    Signal,
)
from kosgraph.store.documents import Document, contents


def page(
    context: SearchContext, signals: Sequence[Signal], query: Query, language: str, paging: Paging
) -> Hits:
    """With no signals, every document that the filters leave is a hit, with the score 0."""
    results = [signal.search(query) for signal in signals]
    scorers = [signal.scorer for signal in signals]
    separate = [result.scores for result in results]
    fused = fuse(scorers, separate, query.text, context.allowed) if signals else _unscored(context)
    _, scores, floor = fused
    total = int(np.count_nonzero(scores > floor))
    unmatched = tuple(word for result in results for word in result.unmatched)
    return Hits(
        tuple(_hits(context, results, fused, paging)),
        query.text,
        language,
        total,
        paging.offset,
        tuple(concept for result in results for concept in result.concepts),
        unmatched,
        tuple(one for result in results for one in result.corrections),
        concept_facets(context, scores, floor, paging.by_concept, language)
        if paging.by_concept
        else (),
        " ".join(filter(None, [_advice(context, unmatched, total), *(r.advice for r in results)])),
        paging.facets(context, scores > floor),
    )


def _hits(
    context: SearchContext, results: Sequence[QueryResult], fused: Fused, paging: Paging
) -> Iterator[Hit]:
    parts, scores, floor = fused
    ids = {at: context.snapshot.ids[at] for at in paging.documents(context, scores, floor)}
    read = contents(context.graph, context.snapshot.corpus, list(ids.values()))
    stored = dict(zip(ids, read, strict=True))
    texts = {at: _hit_text(context, at, one) for at, one in stored.items()}
    long = context.snapshot.texts.passages.documents
    divided = [one for at, one in texts.items() if paging.passages or at in long]
    passages = best_passages(divided, results, parts, max(paging.passages, 1)) if divided else {}
    texts |= {at: _within(texts[at], some[0]) for at, some in passages.items() if some}

    explanations = defaultdict(list)
    for result, part in zip(results, parts, strict=True):
        # A signal that was chosen with `by` also explains the hits to which it added nothing.
        helped = [(one, float(part[at])) for at, one in texts.items() if part[at] or context.by]
        for (hit, _), explanation in zip(helped, result.explain(helped), strict=True):
            explanations[hit.document].append(explanation)
    for rank, (at, id_) in enumerate(ids.items(), paging.offset + 1):
        metadata, best = dict(stored[at].meta), passages.get(at, ())[: paging.passages]
        yield _hit(id_, float(scores[at]), rank, texts[at], explanations[at], metadata, best)


def _unscored(context: SearchContext) -> Fused:
    scores = np.zeros(len(context.snapshot.ids))
    return Fused(
        [], scores if context.allowed is None else np.where(context.allowed, 0, -1.0), -1.0
    )


def _hit_text(context: SearchContext, at: int, stored: Document) -> HitText:
    title, text, tidy = stored.title, stored.text, snippets.single_spaced
    return HitText(at, str(context.snapshot.languages[at]), tidy(title), tidy(text), (title, text))


def _within(hit: HitText, passage: ScoredPassage) -> HitText:
    shown = snippets.single_spaced_offsets(hit.stored[1], [passage.start, passage.end])
    return hit._replace(passage=(shown[passage.start], shown[passage.end]))


def _hit(
    id_: str,
    score: float,
    rank: int,
    hit: HitText,
    explanations: list[Explanation],
    metadata: dict[str, Any],
    passages: tuple[ScoredPassage, ...],
) -> Hit:
    first, last = hit.passage
    wanted = (one.focus for one in explanations if one.focus is not None)
    focus = next((at for at in wanted if first <= at < last), first)
    text, offset = snippets.excerpt(hit.text, focus, hit.passage)
    snippet = Snippet(text, _merged(one.snippet_marks(text, offset) for one in explanations))
    title_marks = _merged(one.title_marks for one in explanations)
    evidence = _evidence([part for one in explanations for part in one.contributions], score)
    return Hit(
        id_,
        score,
        rank,
        hit.title,
        title_marks,
        hit.language,
        snippet,
        evidence,
        metadata,
        passages,
    )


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
    if unmatched:
        advice += f"Nothing matches {listed([repr(word) for word in unmatched])}."
    if context.exact and unmatched and not total and terms.row(unmatched[0]) is None:
        from kosgraph.text.spelling import did_you_mean

        advice += did_you_mean(unmatched[0], terms.names)
    return advice
