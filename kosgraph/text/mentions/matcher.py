"""Find the concepts that a text mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from kosgraph.arrays import Sparse, columns_of
from kosgraph.text.labels import LabelTable
from kosgraph.text.mentions.names import is_in_a_name, is_name
from kosgraph.text.mentions.occurrences import LabelOccurrence, OccurrenceFinder
from kosgraph.text.mentions.passage import Passage
from kosgraph.text.mentions.senses import Claim, upheld
from kosgraph.text.words import tokens


class Mention(NamedTuple):
    """A label found in a text: `text[start:end]` is how it was written there."""

    concept: int
    label: str
    start: int
    end: int


class LabelMatcher:
    """Finds the mentions in texts of one language. They depend on the text and the table alone.

    Mentions may overlap: `gold price` also mentions gold. But `Latin America` does not mention
    Latin, because the longer label is a name, and no link joins the two concepts.
    """

    def __init__(self, table: LabelTable) -> None:
        self.language = table.language
        self._occurrences = OccurrenceFinder(table)
        self._circle = lru_cache(maxsize=1 << 14)(partial(_circle, table.circles))

    def find(self, text: str) -> list[Mention]:
        """Every mention in a text, in order. A concept counts once at each place."""
        found = self.claims(Passage(text, self.language))
        places = tokens(text) if found else []
        return [
            Mention(one.concept, one.label, places[one.first].start, places[one.last].end)
            for one in sorted(found, key=lambda one: (one.first, one.concept))
        ]

    def count(self, passage: Passage) -> Counter[int]:
        """How often `find` finds each concept."""
        return Counter([claim.concept for claim in self.claims(passage)])

    def claims(self, passage: Passage) -> list[Claim]:
        """The mentions by the numbers of their words, which are quicker to find than offsets."""
        return upheld(list(self._outside_names(passage)), passage, self._circle)

    def _outside_names(self, passage: Passage) -> Iterator[Claim]:
        found, covering = self._occurrences.find(passage), defaultdict(list)
        for one in found:
            if one[1] > one[0]:
                for at in range(one[0], one[1] + 1):
                    covering[at].append(one)
        word_of, written = passage.word_of, passage.written
        for start, stop, candidates in found:
            first, last = word_of[start], word_of[stop]
            word = written[first]
            named = word.capitalised and first == last and is_in_a_name(passage, first)
            for concept, label, acronym, _, _, shared, suspect, doubt in candidates:
                outer = start in covering and self._outer(start, stop, concept, covering[start])
                if outer and any(_is_name(other, passage) for other in outer):
                    continue
                # A script without capitals does not show whether the longer label is a name.
                added = bool(outer) and word.text.lower() == word.text.upper()
                doubtful = suspect or (named and not acronym)
                yield Claim(concept, first, last, label, shared, doubtful, doubt + added)

    def _outer(
        self, start: int, stop: int, concept: int, near: list[LabelOccurrence]
    ) -> list[LabelOccurrence]:
        """The longer labels around some units whose concepts have no link to this one."""
        return [
            (first, last, candidates)
            for first, last, candidates in near
            if last >= stop
            and last - first > stop - start
            and self._circle(concept).isdisjoint(one.concept for one in candidates)
        ]


def _circle(circles: Sparse, concept: int) -> frozenset[int]:
    return frozenset(columns_of(circles, concept).tolist())


def _is_name(found: LabelOccurrence, passage: Passage) -> bool:
    start, stop, candidates = found
    first, last = passage.word_of[start], passage.word_of[stop]
    return any(is_name(passage, first, last, one.label) for one in candidates)
