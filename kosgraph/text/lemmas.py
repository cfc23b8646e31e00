"""Lemmas, the forms under which a dictionary lists words. simplemma has them for 54 languages."""

from collections.abc import Sequence
from functools import cache, lru_cache
from threading import Timer
from typing import TYPE_CHECKING

from kosgraph.progress import log
from kosgraph.text.korean import without_particles
from kosgraph.text.words import normal

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy

_SIMPLEMMA_CODES = {"bs": "hbs", "fil": "tl", "hr": "hbs", "no": "nb", "sr": "hbs"}
CAPITALISED_NOUNS = "de", "lb"
_SECONDS_BEFORE_A_NOTICE = 2


def lemmas(words: Sequence[str], language: str) -> list[str]:
    """The lemma of each normal form, as a normal form. An unknown word is its own lemma."""
    if language == "ko":
        return list(map(without_particles, words))
    if not (words and has_word_list(language)):
        return list(words)
    return [_lemma(word, language) for word in words]


def shortest_lemmas(words: Sequence[str], language: str) -> list[str]:
    """The same as `lemmas`, but German `preis` is the noun, and not a form of `preisen`."""
    found = lemmas(words, language)
    if language not in CAPITALISED_NOUNS:
        return found
    pairs = zip(words, found, strict=True)
    return [
        min(lemma, capitalised_lemma(word, language) or lemma, key=len) for word, lemma in pairs
    ]


def is_known(word: str, language: str) -> bool:
    """Whether the language's word list has this normal form."""
    return has_word_list(language) and _listed(word, language) is not None


def capitalised_lemma(word: str, language: str) -> str | None:
    """The lemma that the list gives the word with a capital, as a name or a German noun."""
    if has_word_list(language) and (capitalised := word.capitalize()) != word:
        strategy, code = _strategy(language), _code(language)
        for form in dict.fromkeys((capitalised, capitalised.replace("ss", "ß"))):
            if strategy.is_dictionary_member(form, code):
                return normal(strategy.get_lemma(form, code) or word)
    return None


@cache
def has_word_list(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _code(language) in SUPPORTED_LANGUAGES


@lru_cache(maxsize=1 << 18)
def _lemma(word: str, language: str) -> str:
    found = _strategy(language).get_lemma(_listed(word, language) or word, _code(language))
    return normal(found) if found else word


@lru_cache(maxsize=1 << 8)  # `lemmas` and `is_known` are often asked about one word in turn
def _listed(word: str, language: str) -> str | None:
    """The word as the list writes it, with the capital, ß or ς that case folding removed."""
    is_listed, code = _strategy(language).is_dictionary_member, _code(language)
    unfolded = word[:-1] + "ς" if word.endswith("σ") else word.replace("ss", "ß")
    for form in (word,) if unfolded == word else (word, unfolded):
        if is_listed(form, code) or is_listed(form := form.capitalize(), code):
            return form
    return None


@cache
def _strategy(language: str) -> "DefaultStrategy":
    """The first use of a language on a machine builds a trie, which then opens in milliseconds."""
    from simplemma.strategies import DefaultStrategy
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    tries = TrieDictionaryFactory()
    notice = Timer(_SECONDS_BEFORE_A_NOTICE, log.info, [f"Preparing the word list for {language}"])
    notice.start()
    try:
        tries.get_dictionary(_code(language))
    finally:
        notice.cancel()
    return DefaultStrategy(dictionary_factory=tries)


def _code(language: str) -> str:
    return _SIMPLEMMA_CODES.get(language, language)
