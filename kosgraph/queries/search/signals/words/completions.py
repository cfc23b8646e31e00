"""Complete the word that a query ends with, while it is being typed."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from kosgraph.arrays import top
from kosgraph.queries.search.signals.words.query_words import QueryWord
from kosgraph.queries.translation.learning import Translator
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.folding import unaccented
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import tokens

TRANSLATED_COMPLETIONS = 5

_MOST_COMPLETIONS = 50
_LETTERS_FOR_A_DICTIONARY = 3
_LAST_CHARACTER = chr(0x10FFFF)


def with_completions(
    query: list[QueryWord],
    text: str,
    language: str,
    snapshot: Snapshot,
    translators: Sequence[Translator],
) -> list[QueryWord]:
    """Give the last word its completions, unless the text goes on after it."""
    last = tokens(text)[-1:]
    if not last or last[0].end < len(text):
        return query
    start, stops = last[0].word, stop_words(language)
    found = _in_corpus(start, snapshot)
    if len(start) >= _LETTERS_FOR_A_DICTIONARY:
        # The corpus has few words of the query's language, or none.
        translatable = [word for one in translators for word in _in_translator(start, one)]
        found = (
            found + translatable if language in snapshot.language_counts else translatable + found
        )
    completions = tuple(
        word for word in dict.fromkeys(found) if word != start and word not in stops
    )
    if not completions:
        return query
    form = completions[0] if start in stops else start
    word = next((one for one in query if one.form == start), QueryWord(start, start))
    others = [one for one in query if one is not word and one.form not in stops]
    return [*others, word._replace(form=form, completions=completions)]


def _in_corpus(start: str, snapshot: Snapshot) -> list[str]:
    """The terms with this beginning, typed with or without accents. The commonest come first."""
    names = snapshot.terms.names

    def accented() -> tuple[list[str], list[int]]:
        pairs = enumerate(zip(unaccented(names), names, strict=True))
        ordered = sorted((bare, row) for row, (bare, name) in pairs if bare != name)
        return [bare for bare, _ in ordered], [row for _, row in ordered]

    bare, bare_rows = snapshot.derive("unaccented terms", accented)
    rows = np.union1d(np.r_[_beginning(names, start)], bare_rows[_beginning(bare, start)]).astype(
        int
    )
    return [names[row] for row in rows[top(snapshot.terms.sizes[rows] * 1.0, _MOST_COMPLETIONS)]]


def _in_translator(start: str, translator: Translator) -> list[str]:
    """Common words come first, and then short ones."""
    words = translator.source.words
    rows = np.r_[_beginning(words, start)]
    lengths = np.array([len(words[row]) for row in rows.tolist()], float)
    likelihood = np.isin(rows, translator.common_words) + 1 / lengths
    return [words[row] for row in rows[top(likelihood, TRANSLATED_COMPLETIONS)].tolist()]


def _beginning(ordered: Sequence[str], start: str) -> slice:
    return slice(bisect_left(ordered, start), bisect_left(ordered, start + _LAST_CHARACTER))
