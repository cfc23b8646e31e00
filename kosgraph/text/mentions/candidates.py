"""The labels that some words may stand for, and how far those words alone can be trusted."""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from kosgraph.text.labels import LabelTable, UsableLabel, units_in, unqualified
from kosgraph.text.lemmas import CAPITALISED_NOUNS, is_known, lemmas
from kosgraph.text.mentions.inflection import Lexeme, lexeme
from kosgraph.text.mentions.passage import CLAUSE_BREAK, OMIT_VOWELS
from kosgraph.text.stop_words import stop_words

_MAX_ACRONYM_LENGTH = 5
_SHORT_WORD, _SHORT_WITHOUT_VOWELS = 5, 3
_ARABIC_ARTICLE = regex.compile("[وف]?(?:[بك]?ال|لل)")
# Word lists give no part of speech, but a form such as `ordered` shows that `order` is also a verb.
_VERB_FORM = {
    "ar": lambda word: "ي" + word.removeprefix("ال"),
    "en": lambda word: word.removesuffix("e") + "ed",
}


class Candidate(NamedTuple):
    """A label that some words of a text spell."""

    concept: int
    label: str
    acronym: str | None  # how it must be written, if it is one
    needs_capital: bool
    punctuated: bool  # so the text may have punctuation between its words
    shared: bool  # the words spell a label of another concept too
    suspect: bool  # the words usually mean something else
    doubt: int  # the higher, the likelier it is that they do


def candidates_for(table: LabelTable, phrases: Sequence[str], read: str) -> tuple[Candidate, ...]:
    """The labels of the phrases that are closest in spelling: `arms` is Arms, and not also Arm."""
    spelt = [
        (Indel.distance(phrase, read), phrase, UsableLabel(*table.labels[number]))
        for phrase in phrases
        for number in table.phrases[phrase]
        if not _is_adjective(read, phrase, table.language)
    ]
    acronyms = [(phrase, one) for far, phrase, one in spelt if _acronym(one, phrase) and not far]
    others = [(far, phrase, one) for far, phrase, one in spelt if not _acronym(one, phrase)]
    nearest = min((far for far, _, _ in others), default=0)
    closest = [(phrase, one) for far, phrase, one in others if far == nearest]
    shared = len({one.concept for _, one in closest}) > 1
    return tuple(
        _candidate(label, phrase, read, table.language, shared=shared)
        for phrase, label in acronyms + closest
        if read not in label.excluded_forms
    )


def _acronym(label: UsableLabel, phrase: str) -> str | None:
    text = unqualified(label.text)
    short = " " not in phrase and len(text) <= _MAX_ACRONYM_LENGTH
    return text.rstrip(".") if short and text.isupper() else None


def _is_adjective(read: str, phrase: str, language: str) -> bool:
    """`good` is no singular of `goods`, nor `well` of `wells`. English adjectives take -ness."""
    if language != "en" or " " in phrase or not phrase.endswith("s") or read.endswith("s"):
        return False
    return is_known(f"{lexeme(read, language).lemma}ness", language)


def _candidate(
    label: UsableLabel, phrase: str, read: str, language: str, *, shared: bool
) -> Candidate:
    text = unqualified(label.text)
    bare = text != label.text and tuple(phrase.split()) != units_in(label.text, language)
    acronym, needs_capital, suspect, doubt = _acronym(label, phrase), False, bare and shared, 0
    if " " not in phrase and not acronym:  # those are rarely ambiguous
        written, own = lexeme(read, language), lexeme(phrase, language)
        needs_capital = language in CAPITALISED_NOUNS and not _is_german_adjective(written, own)
        derived = bool(written.ending) and not own.ending and read not in own.readings
        suspect |= derived
        doubt = 2 * (not label.preferred) + 3 * bare + shared + _ambiguity(own, language)
        doubt += 2 * derived + 4 * (read in stop_words(language))
        # Without the article, an Arabic word may be a verb, or be narrowed by the next noun.
        doubt += language == "ar" and not _ARABIC_ARTICLE.match(read)
    punctuated = bool(CLAUSE_BREAK.search(text if bare else label.text))
    return Candidate(
        label.concept, label.text, acronym, needs_capital, punctuated, shared, suspect, doubt
    )


def _is_german_adjective(written: Lexeme, label: Lexeme) -> bool:
    """The lemma of a word in lower case is an adjective or, if it ends in n, a verb."""
    return written.lemma == label.spelling and not (written.known and written.lemma.endswith("n"))


def _ambiguity(word: Lexeme, language: str) -> int:
    """Short words have more senses, and one spelling without vowels often has several words."""
    without_vowels = language in OMIT_VOWELS
    short = len(word.lemma) <= (_SHORT_WITHOUT_VOWELS if without_vowels else _SHORT_WORD)
    return short + 2 * _is_also_a_verb(word, language) + 3 * without_vowels


def _is_also_a_verb(word: Lexeme, language: str) -> bool:
    if language not in _VERB_FORM or word.ending:
        return False
    form = _VERB_FORM[language](word.lemma if language == "en" else word.spelling)
    return is_known(form, language) and lemmas([form], language) != [form]
