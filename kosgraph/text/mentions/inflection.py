"""Decide whether a word of a text is a form of a word of a label."""

import re
from functools import lru_cache
from typing import NamedTuple

from kosgraph.text.folding import standard
from kosgraph.text.lemmas import capitalised_lemma, is_known, lemmas
from kosgraph.text.stems import stems
from kosgraph.text.stop_words import stop_words

_LONGEST_INFLECTION = 4
_SHORTEST_ROOT = 3
# Word lists file `planning` under `plan` and `física` under `físico`. Labels are nouns, so a
# label with such an ending matches only forms that have it too.
_WORD_FORMING = {
    "ar": re.compile("(ة)$"),
    "en": re.compile("(ing|ed)$"),
    "fr": re.compile("(é|e)s?$"),
    **dict.fromkeys(("es", "gl", "pt"), re.compile("([ai]d[ao]|a)s?$")),
}
# A name or a German noun is not read as the verb that it also spells: `Irán` is no form of `ir`.
_INFINITIVE = {
    "de": re.compile("n$"),
    **dict.fromkeys(("ca", "es", "fr", "gl", "it", "pt"), re.compile("[aei]re?$")),
}


class Lexeme(NamedTuple):
    """What is known about a normal form. All parts are in the standard spelling."""

    spelling: str
    lemma: str
    readings: frozenset[str]  # the spelling, and each lemma that it can have
    ending: str  # a word-forming ending that the lemma lacks
    stem: str
    known: bool
    proper: bool  # the word list has it with a capital

    @property
    def keys(self) -> frozenset[str]:
        """A word shares one of these with each of its forms."""
        return self.readings | {self.stem}


@lru_cache(maxsize=1 << 16)
def lexeme(word: str, language: str) -> Lexeme:
    if word[0].isdigit() and word[-1].isdigit():  # many of a corpus's terms are numbers
        return Lexeme(word, word, frozenset([word]), "", word, known=False, proper=False)
    (spelling,) = standard([word], language)
    proper = capitalised_lemma(spelling, language)
    found = standard([*lemmas([spelling], language), proper or spelling], language)
    is_verb = language in _INFINITIVE and _INFINITIVE[language].search(found[0])
    hidden = proper and is_verb and not spelling.endswith("s")
    ending = _WORD_FORMING[language].search(spelling) if language in _WORD_FORMING else None
    return Lexeme(
        spelling,
        found[0],
        frozenset((spelling, *(found[1:] if hidden else found))),
        ending[1] if ending and not found[0].endswith(ending[1]) else "",
        stems([word], language)[0],
        is_known(spelling, language),
        proper is not None,
    )


def is_form_of(word: str, label_word: str, language: str) -> bool:
    """Compare lemmas, or stems if the word list lacks one of the two words."""
    text, label = lexeme(word, language), lexeme(label_word, language)
    if text.spelling == label.spelling:
        return True
    if word in stop_words(language):
        return False
    if label.ending not in ("", text.ending):
        return label.spelling in text.readings
    if not text.readings.isdisjoint(label.readings):
        return True
    if text.stem != label.stem or (text.known and label.known):
        return False
    if text.known or label.known:
        known, unknown = (text, label) if text.known else (label, text)
        added = len(unknown.spelling) - len(known.spelling)
        return known.lemma in unknown.spelling and added <= _LONGEST_INFLECTION
    start = max(label.spelling.find(label.stem), 0)
    return label.spelling[start:-_LONGEST_INFLECTION] in text.spelling


def is_sure_form(word: str, label_word: str, language: str) -> bool:
    """For a word that `is_form_of` accepts: whether that rests on more than a guessed lemma."""
    text, label = lexeme(word, language), lexeme(label_word, language)
    return text.known or text.stem == label.stem


def root(spelling: str) -> str:
    """The start of a label's word, which its hyphenated forms must have."""
    return spelling[: max(len(spelling) - _SHORTEST_ROOT, _SHORTEST_ROOT)]
