"""Read a query into the words that are searched for."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.phrases import JOINERS, known_phrases
from kosgraph.store.membership import Membership
from kosgraph.text.compounds import hyphenated_words, joined
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import tokens, words

_HALF_SPACE = "\u200c"


class QueryWord(NamedTuple):
    form: str  # the normal form that is searched for
    typed: str  # differs from `form` if that is a correction
    times: int = 1
    joined: tuple[str, ...] = ()  # closed forms that it makes with its neighbours
    in_phrase: bool = False  # it is translated only as part of a phrase
    completions: tuple[str, ...] = ()  # of a word that is still being typed, the likeliest first

    @property
    def is_whole(self) -> bool:
        """A part or a beginning of another word is no typo."""
        return not (self.joined or self.completions)


def query_words(text: str, language: str, terms: Membership) -> list[QueryWord]:
    """The distinct words of a query, without its stop words unless it has nothing else."""
    written, stops = words(text), stop_words(language)
    closed = defaultdict(list)
    for first, second in pairwise(written):
        if first not in stops and second not in stops and _is_joined(first, second, terms):
            for word in first, second:
                closed[word].append(first + second)
    # A half-space is within a word, but others type a space there.
    opened = text.replace(_HALF_SPACE, "-")
    for hyphenated, start, end in hyphenated_words(opened):
        parts = words(opened[start:end])
        for word in parts:
            closed[word].append(joined(hyphenated))
        if _HALF_SPACE in text[start:end]:
            written += parts
        elif "-" in hyphenated and terms.row(joined(hyphenated)) is not None:
            written.append(hyphenated)  # `co-operation` is more than its parts
    searched = [word for word in written if word not in stops] + _acronyms(text, stops)
    return [
        QueryWord(word, word, times, tuple(sorted(set(closed.get(word, ())))))
        for word, times in Counter(searched or written).items()
    ]


def corrected(
    query: list[QueryWord], corrections: Mapping[str, Sequence[str]], language: str
) -> list[QueryWord]:
    stops = stop_words(language)
    found = [
        word if form == word.form else word._replace(form=form)
        for word in query
        for form in (word.is_whole and corrections.get(word.form)) or [word.form]
    ]
    return [word for word in found if word.form == word.typed or word.form not in stops] or found


def with_phrases(query: list[QueryWord], text: str, known: Sequence[Lexicon]) -> list[QueryWord]:
    """Add the runs of words that one of these lexicons has as a phrase."""
    written = words(text) if known and known[0].language in JOINERS else []
    runs = list(known_phrases(written, known))
    if not runs:
        return query
    within = Counter(word for run in runs for word in run)
    phrases = Counter(JOINERS[known[0].language].join(run) for run in runs)
    return [word._replace(in_phrase=within[word.form] >= word.times) for word in query] + [
        QueryWord(phrase, phrase, times) for phrase, times in phrases.items()
    ]


def _is_joined(first: str, second: str, terms: Membership) -> bool:
    return terms.row(first + second) is not None and not (first + second).isdigit()


def _acronyms(text: str, stops: frozenset[str]) -> list[str]:
    """In `IT security`, the capitals show that IT is no stop word."""
    if text.isupper() or text[1:].islower():
        return []
    return [
        word
        for word, start, end in tokens(text)
        if word in stops and len(word) > 1 and text[start:end].isupper()
    ]
