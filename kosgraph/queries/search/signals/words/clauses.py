"""Find the documents that meet the clauses of a query's operators, in any language."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kosgraph import deadline
from kosgraph.arrays import Mask, positions
from kosgraph.queries.search.operators import Clause
from kosgraph.queries.search.signals.base import SearchContext
from kosgraph.queries.search.signals.words.form_index import FormDifference
from kosgraph.queries.search.signals.words.matches import Matches
from kosgraph.queries.search.signals.words.word_signal import WordSignal
from kosgraph.store.documents import full_texts
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import words

_NOT_IN_QUOTES = FormDifference.DERIVATION | FormDifference.COMPOUND
# A translated phrase may have another order, and this many more words: `precio del oro`.
_WORDS_ADDED_BY_TRANSLATION = 2


def documents_meeting(context: SearchContext, language: str, clauses: Sequence[Clause]) -> Mask:
    """Those of the allowed documents that meet all the clauses."""
    signal, everything = WordSignal.of(context, language), np.ones(len(context.snapshot.ids), bool)
    left = everything if context.allowed is None else context.allowed.copy()
    for text, is_quoted, is_wanted in clauses:
        deadline.check()
        # A correction or a guess must not take a document away unseen.
        matches = (signal if is_wanted else replace(signal, exact=True)).match([text])
        if is_quoted or len(words(text)) > 1:
            found = _with_phrase(context, signal, matches, text, left)
        else:
            found = matches.scores(0) > 0
        left &= found if is_wanted else ~found
    return left


def _with_phrase(
    context: SearchContext, signal: WordSignal, matches: Matches, text: str, among: Mask
) -> Mask:
    """The graph has no positions, so the documents that have all the words are read."""
    snapshot, found = context.snapshot, np.zeros(len(among), bool)
    for language in signal.partitions:
        is_own = language == signal.labels.language
        terms = _terms_of_words(signal, matches, language)
        phrase = _as_typed(matches, terms, text) if is_own else _translated(matches, terms, signal)
        candidates = among & (snapshot.languages == language) & bool(phrase)
        for choices in phrase:
            rows = positions(snapshot.terms.names, list(choices))
            has_word = np.zeros(len(among), bool)
            has_word[snapshot.terms.counts[rows[rows >= 0]].indices] = True
            candidates &= has_word
        if len(phrase) == 1:
            found |= candidates
            continue
        documents = np.flatnonzero(candidates).tolist()
        texts = full_texts(context.graph, snapshot.corpus, [snapshot.ids[at] for at in documents])
        for document, whole in zip(documents, texts, strict=True):
            deadline.check()
            found[document] = (_in_order if is_own else _close_together)(words(whole), phrase)
    return found


def _terms_of_words(signal: WordSignal, matches: Matches, language: str) -> list[set[str]]:
    links, causes, translation = matches.expansions[language]
    usable = translation.reliable[causes] if translation else causes & _NOT_IN_QUOTES == 0
    terms: list[set[str]] = [set() for _ in matches.words]
    for word, row in zip(links.start[usable].tolist(), links.end[usable].tolist(), strict=True):
        terms[word].add(signal.postings.name(row))
    return terms


def _as_typed(matches: Matches, terms: list[set[str]], text: str) -> list[set[str]]:
    """The terms that can stand at each place of the phrase. A stop word stands for itself."""
    forms = {word.form: some for word, some in zip(matches.words, terms, strict=True)}
    forms |= {one.typed: forms[one.form] for one in matches.words if one.completions}
    meant = [form for word in words(text) for form in matches.corrections.get(word, [word])]
    return [forms.get(form, set()) | {form} for form in meant]


def _translated(matches: Matches, terms: list[set[str]], signal: WordSignal) -> list[set[str]]:
    stops = stop_words(signal.labels.language)
    pairs = zip(matches.words, terms, strict=True)
    return [some for word, some in pairs if not (word.in_phrase or word.form in stops)]


def _in_order(written: list[str], phrase: Sequence[Collection[str]]) -> bool:
    """A closed form, such as `email` for `e-mail`, stands at several places."""
    ends = {at for at, word in enumerate(written) if word in phrase[0]}
    for before, choices in pairwise(phrase):
        following = {
            at + 1 for at in ends if written[at + 1 : at + 2] and written[at + 1] in choices
        }
        ends = following | {at for at in ends if written[at] in choices and choices != before}
    return bool(ends)


def _close_together(written: list[str], phrase: Sequence[Collection[str]]) -> bool:
    latest = [-np.inf] * len(phrase)
    for at, word in enumerate(written):
        if places := [place for place, choices in enumerate(phrase) if word in choices]:
            for place in places:
                latest[place] = at
            if at - min(latest) < len(phrase) + _WORDS_ADDED_BY_TRANSLATION:
                return True
    return False
