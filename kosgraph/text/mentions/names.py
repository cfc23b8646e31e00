"""Tell from capitals whether words are a name, or part of one."""

from kosgraph.text.labels import unqualified
from kosgraph.text.lemmas import CAPITALISED_NOUNS
from kosgraph.text.mentions.inflection import lexeme
from kosgraph.text.mentions.passage import Passage
from kosgraph.text.stop_words import stop_words


def is_name(passage: Passage, first: int, last: int, label: str) -> bool:
    """Whether the words that spell a label of several words are a name, as `Latin America` is.

    Where the text's case says nothing, the label's own case decides.
    """
    if passage.language in CAPITALISED_NOUNS:  # an adjective has a capital only in a name
        stands_out = not (passage.in_headline(first) or passage.begins_sentence(first))
        return stands_out and passage.written[first].capitalised
    if passage.in_headline(last) or not passage.has_capitals:
        return any(word[0].isupper() for word in unqualified(label).split()[1:])
    return passage.written[first].capitalised and passage.written[last].capitalised


def is_in_a_name(passage: Passage, at: int) -> bool:
    """Whether a capitalised word makes a name with its neighbour, as in `Adam Silver`."""
    if passage.language in CAPITALISED_NOUNS:
        return False
    return _make_a_name(passage, at, at - 1) or _make_a_name(passage, at, at + 1)


def _make_a_name(passage: Passage, at: int, other: int) -> bool:
    words, language = passage.words, passage.language
    if (
        not (0 <= other < len(words) and passage.written[other].capitalised)
        or words[other] in stop_words(language)
        or passage.breaks_after(min(at, other))
        or passage.in_headline(min(at, other))
        or passage.in_headline(max(at, other))
    ):
        return False
    beside = lexeme(words[other], language)
    if beside.proper or not beside.known:
        return True
    # A name keeps its meaning beside a common word: `Japanese Prime Minister`.
    return not (lexeme(words[at], language).proper or passage.begins_sentence(other))
