"""Find a vocabulary's labels in text, whatever their inflection."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex
from ahocorasick_rs import AhoCorasick

from kosgraph.text.stems import stems
from kosgraph.text.words import UNSPACED, tokens, words

_QUALIFIER = regex.compile(r"(?<=\S)\s+\([^()]*\)\s*$")
_MAX_ACRONYM_LENGTH = 5


class Mention(NamedTuple):
    """A label found in a text: `text[start:end]` is how it was written there."""

    concept: int
    label: str
    start: int
    end: int


class _Target(NamedTuple):
    concept: int
    label: str
    acronym: str | None


def unqualified(label: str) -> str:
    """`Mercury (planet)` as a text would have it."""
    return _QUALIFIER.sub("", label)


class LabelMatcher:
    """Matches the stems of one language's labels, each given with its concept's number.

    Labels may overlap: `gold standard` also mentions `gold`. An acronym counts only in
    capitals, so that `WHO` is not found in every `who`. A label drops its qualifier unless
    that would confuse it with another concept's.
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
                acronym = form if short and form.isupper() else None
                targets[_line(self._units(parts))].append(_Target(concept, label, acronym))
        self._targets = list(targets.values())
        self._automaton = AhoCorasick(list(targets))

    def find(self, text: str) -> list[Mention]:
        """Every mention in a text, in order. A concept counts once at each place."""
        found = tokens(text)
        units = self._units([token.word for token in found])
        starts = list(accumulate((len(unit) + 1 for unit in units), initial=1))
        mentions: dict[tuple[int, int], Mention] = {}
        for pattern, begin, stop in self._matches(units):
            start = found[bisect_right(starts, begin + 1) - 1].start
            end = found[bisect_right(starts, stop - 2) - 1].end
            for concept, label, acronym in self._targets[pattern]:
                if acronym is None or text[start:end] == acronym.rstrip("."):
                    mentions.setdefault((begin, concept), Mention(concept, label, start, end))
        return [mentions[place] for place in sorted(mentions)]

    def count(self, text: str, text_stems: Sequence[str]) -> Counter[int]:
        """How often `find` finds each concept, for a caller that has the text's stems already."""
        places = set()
        for pattern, begin, _ in self._matches(_spread(text_stems, text)):
            for concept, _, acronym in self._targets[pattern]:
                if acronym is None:
                    places.add((begin, concept))
                elif acronym.rstrip(".") in text:
                    return Counter(mention.concept for mention in self.find(text))
        return Counter(concept for _, concept in places)

    def _units(self, normal_forms: list[str]) -> Sequence[str]:
        return _spread(stems(normal_forms, self.language), "".join(normal_forms))

    def _matches(self, units: Sequence[str]) -> list[tuple[int, int, int]]:
        return self._automaton.find_matches_as_indexes(_line(units), overlapping=True)


def _spread(word_stems: Sequence[str], text: str) -> Sequence[str]:
    """Where no spaces part words, a label and a text may be cut differently: match characters."""
    if text.isascii() or not UNSPACED.search(text):
        return word_stems
    return [" ".join(stem) if UNSPACED.match(stem) else stem for stem in word_stems]


def _line(units: Sequence[str]) -> str:
    return f" {' '.join(units)} "
