"""Find frequent, specific words and phrases that are not the label of any concept."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from kosgraph.arrays import Floats, Ints, Sparse, top
from kosgraph.progress import task
from kosgraph.queries.audit.usage import AuditedConcept, ConceptUsage
from kosgraph.queries.sets.formulas import jaccard
from kosgraph.queries.sets.profiles import stem_sets
from kosgraph.queries.sets.row_blocks import row_blocks
from kosgraph.records import Record
from kosgraph.store.documents import full_texts
from kosgraph.text.labels import unqualified
from kosgraph.text.languages import standard_tag
from kosgraph.text.stems import stems
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import UNSPACED, Token, tokens, words

_CANDIDATES = 3000
_SAMPLED_CHARACTERS = 3_000_000
_SAMPLED_DOCUMENTS = 30_000
_MIN_DOCUMENTS = 3
# A word in a larger share of its language's documents cannot be a candidate or end a phrase.
_COMMON_SHARE = 0.15
_PHRASE_LENGTHS = (2, 3)
# A phrase must be in this share of the documents of its first or last word, whichever is rarer.
_MIN_SHARE = 0.3
_SAMPLES = 8


class CandidateTerm(Record):
    """A word or phrase that is frequent in the corpus but missing from the vocabulary.

    Attributes:
        documents: The number of documents that contain it.
        closest: The concept that co-occurs with it most, to which a new concept could be linked.
        examples: The ids of some documents that contain it.
    """

    text: str
    lang: str
    documents: int
    closest: AuditedConcept | None
    examples: tuple[str, ...]


def gaps(
    usage: ConceptUsage, k: int
) -> tuple[tuple[CandidateTerm, ...], tuple[CandidateTerm, ...]]:
    """Return the k best candidate words and the k best candidate phrases."""
    languages = usage.snapshot.language_counts
    label_stems = {lang: _label_stems(usage, lang) for lang in languages}

    def best(candidates: list[tuple[str, str, Ints]]) -> list[tuple[str, str, Ints]]:
        unlabelled = [
            (text, lang, documents)
            for text, lang, documents in candidates
            if tuple(stems(text.split(), lang)) not in label_stems[lang]
        ]
        sets = usage.scope.family.stacked([documents for _, _, documents in unlabelled])
        scores = _specificity(usage, sets) * np.log(np.diff(sets.indptr))
        return [unlabelled[at] for at in top(scores, k) if scores[at] > 0]

    found_words = best([one for lang in languages for one in _frequent_words(usage, lang)])
    sampled = best([one for lang in languages for one in _frequent_phrases(usage, lang)])
    # Phrases are selected in a sample, but counted in the whole corpus.
    phrases = [(text, lang, usage.scope.family.of_words(text.split())) for text, lang, _ in sampled]
    gap = partial(_gap, usage)
    return tuple(starmap(gap, found_words)), tuple(starmap(gap, phrases))


def _label_stems(usage: ConceptUsage, lang: str) -> set[tuple[str, ...]]:
    labels = usage.thesaurus.labels_in(lang)
    return {tuple(stems(words(unqualified(label)), lang)) for _, label in labels}


def _frequencies(usage: ConceptUsage, lang: str) -> Floats:
    """Return each term's document frequency in a language, or 0 if it cannot be a candidate."""
    terms = usage.snapshot.terms
    counts = np.asarray(terms.counts.sign() @ (usage.snapshot.languages == lang))
    counts[counts > max(_COMMON_SHARE * usage.snapshot.language_counts[lang], _MIN_DOCUMENTS)] = 0
    for row in np.flatnonzero(counts).tolist():
        word = terms.names[row]
        short = len(word) < (2 if UNSPACED.match(word) else 3)
        if short or not word[0].isalpha() or word in stop_words(lang):
            counts[row] = 0
    return counts


def _frequent_words(usage: ConceptUsage, lang: str) -> Iterator[tuple[str, str, Ints]]:
    counts, terms = _frequencies(usage, lang), usage.snapshot.terms
    stem_of, seen = stem_sets(usage.scope).stem_of, set()
    for row in top(counts, _CANDIDATES).tolist():
        if counts[row] >= _MIN_DOCUMENTS and stem_of[row] not in seen:
            seen.add(stem_of[row])
            documents = terms.documents(terms.names[row])
            yield terms.names[row], lang, documents[usage.snapshot.languages[documents] == lang]


