"""A vocabulary's labels in one language, indexed by their words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex

from kosgraph.arrays import Sparse
from kosgraph.text.mentions.inflection import lexeme
from kosgraph.text.mentions.passage import units_of
from kosgraph.text.words import words

_QUALIFIER = regex.compile(r"(?<=\S)\s+\([^()]*\)\s*$")
_HYPHEN = regex.compile(r"(?<=\p{L})[-\u2010\u2011](?=\p{L})")
_HALF_SPACE = "\u200c"
_SPACE_OR_HALF = regex.compile(rf"(?<=\p{{Arabic}})[ {_HALF_SPACE}](?=\p{{Arabic}})")
_WITH_HALF_SPACES = ("ckb", "fa", "ps", "ur")


class UsableLabel(NamedTuple):
    """A label that may match text, except in the forms that a curator has excluded."""

    concept: int
    text: str
    preferred: bool = True
    excluded_forms: tuple[str, ...] = ()


@dataclass(frozen=True)
class LabelTable:
    """Plain data that can be cached, so that a short command need not analyse every label.

    A phrase is one spelling of a label, or the start of one: its units, with spaces between them.
    """

    language: str
    labels: list[UsableLabel]  # lists, when read from the cache
    phrases: dict[str, list[int]]  # the labels that each phrase spells
    followers: dict[str, list[str]]  # the units that lead on from a phrase
    units: dict[str, list[str]]  # the labels' units, under each key of their lexemes
    circles: Sparse  # concepts × the concept itself and those that have a link with it

    @classmethod
    def of(cls, labels: Iterable[UsableLabel], language: str, circles: Sparse) -> "LabelTable":
        listed = list(labels)
        phrases, followers, distinct = defaultdict(list), defaultdict(set), set[str]()
        for number, label in enumerate(listed):
            for spelling in spellings_of(label.text, language):
                distinct.update(spelling)
                phrases[" ".join(spelling)].append(number)
                for at in range(1, len(spelling)):
                    followers[" ".join(spelling[:at])].add(spelling[at])
        units = defaultdict(list)
        for unit in sorted(distinct):
            for key in lexeme(unit, language).keys:
                units[key].append(unit)
        onward = {phrase: sorted(some) for phrase, some in followers.items()}
        return cls(language, listed, dict(phrases), onward, dict(units), circles)


def unqualified(label: str) -> str:
    """Remove a trailing qualifier: `Mercury (planet)` becomes `Mercury`."""
    return _QUALIFIER.sub("", label) if ")" in label else label


def spellings_of(label: str, language: str) -> set[tuple[str, ...]]:
    """The ways to write a label, as units: with its qualifier or without, and joined or apart."""
    return {units for text in _variants(label, language) if (units := units_in(text, language))}


def units_in(text: str, language: str) -> tuple[str, ...]:
    if text.isascii():
        return tuple(words(text))
    return tuple(unit for word in words(text) for unit in units_of(word, language))


def _variants(label: str, language: str) -> Iterator[str]:
    bare = unqualified(label)
    yield from {label, bare}
    joints = [_HYPHEN, _SPACE_OR_HALF] if language in _WITH_HALF_SPACES else [_HYPHEN]
    for joint in joints:
        for found in joint.finditer(bare):
            yield from (bare[: found.start()] + gap + bare[found.end() :] for gap in ("", " "))
            yield from (joint.sub(gap, bare) for gap in ("", " "))
