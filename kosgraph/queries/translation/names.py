"""Match the words that are borrowed and not translated: names, numbers and cognates."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel

from kosgraph.arrays import Floats, Mask, positions
from kosgraph.queries.translation.learning import Translator
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.links import Links
from kosgraph.queries.translation.spelling import romanised, spellable
from kosgraph.queries.translation.target_index import TargetIndex
from kosgraph.text.folding import unaccented
from kosgraph.text.lemmas import is_known, lemmas
from kosgraph.text.stems import stems
from kosgraph.text.stop_words import stop_words

_FALSE_FRIEND_PENALTY = 0.9

_CANDIDATES = 100
_MIN_ODDS = 20
# Short words resemble each other by chance, so a match must also be close and long.
_ODDS_POWER, _FIT_POWER, _GAIN_PER_LETTER = 0.3, 2, 1.28
_SPELLING_WEIGHT = 1.8
_WEIGHT_OF_NO_MATCH = 8
_DOUBT_POWER = 0.3
# A term is less likely to be a name if it is an ordinary word, or translates some other word.
_ORDINARY_TERM_PENALTY = 0.5
_FAMILIAR_TERM_PENALTY = 0.7
_SHARED_LETTERS = 2
# `queen` is not `quedó`. Such a match stays too weak to make a hit by itself.
_LEAST_COGNATE_SIMILARITY, _MOST_FOR_A_DISTANT_WORD = 0.65, 0.55


def same_words(
    words: Sequence[str], certainty: Floats, translator: Translator, lexicon: Lexicon
) -> Links:
    """Link words to their own stems. German `Gift` is not `gift`, if both have translations."""
    stops = stop_words(lexicon.language)
    found = positions(lexicon.words, ["" if word in stops else word for word in words])
    links = Links.exact(found).ending_at(lexicon.stem_of)
    familiarity = translator.familiarity([lexicon.stems[at] for at in links.end.tolist()])
    both_known = np.minimum(certainty[links.start], familiarity)
    return links._replace(weight=1 - _FALSE_FRIEND_PENALTY * both_known)


def similar_words(
    words: Sequence[str],
    certainty: Floats,
    translator: Translator,
    lexicon: Lexicon,
    targets: TargetIndex,
) -> Links:
    """Link words to stems by spelling. Part of the weight is reserved for there being no match."""
    links = _spelt_alike(words, translator, targets)
    terms, term_of = np.unique(links.end, return_inverse=True)
    ordinary = np.array([is_known(lexicon.words[at], lexicon.language) for at in terms], bool)
    familiarity = translator.familiarity([lexicon.stems[at] for at in lexicon.stem_of[terms]])
    prior = (1 - _ORDINARY_TERM_PENALTY * ordinary) * (1 - _FAMILIAR_TERM_PENALTY * familiarity)
    links = links._replace(weight=links.weight * prior[term_of])
    links = links.scaled((1 - certainty) ** _DOUBT_POWER)
    best = links.ending_at(lexicon.stem_of).strongest()
    distant = _are_distant(links.only(best), words, translator.source.language, lexicon)
    links = links.only(best).ending_at(lexicon.stem_of)
    totals = np.bincount(links.start, links.weight, len(words)) + _WEIGHT_OF_NO_MATCH
    # The word itself takes its share from the others, but `same_words` weighs it.
    own = np.append(lexicon.stem_of, -1)[positions(lexicon.words, words)]
    weights = links.scaled(_SPELLING_WEIGHT / totals).weight
    weights[distant] = np.minimum(weights[distant], _MOST_FOR_A_DISTANT_WORD)
    return links._replace(weight=weights).only(links.end != own[links.start])


def _are_distant(links: Links, words: Sequence[str], language: str, lexicon: Lexicon) -> Mask:
    """Where an ordinary word is not spelt almost like the term, although the script is the same."""
    pairs = zip(links.start.tolist(), links.end.tolist(), strict=True)

    def is_distant(word: str, term: str) -> bool:
        if not (is_known(word, language) and "".join(unaccented([word, term])).isascii()):
            return False
        one, other = unaccented(lemmas([word], language) + lemmas([term], lexicon.language))
        return Indel.normalized_similarity(one, other) < _LEAST_COGNATE_SIMILARITY

    return np.array([is_distant(words[i], lexicon.words[j]) for i, j in pairs], bool)


def _spelt_alike(words: Sequence[str], translator: Translator, targets: TargetIndex) -> Links:
    """Link words to target words, weighted by the evidence that the two are one word."""
    sources = spellable([*words, *_without_prefixes(words, translator.source.language)])
    near = targets.respelt.nearest(sources, _CANDIDATES)
    distinct, candidate_of = np.unique(near.end, return_inverse=True)
    candidates = romanised([targets.words[at] for at in distinct.tolist()])
    odds, fit, letters = translator.spelling.compare(sources, candidates, near.start, candidate_of)
    evidence = odds**_ODDS_POWER * fit**_FIT_POWER * _GAIN_PER_LETTER**letters
    return Links(near.start % max(len(words), 1), near.end, evidence).only(odds > _MIN_ODDS)


def _without_prefixes(words: Sequence[str], language: str) -> list[str]:
    """Each word from where its stem begins, as after an Arabic article. Empty if that is all."""
    pairs = zip(words, stems(words, language), strict=True)
    return [
        word[at:] if (at := word.find(stem[:_SHARED_LETTERS])) > 0 else "" for word, stem in pairs
    ]
