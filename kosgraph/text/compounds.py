"""Words that consist of other words: hyphenated words, and the parts of closed compounds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import regex

from kosgraph.text.lemmas import is_known, shortest_lemmas
from kosgraph.text.stems import stems
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import MAX_WORD_LENGTH, Token, tokens

# A hyphen may end a line. One letter after an apostrophe is an ending, as in `gold's`.
_JOINER = re.compile(r"[-‐‑]\s*(?=\w)|\u00ad\s+(?=\w)|['’ʼ](?=\w\w)")
_JOINT = regex.compile(r"-|(?<!\p{Cyrillic})'|(?<!\d)\.")
_REST_OF_A_WORD = regex.compile(rf"(?:\w|{_JOINER.pattern})+")
_START_OF_A_WORD = regex.compile(r"(?r)\w+")

# The letters in the shortest part. Elsewhere, most words that seem to be compounds are not.
_SHORTEST_PART = {
    **dict.fromkeys(["da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"], 3),
    "en": 5,
}
_LONGEST_COMPOUND = 64
_SHORTEST_INNER_PART = 4
_HAN, _HANGUL = regex.compile(r"\p{Han}{2,8}"), regex.compile(r"\p{Hangul}{3,12}")


def hyphenated_words(text: str) -> Iterator[Token]:
    """Runs of words that hyphens or apostrophes join, such as `e-mail` and `o'brien`."""
    end = 0
    for joiner in _JOINER.finditer(text):
        before = joiner.start() > end and _START_OF_A_WORD.match(text, end, joiner.start())
        if before and (run := _REST_OF_A_WORD.match(text, before.start())):
            end = run.end()
            if word := _hyphenated(run[0][:MAX_WORD_LENGTH]):
                yield Token(word, *run.span())


def joined(word: str) -> str:
    """The closed form of `e-mail`, `o'brien` or `u.s.a`."""
    return word if word.isalnum() else _JOINT.sub("", word)


@lru_cache(maxsize=1 << 16)
def _hyphenated(written: str) -> str:
    """The normal form. It is empty for a range such as `3-4`, which is not `34`."""
    word, end = "", 0
    for part, start, stop in tokens(written):
        if word and word[-1].isdigit() and part[0].isdigit():
            return ""
        joiner = written[end:start][:1]
        word += ("'" if joiner in "'’ʼ" else "-") + part if word and joiner else part
        end = stop
    return word


def compound_parts(lemma: str, language: str) -> set[str]:
    """The lemmas within a closed compound: `weizen` and `preis` for `weizenpreis`."""
    if _HAN.fullmatch(lemma):
        return _substrings(lemma, 1)
    if _HANGUL.fullmatch(lemma):
        return _substrings(lemma, 2)
    if language not in _SHORTEST_PART or len(lemma) > _LONGEST_COMPOUND:
        return set()
    return _parts(lemma, language, _SHORTEST_PART[language])


@lru_cache(maxsize=1 << 16)
def _parts(lemma: str, language: str, shortest: int) -> set[str]:
    halves = shortest_lemmas(_halves(lemma, language, shortest), language)
    inner, shorter = max(shortest, _SHORTEST_INNER_PART), (h for h in halves if len(h) < len(lemma))
    return set(halves).union(*(_parts(half, language, inner) for half in shorter))


def _halves(word: str, language: str, shortest: int) -> tuple[str, ...]:
    """Two known words, cut as near the middle as possible."""
    cuts = sorted(range(shortest, len(word) - shortest + 1), key=lambda at: abs(2 * at - len(word)))
    cuts = [cut for cut in cuts if _is_last_part(word, cut, language, shortest)]
    # Word lists have so many short entries that a clean cut beats any other.
    clean = ((word[:cut], word[cut:]) for cut in cuts)
    jointed = ((first, word[cut:]) for cut in cuts for first in _without_joint(word[:cut]))
    for first, last in chain(clean, jointed):
        if len(first) >= shortest and _is_part(first, language):
            return first, last
    return ()


def _is_last_part(word: str, cut: int, language: str, shortest: int) -> bool:
    """The stemmer removes most of what only looks like a last part: indus·trial, gene·tisch."""
    if not _is_part(word[cut:], language):
        return False
    if language == "en" and word.endswith("er"):  # it takes that from ground·water too
        return True
    whole, last = stems([word, word[cut:]], language)
    return len(whole) - cut >= min(len(last), shortest + 1)


def _without_joint(first: str) -> tuple[str, ...]:
    """A first part may have a linking letter (Arbeits·markt) or lack a vowel (Schul·buch)."""
    if len(first) < _SHORTEST_INNER_PART:
        return ()
    return first.removesuffix("s"), first.removesuffix("n"), first + "e", first + "a"


@lru_cache(maxsize=1 << 16)
def _is_part(word: str, language: str) -> bool:
    return word not in stop_words(language) and is_known(word, language)


def _substrings(word: str, shortest: int) -> set[str]:
    ends = range(len(word) + 1)
    return {word[i:j] for i in ends for j in ends[i + shortest :]} - {word}
