"""Find a vocabulary's labels in text, whatever their inflection."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

import regex
from ahocorasick_rs import AhoCorasick
from rapidfuzz.distance import Indel

from kosgraph.text.stems import stems
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import UNSPACED, tokens, words

_QUALIFIER = regex.compile(r"(?<=\S)\s+\([^()]*\)\s*$")
_MAX_ACRONYM_LENGTH = 5
_LONGEST_INFLECTION = 4
_AUTOMATON_BYTES_A_CHARACTER = 16
_ENGLISH_INFLECTION = regex.compile(r"(?:ies|es|s|e|y)$")


class Mention(NamedTuple):
    """A label found in a text: `text[start:end]` is how it was written there."""

    concept: int
    label: str
    start: int
    end: int


class _Target(NamedTuple):
    concept: int
    label: str
    words: list[str]
    acronym: str | None


def unqualified(label: str) -> str:
    """Remove a trailing qualifier: `Mercury (planet)` becomes `Mercury`."""
    return _QUALIFIER.sub("", label)


class LabelMatcher:
    """Finds the labels of one language in text. Each label comes with its concept's number.

    Labels are matched by their stems, with further rules because stems alone match too much. The
    text must contain the whole label apart from its inflection, so `national` does not match
    `nationalization`. Among labels with the same stems, the closest spelling wins. A stop word is
    never an inflected form, so `como` does not match `comida`. An acronym matches only in capitals.
    A qualifier is optional unless another concept has the same label. Matches may overlap: `gold
    standard` also mentions `gold`.
    """

    def __init__(self, labels: Iterable[tuple[int, str]], language: str) -> None:
        self.language = language
        named = [(concept, label, unqualified(label)) for concept, label in labels]
        owners = Counter(bare for _, bare in {(c, bare.casefold()) for c, _, bare in named})
        targets: defaultdict[str, list[_Target]] = defaultdict(list)
        for concept, label, bare in named:
            form = bare if owners[bare.casefold()] == 1 else label
            if parts := words(form):
                short = len(parts) == 1 and len(form) <= _MAX_ACRONYM_LENGTH
                acronym = form.rstrip(".") if short and form.isupper() else None
                pattern = _line(_units(stems(parts, language), form))
                targets[pattern].append(_Target(concept, label, parts, acronym))
        self._targets = list(targets.values())
        self._acronyms = [[one.acronym for one in some if one.acronym] for some in self._targets]
        self._automaton = AhoCorasick(list(targets))
        self._characters = sum(map(len, targets))
        # No bound method, whose reference cycle would keep an evicted matcher in memory.
        self._meant = lru_cache(maxsize=1 << 16)(partial(_choose, self._targets, language))

    def __sizeof__(self) -> int:
        """Python cannot see the automaton's memory."""
        return self._characters * _AUTOMATON_BYTES_A_CHARACTER

    def find(self, text: str) -> list[Mention]:
        """Every mention in a text, in order. A concept counts once at each place."""
        found = tokens(text)
        text_words = [token.word for token in found]
        mentions: dict[tuple[int, int], Mention] = {}
        for pattern, first, last in self._matches(text, stems(text_words, self.language)):
            start, end = found[first].start, found[last].end
            acronym = text[start:end] if text[start:end] in self._acronyms[pattern] else None
            for target in self._meant(pattern, " ".join(text_words[first : last + 1]), acronym):
                mention = Mention(target.concept, target.label, start, end)
                mentions.setdefault((first, target.concept), mention)
        return [mentions[place] for place in sorted(mentions)]

    def count(self, text: str, text_words: list[str], text_stems: Sequence[str]) -> Counter[int]:
        """How often `find` finds each concept, for a caller that has the words and their stems."""
        places = set()
        for pattern, first, last in self._matches(text, text_stems):
            for acronym in self._acronyms[pattern]:
                if acronym in text:  # only `find` knows how each word was written
                    return Counter(mention.concept for mention in self.find(text))
            for target in self._meant(pattern, " ".join(text_words[first : last + 1]), None):
                places.add((first, target.concept))
        return Counter(concept for _, concept in places)

    def _matches(self, text: str, text_stems: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        """Each pattern that is found, with the numbers of its first and its last word."""
        units = _units(text_stems, text)
        if matches := self._automaton.find_matches_as_indexes(_line(units), overlapping=True):
            ends = list(accumulate(len(unit) + 1 for unit in units))
            for pattern, begin, stop in matches:
                yield pattern, bisect_right(ends, begin), bisect_right(ends, stop - 2)


def _choose(
    targets: list[list[_Target]], language: str, pattern: int, written: str, acronym: str | None
) -> list[_Target]:
    fitting = [
        (Indel.distance(" ".join(target.words), written), target)
        for target in targets[pattern]
        if target.acronym in (None, acronym)
        and all(_root(word, language) in written for word in target.words)
        and (target.words == [written] or written not in stop_words(language))
    ]
    closest = min((distance for distance, _ in fitting), default=0)
    return [target for distance, target in fitting if distance == closest]


def _root(word: str, language: str) -> str:
    """Return the part of a word that all its inflections share, if it is longer than the stem."""
    (stem,) = stems([word], language)
    if language == "en":
        root = _ENGLISH_INFLECTION.sub("", word)
    else:
        root = word[max(word.find(stem), 0) : -_LONGEST_INFLECTION]
    return root if len(root) > len(stem) else ""


def _units(word_stems: Sequence[str], text: str) -> Sequence[str]:
    """Split unspaced scripts into characters, because word segmentation depends on context."""
    if text.isascii() or not UNSPACED.search(text):
        return word_stems
    return [" ".join(stem) if UNSPACED.match(stem) else stem for stem in word_stems]


def _line(units: Sequence[str]) -> str:
    return f" {' '.join(units)} "
