"""Frequent, specific words and phrases that no concept names."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from kosgraph.arrays import Floats, Ints, Sparse, top
from kosgraph.progress import task
from kosgraph.queries.audit.usage import AuditedConcept, Usage
from kosgraph.queries.sets.formulas import jaccard
from kosgraph.queries.sets.profiles import row_blocks, stemmed
from kosgraph.records import Record
from kosgraph.store.documents import full_texts
from kosgraph.text.labels import unqualified
from kosgraph.text.stems import stems
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import UNSPACED, Token, tokens, words

_CANDIDATES = 3000
_SAMPLED_CHARACTERS = 3_000_000
_SAMPLED_DOCUMENTS = 30_000
_LEAST_DOCUMENTS = 3
# A word in more of its language's documents than this is no subject, and ends no phrase.
_COMMON_SHARE = 0.15
_PHRASE_LENGTHS = (2, 3)
# A phrase has at least this share of the documents of the rarer of its first and last words.
_BINDING = 0.3
_DRAWS = 8


@dataclass(frozen=True)
class Gap(Record):
    """`closest` is the concept that goes with it most, where a new one might be attached."""

    text: str
    lang: str
    documents: int
    closest: AuditedConcept | None
    examples: tuple[str, ...]


def gaps(usage: Usage, k: int) -> tuple[tuple[Gap, ...], tuple[Gap, ...]]:
    """The k most telling words, and the k most telling phrases."""
    languages = usage.snapshot.language_counts
    named = {lang: _label_stems(usage, lang) for lang in languages}

    def best(candidates: list[tuple[str, str, Ints]]) -> list[tuple[str, str, Ints]]:
        fresh = [
            (text, lang, documents)
            for text, lang, documents in candidates
            if tuple(stems(text.split(), lang)) not in named[lang]
        ]
        sets = usage.scope.family.stacked([documents for _, _, documents in fresh])
        scores = _specificity(usage, sets) * np.log(np.diff(sets.indptr))
        return [fresh[at] for at in top(scores, k) if scores[at] > 0]

    found_words = best([one for lang in languages for one in _common_words(usage, lang)])
    sampled = best([one for lang in languages for one in _common_phrases(usage, lang)])
    # The sample chose the phrases; their counts come from the whole corpus.
    phrases = [(text, lang, usage.scope.family.of_words(text.split())) for text, lang, _ in sampled]
    gap = partial(_gap, usage)
    return tuple(starmap(gap, found_words)), tuple(starmap(gap, phrases))


def _label_stems(usage: Usage, lang: str) -> set[tuple[str, ...]]:
    labels = usage.thesaurus.labels_in(lang)
    return {tuple(stems(words(unqualified(label)), lang)) for _, label in labels}


def _frequencies(usage: Usage, lang: str) -> Floats:
    """For each term, its documents in a language; 0 if it is too common or is no real word."""
    terms = usage.snapshot.terms
    counts = np.asarray(terms.counts.sign() @ (usage.snapshot.languages == lang))
    counts[counts > max(_COMMON_SHARE * usage.snapshot.language_counts[lang], _LEAST_DOCUMENTS)] = 0
    for row in np.flatnonzero(counts).tolist():
        word = terms.names[row]
        short = len(word) < (2 if UNSPACED.match(word) else 3)
        if short or not word[0].isalpha() or word in stop_words(lang):
            counts[row] = 0
    return counts


def _common_words(usage: Usage, lang: str) -> Iterator[tuple[str, str, Ints]]:
    counts, terms = _frequencies(usage, lang), usage.snapshot.terms
    stem_of, seen = stemmed(usage.scope).stem_of, set()
    for row in top(counts, _CANDIDATES).tolist():
        if counts[row] >= _LEAST_DOCUMENTS and stem_of[row] not in seen:
            seen.add(stem_of[row])
            documents = terms.documents(terms.names[row])
            yield terms.names[row], lang, documents[usage.snapshot.languages[documents] == lang]


def _common_phrases(usage: Usage, lang: str) -> Iterator[tuple[str, str, Ints]]:
    snapshot = usage.snapshot
    usable = {snapshot.terms.names[row] for row in np.flatnonzero(_frequencies(usage, lang))}
    sample = np.random.default_rng(0).permutation(np.flatnonzero(snapshot.languages == lang))
    sample = sample[:_SAMPLED_DOCUMENTS].tolist()
    texts = full_texts(usage.scope.graph, snapshot.corpus, (snapshot.ids[at] for at in sample))
    holders, word_counts, read = defaultdict(list), Counter[str](), 0
    with task("Looking for phrases", len(sample)) as advance:
        for document, text in zip(sample, texts, strict=True):
            found = tokens(text)
            word_counts.update({token.word for token in found})
            for phrase in set(_phrases(text, found, usable)):
                holders[phrase].append(document)
            advance(1)
            if (read := read + len(text)) > _SAMPLED_CHARACTERS:
                break
    bound = [
        phrase
        for phrase, documents in holders.items()
        if len(documents) >= _LEAST_DOCUMENTS
        and len(documents) >= _BINDING * min(word_counts[phrase[0]], word_counts[phrase[-1]])
    ]
    for phrase in sorted(bound, key=lambda one: (-len(holders[one]), one))[:_CANDIDATES]:
        yield " ".join(phrase), lang, np.sort(holders[phrase])


def _phrases(text: str, found: list[Token], usable: set[str]) -> Iterator[tuple[str, ...]]:
    """Runs of words with no punctuation between them, which begin and end in a usable word."""
    run: list[str] = []
    end = 0
    for token in found:
        run = [token.word] if text[end : token.start].strip() else [*run[-2:], token.word]
        end = token.end
        if token.word in usable:
            lengths = (n for n in _PHRASE_LENGTHS if n <= len(run) and run[-n] in usable)
            yield from (tuple(run[-n:]) for n in lengths)


def _specificity(usage: Usage, sets: Sparse) -> Floats:
    """How far the words of each set's documents diverge from the corpus's (Kullback–Leibler).

    The divergence that a random set of the same size shows by chance is taken off.
    """
    by_document = stemmed(usage.scope).by_atom
    usual = stemmed(usage.scope).measures / max(by_document.nnz, 1)

    def divergence(rows: Sparse) -> Floats:
        parts: list[Any] = [np.empty(0)]
        for _, block in row_blocks(rows, "Weighing words and phrases"):
            counts = (block @ by_document).tocoo()
            share = counts.data / np.bincount(counts.row, counts.data)[counts.row]
            parts.append(
                np.bincount(counts.row, share * np.log(share / usual[counts.col]), block.shape[0])
            )
        return np.concatenate(parts)

    documents, generator = by_document.shape[0], np.random.default_rng(0)
    sizes = np.unique(np.geomspace(1, max(documents, 1), 30).astype(int)).repeat(_DRAWS)
    drawn = usage.scope.family.stacked(
        [generator.choice(documents, n, replace=False) for n in sizes]
    )
    by_chance = divergence(drawn).reshape(-1, _DRAWS).mean(axis=1)
    expected = np.interp(np.log(np.diff(sets.indptr)), np.log(sizes[::_DRAWS]), by_chance)
    return np.asarray(divergence(sets) - expected)


def _gap(usage: Usage, text: str, lang: str, documents: Ints) -> Gap:
    shared = np.bincount(usage.by_document[documents].indices, minlength=len(usage.sizes))
    closest = int(jaccard(len(documents), usage.sizes, shared).argmax())
    return Gap(
        " ".join(usage.snapshot.spellings.get(word, word) for word in text.split()),
        lang,
        len(documents),
        usage.named(closest) if shared.any() else None,
        usage.examples(documents),
    )
