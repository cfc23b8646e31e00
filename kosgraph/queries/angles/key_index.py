"""Find words, phrases and entities among the keys of a space, however they are spelt there."""

from dataclasses import dataclass
from functools import cached_property

from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import normal, words

ENTITY = "ENTITY/"

# Files list their words by frequency, so in a large one the first stand in for a stop list.
_COMMONEST_WORDS = 100
_LARGE = 10_000


@dataclass(frozen=True)
class KeyIndex:
    """`forms` gives the row for each normal form. An entity's form starts with `ENTITY/`."""

    keys: list[str]
    forms: dict[str, int]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def find(self, written: str) -> int | None:
        """The row of a key: as it is written, or else in another case or with other joiners."""
        row = self.rows.get(written)
        return self.forms.get(form_of(written)) if row is None else row


def key_index_of(keys: list[str]) -> KeyIndex:
    """Of the keys with one form, the first counts; `Gold` or `gold`, though, before `#gold`."""
    plain: dict[str, int] = {}
    punctuated: dict[str, int] = {}
    for row, key in enumerate(keys):
        if form := form_of(key):
            (plain if form == normal(key) else punctuated).setdefault(form, row)
    return KeyIndex(keys, punctuated | plain)


def form_of(key: str) -> str:
    if key.isascii() and key.isalnum():
        return key.lower()
    name = key.removeprefix(ENTITY)
    form = " ".join(words(name))
    return form if name == key else ENTITY + form


def stop_words_of_space(language: str | None, lexicon: KeyIndex) -> frozenset[str]:
    if listed := stop_words(language or ""):
        return listed
    if language and len(lexicon.keys) >= _LARGE:
        return frozenset(map(form_of, lexicon.keys[:_COMMONEST_WORDS]))
    return frozenset()
