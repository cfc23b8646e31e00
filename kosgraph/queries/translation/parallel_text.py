"""Collect the pairs of texts that mean the same in two languages, as arrays of numbered words."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Ints, Mask, numbered
from kosgraph.queries.translation import phrases
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.links import spans
from kosgraph.queries.translation.sources import Equivalent, TranslationSources, equivalents
from kosgraph.store.dictionaries import Dictionary
from kosgraph.text.folding import standard
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import words

# These bound the time and the memory that learning takes.
_MAX_CHARACTERS_OF_A_DICTIONARY = 40_000_000
_MAX_WORD_PAIRINGS = 10_000_000


class NumberedTexts(NamedTuple):
    lexicon: Lexicon
    tokens: Ints  # the words of all the texts in turn, as positions in the lexicon
    lengths: Ints

    @classmethod
    def of(cls, texts: Iterable[list[str]], language: str) -> "NumberedTexts":
        """Stop words are left out, so that they neither have a translation nor become one."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, lengths = array("i"), array("i")
        for text in texts:
            tokens.extend(map(numbers.__getitem__, text))
            lengths.append(len(text))
        distinct, places = numbered(standard(list(numbers), language))
        every = cls(Lexicon.of(distinct, language), places[tokens], np.array(lengths))
        stops = stop_words(language)
        kept = np.array([word not in stops for word in numbers], bool)[tokens]
        sizes = np.bincount(every.text_of[kept], minlength=len(lengths))
        return cls(every.lexicon, every.tokens[kept], sizes)

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @property
    def text_of(self) -> Ints:
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    def only(self, texts: Ints) -> "NumberedTexts":
        """The lexicon loses the words that these texts lack."""
        lengths, whole = self.lengths[texts], self.lexicon
        tokens = self.tokens[spans(self.starts[texts], lengths)[1]]
        used = np.bincount(tokens, minlength=len(whole.words)) > 0
        left = [whole.words[at] for at in np.flatnonzero(used).tolist()]
        places = np.cumsum(used, dtype=np.int32) - 1
        return NumberedTexts(Lexicon.of(left, whole.language, whole), places[tokens], lengths)


class Examples(NamedTuple):
    """Where each pair of texts comes from."""

    origins: Ints  # rows of the source's number and the concept, which is -1 in a dictionary
    entries: list[str]  # a dictionary's two texts; empty for a thesaurus
    preferred: Mask  # the texts are a concept's preferred labels
    curated: Mask  # and the source label is one word, even with its stop words

    def only(self, texts: Ints) -> "Examples":
        entries = [self.entries[at] for at in texts.tolist()]
        return Examples(self.origins[texts], entries, self.preferred[texts], self.curated[texts])

    def then(self, more: "Examples") -> "Examples":
        return Examples(
            np.concatenate([self.origins, more.origins]),
            self.entries + more.entries,
            np.concatenate([self.preferred, more.preferred]),
            np.concatenate([self.curated, more.curated]),
        )


class ParallelText(NamedTuple):
    source: NumberedTexts
    target: NumberedTexts
    examples: Examples


def parallel_text(sources: TranslationSources, source: str, target: str) -> ParallelText:
    """The pairs of all sources, or the most useful of them if there are too many."""
    left, right, examples = _from_thesauri(sources, source, target)
    for number, dictionary in enumerate(sources.dictionaries, len(sources.thesauri)):
        more_left, more_right, more = _from_dictionary(dictionary, number, source, target)
        left, right, examples = left + more_left, right + more_right, examples.then(more)
    # An entry that may be a phrase counts twice: word by word, and as a whole.
    whole = {
        at: [phrases.phrase(found, source)]
        for at, text in enumerate(left if source in phrases.JOINERS else ())
        if examples.entries[at] and 1 < len(found := words(text)) <= phrases.MAX_WORDS
    }
    pair_of = np.array([*range(len(left)), *whole], np.intp)
    sides = (
        NumberedTexts.of(chain(map(words, left), whole.values()), source),
        NumberedTexts.of((words(right[at]) for at in pair_of.tolist()), target),
    )
    chosen = _most_useful(*sides, examples.origins[pair_of, 1] >= 0)
    return ParallelText(
        sides[0].only(chosen), sides[1].only(chosen), examples.only(pair_of[chosen])
    )


def _from_thesauri(
    sources: TranslationSources, source: str, target: str
) -> tuple[list[str], list[str], Examples]:
    distinct: dict[tuple[str, str], tuple[int, Equivalent]] = {}
    for number, thesaurus in enumerate(sources.thesauri):
        for one in equivalents(thesaurus, source, target):
            key = one.source.casefold(), one.target.casefold()
            if key not in distinct or one.preferred > distinct[key][1].preferred:
                distinct[key] = number, one
    origins = np.array([(number, one.concept) for number, one in distinct.values()], np.int32)
    pairs = [one for _, one in distinct.values()]
    preferred = np.array([one.preferred for one in pairs], bool)
    curated = np.array([one.preferred and len(words(one.source)) == 1 for one in pairs], bool)
    examples = Examples(origins.reshape(-1, 2), [""] * len(pairs), preferred, curated)
    return [one.source for one in pairs], [one.target for one in pairs], examples


def _from_dictionary(
    dictionary: Dictionary, number: int, source: str, target: str
) -> tuple[list[str], list[str], Examples]:
    left, right = dictionary.pairs(source, target)
    sizes = np.fromiter(map(len, left), int) + np.fromiter(map(len, right), int)
    if sizes.sum() > _MAX_CHARACTERS_OF_A_DICTIONARY:
        shortest = np.argsort(sizes, kind="stable")
        kept = shortest[np.cumsum(sizes[shortest]) <= _MAX_CHARACTERS_OF_A_DICTIONARY].tolist()
        left, right = [left[at] for at in kept], [right[at] for at in kept]
    origins = np.full((len(left), 2), (number, -1), np.int32)
    entries = list(map(" = ".join, zip(left, right, strict=True)))
    return left, right, Examples(origins, entries, *np.zeros((2, len(left)), bool))


def _most_useful(source: NumberedTexts, target: NumberedTexts, from_thesauri: Mask) -> Ints:
    """The texts that fit the budget: each word's shortest text, then its second, and so on."""
    pairings = source.lengths * target.lengths
    texts = np.flatnonzero(pairings)
    if pairings.sum() <= _MAX_WORD_PAIRINGS:
        return texts
    texts = texts[np.argsort(pairings[texts], kind="stable")]
    ordered = source.only(texts)
    by_word = np.argsort(ordered.tokens, kind="stable")
    tokens, earlier_uses = ordered.tokens[by_word], np.empty(len(by_word), np.int32)
    earlier_uses[by_word] = np.arange(len(tokens)) - np.searchsorted(tokens, tokens)
    turns = np.where(from_thesauri[texts], -1, np.minimum.reduceat(earlier_uses, ordered.starts))
    texts = texts[np.argsort(turns, kind="stable")]
    return np.sort(texts[np.cumsum(pairings[texts]) <= _MAX_WORD_PAIRINGS])
