"""Links from words to their matches in another language, each with its reason."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Ints, Mask
from kosgraph.queries.translation.links import Links

_SHORTEST_PREFIX = 3


class Reason(IntEnum):
    """From the surest to the least sure."""

    SAME_WORD = 0
    TRANSLATION = 1
    PART = 2  # the word or the term is a compound, and the translation is of one part
    LAST_PART = 3  # of the word; it counts as a word of its own
    LOOKALIKE = 4  # the word or the term only resembles a word of the translation
    SPELLING = 5


class ReasonedLinks(NamedTuple):
    links: Links
    reasons: Ints

    @classmethod
    def of(cls, links: Links, reasons: Reason | Ints) -> "ReasonedLinks":
        return cls(links, np.broadcast_to(reasons, len(links.start)))

    @classmethod
    def joined(cls, *parts: "ReasonedLinks") -> "ReasonedLinks":
        links = Links.joined(*(part.links for part in parts))
        return cls(links, np.concatenate([part.reasons for part in parts]))

    def only(self, chosen: Mask | Ints) -> "ReasonedLinks":
        return ReasonedLinks(self.links.only(chosen), self.reasons[chosen])


def rhyme(word: str, other: str) -> bool:
    """`wheat` is not a form of `heat`. Caseless scripts are exempt: they have short prefixes."""
    return word[0] != other[0] and word.islower() and abs(len(word) - len(other)) < _SHORTEST_PREFIX
