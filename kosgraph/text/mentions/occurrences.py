"""Find where a text has the words of a label, in any inflection."""

from collections import defaultdict
from functools import lru_cache, partial
from itertools import compress, count
from typing import NamedTuple, TypeAlias

from kosgraph.text.labels import LabelTable
from kosgraph.text.mentions.candidates import Candidate, candidates_for
from kosgraph.text.mentions.inflection import is_form_of, is_sure_form, lexeme, root
from kosgraph.text.mentions.passage import Passage
from kosgraph.text.mentions.word_cache import WordCache

# The first and the last of some units, and the labels that they spell.
LabelOccurrence: TypeAlias = tuple[int, int, tuple[Candidate, ...]]


class _Step(NamedTuple):
    """Where some units of a text lead in the table."""

    read: str
    candidates: tuple[Candidate, ...]
    choosy: bool  # a candidate depends on capitals
    onward: dict[str, list[str]]  # the longer phrases that each next unit leads to


class OccurrenceFinder:
    """Follows each word of a text through the table's phrases. Occurrences may overlap."""

    def __init__(self, table: LabelTable) -> None:
        self._language = table.language
        # No bound methods, whose reference cycles would keep an evicted finder in memory.
        self._forms = forms = WordCache(partial(_label_units, table))
        self._step = lru_cache(maxsize=1 << 14)(partial(_step, table))
        self._opening = WordCache(lambda word: _step(table, forms[word], word))

    def find(self, passage: Passage) -> list[LabelOccurrence]:
        units, joined, forms = passage.units, passage.hyphenated(), self._forms
        openings = list(map(self._opening.__getitem__, units))
        walks = [(at, at, openings[at]) for at in compress(count(), openings)]
        walks += [
            (at, at + 1, self._step(self._joins(word), word))
            for at, word in joined.items()
            if forms[word]
        ]
        halves = {*joined, *(at + 1 for at in joined)}
        found, unspaced, end = [], units is not passage.words, len(units)
        for first, last, step in walks:  # grows as phrases continue
            if not step:
                continue
            _, candidates, choosy, onward = step
            if candidates and (choosy or unspaced or first < last or first in halves):
                candidates = _as_written(first, last, candidates, passage)
            if candidates:
                found.append((first, last, candidates))
            if onward and (at := last + 1) < end:
                for unit in forms[units[at]]:
                    if unit in onward:
                        walks.append((first, at, self._after(step, units[at], forms[units[at]])))
                        break
                if at in joined:
                    word = joined[at]
                    walks.append((first, at + 1, self._after(step, word, self._joins(word))))
        return found

    def _after(self, step: _Step, word: str, forms: tuple[str, ...]) -> _Step | None:
        phrases = tuple(phrase for unit in forms for phrase in step.onward.get(unit, ()))
        return self._step(phrases, f"{step.read} {word}") if phrases else None

    def _joins(self, word: str) -> tuple[str, ...]:
        """The forms of a word that a hyphen cuts in two. An unknown word's lemma is no proof."""
        return tuple(
            unit
            for unit in self._forms[word]
            if word.startswith(root(unit)) and is_sure_form(word, unit, self._language)
        )


def _label_units(table: LabelTable, word: str) -> tuple[str, ...]:
    """The units of labels of which this word is a form."""
    language = table.language
    near = {unit for key in lexeme(word, language).keys for unit in table.units.get(key, ())}
    return tuple(sorted(unit for unit in near if is_form_of(word, unit, language)))


def _step(table: LabelTable, phrases: tuple[str, ...], read: str) -> _Step | None:
    if not phrases:
        return None
    onward = defaultdict(list)
    for phrase in phrases:
        for unit in table.followers.get(phrase, ()):
            onward[unit].append(f"{phrase} {unit}")
    whole = [phrase for phrase in phrases if phrase in table.phrases]
    candidates = candidates_for(table, whole, read) if whole else ()
    choosy = any(one.acronym or one.needs_capital for one in candidates)
    return _Step(read, candidates, choosy, onward) if candidates or onward else None


def _as_written(
    start: int, stop: int, candidates: tuple[Candidate, ...], passage: Passage
) -> tuple[Candidate, ...]:
    """The candidates that the text's capitals and punctuation allow."""
    first, last = passage.word_of[start], passage.word_of[stop]
    if passage.units is not passage.words and passage.cuts_words(start, stop):
        return ()
    if first == last and passage.is_fragment(first):
        return ()
    if first < last and any(map(passage.breaks_after, range(first, last))):
        candidates = tuple(one for one in candidates if one.punctuated)
    word = passage.written[first]
    may_be_noun = word.capitalised or not passage.has_capitals
    return tuple(
        one
        for one in candidates
        if one.acronym in (None, word.text) and (may_be_noun or not one.needs_capital)
    )
