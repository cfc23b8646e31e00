"""Spellings that count as one word: its standard variants, and the word without its accents."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import methodcaller

import regex
from anyascii import anyascii

from kosgraph.text.lemmas import is_known

_LETTER_VARIANTS = {
    "fa": str.maketrans("يىك", "ییک"),  # typed on an Arabic keyboard
    "hi": str.maketrans("ँ", "ं", "\u093c"),  # candrabindu and nukta
    "ja": {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)},  # katakana
    "pa": str.maketrans("", "", "\u0a3c"),
    "ro": str.maketrans("şţ", "șț"),
    "ru": str.maketrans("ё", "е"),
    "ur": str.maketrans("يىك", "ییک"),
}
_TONE_ON_SECOND_VOWEL = regex.compile(r"(o(?=[ae])|(?<!q)u(?=y))(.)(\p{Mn})$")
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0653-\u0655\u093c']")
_LATIN = regex.compile(r"\p{Latin}")


def standard(words: Sequence[str], language: str) -> list[str]:
    """One spelling for all the standard spellings of each normal form."""
    convert = _converter(language)
    return list(map(convert, words) if convert else words)


def unaccented(words: Sequence[str]) -> list[str]:
    """Each word as it is typed without accents or special letters: `cœur` becomes `coeur`."""
    return [word if word.isascii() else word.translate(_UNACCENTED) or word for word in words]


@cache
def _converter(language: str) -> Callable[[str], str] | None:
    if language in _LETTER_VARIANTS:
        return methodcaller("translate", _LETTER_VARIANTS[language])
    if language in ("zh", "yue"):
        from opencc import OpenCC

        return lru_cache(maxsize=1 << 16)(OpenCC("t2s").convert)
    return {"tr": _with_dotless_i, "vi": _with_tone_first}.get(language)


def _with_dotless_i(word: str) -> str:
    """Case folding turns both Turkish capitals, I and İ, into i. The word list knows which."""
    if "i" not in word or is_known(word, "tr"):
        return word
    capitalised = "ı" + word[1:] if word[0] == "i" else word
    return next((one for one in (capitalised, word.replace("i", "ı")) if is_known(one, "tr")), word)


def _with_tone_first(word: str) -> str:
    """Vietnamese puts the tone of a final oa, oe or uy on either vowel: `thuỷ` is `thủy`."""
    moved = _TONE_ON_SECOND_VOWEL.sub(r"\1\3\2", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", moved)


class _Unaccented(dict[int, str]):
    """A table for `str.translate` that adds each character on first use."""

    def __missing__(self, code: int) -> str:
        parts = _ACCENTS.sub("", unicodedata.normalize("NFD", chr(code)))
        bare = unicodedata.normalize("NFC", parts)
        self[code] = anyascii(bare).lower() if _LATIN.match(bare) else bare
        return self[code]


_UNACCENTED = _Unaccented()
