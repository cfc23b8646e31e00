"""Look words up in a translator's table: as they are, by lemma and stem, and by their parts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, position, positions
from kosgraph.queries.translation.learning import IDEOGRAPHIC, Translator
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.links import Links, cells_of
from kosgraph.queries.translation.reasons import Reason, ReasonedLinks, rhyme
from kosgraph.text.folding import standard
from kosgraph.text.lemmas import is_known, lemmas

_MIN_WEIGHT = 0.03
_LEMMA_WEIGHT = 0.9
_STEM_WEIGHT = 0.9
_PART_WEIGHT = 0.7
_SHORTEST_PART = 4
_LONGEST_ENDING = 2
_LOOKALIKES, _LOOKALIKE_WEIGHT, _LOOKALIKE_POWER = 8, 0.8, 2

# Links words to rows of the translator's table.
_Method = Callable[[Translator, Sequence[str]], ReasonedLinks]


class LookedUp(NamedTuple):
    cells: ReasonedLinks  # from the words to cells of the translator's table
    certainty: Floats  # for each word, from 0 to 1: how surely its own translation is known


def look_up(translator: Translator, words: Sequence[str], guess: bool) -> LookedUp:
    """Each method counts only as far as those before it have left a word in doubt."""
    words = list(map(translator.with_accents, standard(words, translator.source.language)))
    doubt: Floats = np.ones(len(words))

    def by(method: _Method) -> ReasonedLinks:
        nonlocal doubt
        rows, reasons = method(translator, words)
        row, cells = cells_of(translator.table, rows.end)
        weights = rows.scaled(doubt).weight[row] * translator.table.data[cells]
        links = Links(rows.start[row], cells, weights)
        doubt = np.maximum(doubt - links.peaks(len(words)), 0)
        return ReasonedLinks(links, reasons[row]).only(weights >= _MIN_WEIGHT)

    found = [by(_word), by(_lemma), by(_stem)]
    certainty = 1 - doubt
    if guess:
        found += [by(_parts), by(_lookalikes)]
    return LookedUp(ReasonedLinks.joined(*found), certainty)


def _word(translator: Translator, words: Sequence[str]) -> ReasonedLinks:
    return _exactly(positions(translator.source.words, words), 1)


def _lemma(translator: Translator, words: Sequence[str]) -> ReasonedLinks:
    source = translator.source
    found = lemmas(words, source.language) if source.words else words
    others = [lemma if lemma != word else "" for word, lemma in zip(words, found, strict=True)]
    return _exactly(positions(source.words, others), _LEMMA_WEIGHT)


def _stem(translator: Translator, words: Sequence[str]) -> ReasonedLinks:
    stems = translator.source.find(words)
    return _exactly(np.where(stems >= 0, len(translator.source.words) + stems, -1), _STEM_WEIGHT)


def _exactly(rows: Ints, weight: float) -> ReasonedLinks:
    links = Links.exact(rows)
    return ReasonedLinks.of(links._replace(weight=weight * links.weight), Reason.TRANSLATION)


def _parts(translator: Translator, words: Sequence[str]) -> ReasonedLinks:
    source = translator.source
    found = [(at, *part) for at, word in enumerate(words) for part in _parts_of(word, source)]
    word, stem, share, reason = np.array(found).reshape(-1, 4).T
    links = Links(word.astype(np.intp), stem.astype(np.intp), _PART_WEIGHT * share)
    return _as_other_stems(ReasonedLinks(links, reason.astype(np.intp)), words, source)


def _parts_of(word: str, source: Lexicon) -> Iterator[tuple[int, float, Reason]]:
    """The known stems with which a word begins or ends, each with its share of the letters."""
    shortest = 1 if source.language in IDEOGRAPHIC else _SHORTEST_PART
    for stop in range(shortest, len(word) + 1):
        for start in range(stop - shortest + 1 if stop >= len(word) - _LONGEST_ENDING else 1):
            part = word[start:stop]
            at = position(source.words, part)
            stem = position(source.stems, part) if at is None else int(source.stem_of[at])
            if stem is not None and part != word and not (start == 1 and rhyme(word, part)):
                reason = Reason.LAST_PART if start else Reason.PART
                if not _are_words(word[:start], word[stop:], source):
                    reason = Reason.LOOKALIKE
                yield stem, len(part) / len(word), reason


def _are_words(before: str, after: str, source: Lexicon) -> bool:
    """Whether the rest of a compound is a word, perhaps with a linking letter: Arbeit·s·markt."""
    return any(
        is_known(rest, source.language) or position(source.words, rest) is not None
        for rest in ((before, before[:-1]) if before else (after, after[1:]))
        if len(rest) >= _SHORTEST_PART
    )


def _lookalikes(translator: Translator, words: Sequence[str]) -> ReasonedLinks:
    source = translator.source
    near = translator.common_ngrams.nearest(words, _LOOKALIKES).ending_at(translator.common_words)
    pairs = zip(near.start.tolist(), near.end.tolist(), strict=True)
    near = near.only(np.array([not rhyme(words[i], source.words[j]) for i, j in pairs], bool))
    near = near._replace(weight=_LOOKALIKE_WEIGHT * near.weight**_LOOKALIKE_POWER)
    found = ReasonedLinks.of(near.ending_at(source.stem_of), Reason.LOOKALIKE)
    return _as_other_stems(found, words, source)


def _as_other_stems(stems: ReasonedLinks, words: Sequence[str], source: Lexicon) -> ReasonedLinks:
    """Link to each stem's row once, and not to that of the word's own stem."""
    links, reasons = stems.only(stems.links.strongest())
    other = links.end != source.find(words)[links.start]
    return ReasonedLinks(links._replace(end=len(source.words) + links.end), reasons).only(other)
