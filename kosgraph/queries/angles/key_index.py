"""Find words, phrases and entities among the keys of a space, by their normal forms."""

from dataclasses import dataclass
from functools import cached_property

from kosgraph.text.stop_words import negations, stop_words
from kosgraph.text.words import normal, words

ENTITY = "ENTITY/"

# Vector files list words by frequency, so the first words of a large file can serve as stop words.
_COMMONEST_WORDS = 100
_LARGE = 10_000


@dataclass(frozen=True)
class KeyIndex:
    """`forms` maps each normal form to its row. An entity's form starts with `ENTITY/`."""

    keys: list[str]
    forms: dict[str, int]

    @classmethod
    def of(cls, keys: list[str]) -> "KeyIndex":
        """If keys share a normal form, the first is used, but `Gold` is preferred to `#gold`."""
        plain: dict[str, int] = {}
        punctuated: dict[str, int] = {}
        for row, key in enumerate(keys):
            if form := form_of(key):
                (plain if form == normal(key) else punctuated).setdefault(form, row)
        return cls(keys, punctuated | plain)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def find(self, written: str) -> int | None:
        """The row of a key as it is written, or else ignoring case and word separators."""
        row = self.rows.get(written)
        return self.forms.get(form_of(written)) if row is None else row

    def stop_words(self, language: str | None) -> frozenset[str]:
        """Negations are left out, because axes need them."""
        if language and (listed := stop_words(language)):
            return listed - negations(language)
        if language and len(self.keys) >= _LARGE:
            return frozenset(map(form_of, self.keys[:_COMMONEST_WORDS]))
        return frozenset()


def form_of(key: str) -> str:
    if key.isascii() and key.isalnum():
        return key.lower()
    name = key.removeprefix(ENTITY)
    form = " ".join(words(name))
    return form if name == key else ENTITY + form