def _frequent_phrases(usage: ConceptUsage, lang: str) -> Iterator[tuple[str, str, Ints]]:
    snapshot = usage.snapshot
    usable = {snapshot.terms.names[row] for row in np.flatnonzero(_frequencies(usage, lang))}
    sample = np.random.default_rng(0).permutation(np.flatnonzero(snapshot.languages == lang))
    sample = sample[:_SAMPLED_DOCUMENTS].tolist()
    texts = full_texts(usage.scope.graph, snapshot.corpus, (snapshot.ids[at] for at in sample))
    postings, word_counts, read = defaultdict(list), Counter[str](), 0
    with task("Looking for phrases", len(sample)) as advance:
        for document, text in zip(sample, texts, strict=True):
            found = tokens(text)
            word_counts.update({token.word for token in found})
            for phrase in set(_phrases(text, found, usable)):
                postings[phrase].append(document)
            advance(1)
            if (read := read + len(text)) > _SAMPLED_CHARACTERS:
                break
    collocations = [
        phrase
        for phrase, documents in postings.items()
        if len(documents) >= _MIN_DOCUMENTS
        and len(documents) >= _MIN_SHARE * min(word_counts[phrase[0]], word_counts[phrase[-1]])
    ]
    for phrase in sorted(collocations, key=lambda one: (-len(postings[one]), one))[:_CANDIDATES]:
        yield " ".join(phrase), lang, np.sort(postings[phrase])


def _phrases(text: str, found: list[Token], usable: set[str]) -> Iterator[tuple[str, ...]]:
    """Yield the word n-grams that contain no punctuation and begin and end with a usable word."""
    run: list[str] = []
    end = 0
    for token in found:
        run = [token.word] if text[end : token.start].strip() else [*run[-2:], token.word]
        end = token.end
        if token.word in usable:
            lengths = (n for n in _PHRASE_LENGTHS if n <= len(run) and run[-n] in usable)
            yield from (tuple(run[-n:]) for n in lengths)


def _specificity(usage: ConceptUsage, sets: Sparse) -> Floats:
    """Return the Kullback–Leibler divergence of each set's word distribution from the corpus's.

    The divergence of a random set of the same size is subtracted.
    """
    by_document = stem_sets(usage.scope).by_atom
    background = stem_sets(usage.scope).measures / max(by_document.nnz, 1)

    def divergence(rows: Sparse) -> Floats:
        parts: list[Any] = [np.empty(0)]
        for block in row_blocks(rows, "Scoring words and phrases"):
            counts = (block @ by_document).tocoo()
            share = counts.data / np.bincount(counts.row, counts.data)[counts.row]
            summands = share * np.log(share / background[counts.col])
            parts.append(np.bincount(counts.row, summands, block.shape[0]))
        return np.concatenate(parts)

    documents, generator = by_document.shape[0], np.random.default_rng(0)
    sizes = np.unique(np.geomspace(1, max(documents, 1), 30).astype(int)).repeat(_SAMPLES)
    samples = [generator.choice(documents, n, replace=False) for n in sizes]
    by_chance = divergence(usage.scope.family.stacked(samples)).reshape(-1, _SAMPLES).mean(axis=1)
    expected = np.interp(np.log(np.diff(sets.indptr)), np.log(sizes[::_SAMPLES]), by_chance)
    return np.asarray(divergence(sets) - expected)


def _gap(usage: ConceptUsage, text: str, lang: str, documents: Ints) -> CandidateTerm:
    shared = np.bincount(usage.by_document[documents].indices, minlength=len(usage.sizes))
    closest = int(jaccard(len(documents), usage.sizes, shared).argmax())
    spelling = " ".join(usage.snapshot.spellings.get(word, word) for word in text.split())
    concept = usage.describe(closest) if shared.any() else None
    own_tags = (tag for tag in usage.thesaurus.labels.lang if standard_tag(tag) == lang)
    return CandidateTerm(
        spelling, next(own_tags, lang), len(documents), concept, usage.examples(documents)
    )
