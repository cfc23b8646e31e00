"""Turn a query's scores into a page of hits, each with its snippet and its evidence."""

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.errors import listed
from kosgraph.queries.search import bm25, snippets
from kosgraph.queries.search.evidence import Explainer, Explanation
from kosgraph.queries.search.filters import counts_by_concept
from kosgraph.queries.search.results import ConceptCount, Evidence, Hit, Hits, Snippet
from kosgraph.queries.search.searcher import Scoring, Searcher
from kosgraph.store.documents import full_text, titles_and_texts

_HITS_THAT_CHOOSE_CONCEPTS = 50


def page(
    searcher: Searcher, scoring: Scoring, k: int, offset: int = 0, by_concept: int = 0
) -> Hits:
    snapshot, matches = searcher.snapshot, scoring.matches
    documents = bm25.best(scoring.scores, offset + k, scoring.floor)[0][offset:]
    ids = [snapshot.ids[at] for at in documents]
    explainer = Explainer(scoring.ranker, matches, scoring.query.text) if matches else None
    added = matches.impacts[:, documents].toarray().T if matches else np.empty((len(ids), 0))
    texts = titles_and_texts(searcher.graph, snapshot.corpus, ids)
    hits = [
        _hit(scoring, explainer, rank, at, *content, rows)
        for rank, (at, content, rows) in enumerate(
            zip(documents.tolist(), texts, added, strict=True), offset + 1
        )
    ]
    is_hit = scoring.scores > scoring.floor
    counts: tuple[ConceptCount, ...] = ()
    if by_concept:
        best = bm25.best(scoring.scores, _HITS_THAT_CHOOSE_CONCEPTS, scoring.floor)[0]
        counts = counts_by_concept(
            snapshot, searcher.thesauri, is_hit, best, by_concept, scoring.language
        )
    total = int(np.count_nonzero(is_hit))
    unmatched = explainer.unmatched() if explainer and scoring.ranker.sections else ()
    return Hits(
        tuple(hits),
        scoring.query.text,
        scoring.language,
        total,
        offset,
        explainer.named() if explainer else (),
        unmatched,
        counts,
        _advice(searcher, unmatched, total),
    )


def _hit(
    scoring: Scoring,
    explainer: Explainer | None,
    rank: int,
    document: int,
    title: str,
    text: str,
    added: Floats,
) -> Hit:
    snapshot = scoring.ranker.snapshot
    language, score = str(snapshot.languages[document]), float(scoring.scores[document])
    parts = [float(part[document]) for part in scoring.parts]
    by_words = parts.pop(0) if explainer else 0.0
    angles = tuple(
        space.explain(scoring.query.text, document)
        for space, part in zip(scoring.angles, parts, strict=True)
        if part or not explainer
    )
    passage = next((one.passage[0] for one in angles if one.passage), 0)
    before = text[: max(passage - len(full_text(title, text)) + len(text), 0)]
    title, text, focus = _tidy(title), _tidy(text), len(_tidy(before))
    if explainer:
        if by_words:
            added = added * (by_words / added.sum())
        why = explainer.explain(language, title, text, added, focus)
    else:
        why = Explanation((), (), (), Snippet(snippets.excerpt(text, focus)[0], ()))
    by_concepts = sum(concept.score for concept in why.concepts)
    kinds = {
        "words": by_words - by_concepts if why.words or not by_concepts else 0,
        "concepts": by_concepts,
    }
    shares = {kind: part / score for kind, part in kinds.items() if part}
    if angles:
        shares["angles"] = 1 - sum(shares.values())
    evidence = Evidence(why.words, why.concepts, angles, shares)
    id_ = snapshot.ids[document]
    return Hit(id_, score, rank, title, why.title_marks, language, why.snippet, evidence)


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _advice(searcher: Searcher, unmatched: tuple[str, ...], total: int) -> str:
    advice, terms = "", searcher.snapshot.terms
    if not total and searcher.allowed is not None:
        left, every = np.count_nonzero(searcher.allowed), len(searcher.allowed)
        advice += f"The filters leave {left:,} of the {every:,} documents."
    if unmatched:
        advice += f" Nothing matches {listed([repr(word) for word in unmatched])}."
    if unmatched and not total and terms.row(unmatched[0]) is None:
        from kosgraph.text.spelling import did_you_mean

        advice += did_you_mean(unmatched[0], terms.names)
    return advice.strip()
