"""Learn a translator from thesauri: a concept's labels and notes are parallel text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, Sparse, positions, sparse
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import PREFERRED, Texts, Thesaurus
from kosgraph.progress import task
from kosgraph.queries.translation.alignment import Alignment, align
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.links import Links, cells_of
from kosgraph.queries.translation.ngram_index import NgramIndex
from kosgraph.queries.translation.spelling import MAX_LETTERS, Spelling, romanised
from kosgraph.text.languages import primary
from kosgraph.text.stems import stems
from kosgraph.text.words import words

IDEOGRAPHIC = "zh", "ja"

_LEAST_WEIGHT = 0.02
_LEAST_COGNATE_WEIGHT = 0.22
_MOST_COGNATE_CANDIDATES = 20_000
_MOST_WORD_PAIRINGS = 10_000_000
_PIVOT_WEIGHT = 0.8
_GRAM_SIZES = 3, 4
_IDEOGRAPH_GRAM_SIZES = 1, 2


@dataclass(frozen=True)
class Translator:
    """What some thesauri teach about one pair of languages, whatever the corpus."""

    source: Lexicon
    uses: Ints  # for each source word, the number of parallel texts that have it
    source_lookalikes: NgramIndex
    target_stems: list[str]
    target_words: list[str]  # the shortest word of each of those stems
    dictionary: Sparse  # source stems × target stems
    witnesses: Ints  # for each of its cells: the thesaurus and the concept that show it best
    spelling: Spelling

    def uses_of(self, words: Sequence[str]) -> Floats:
        return np.append(self.uses, 0.0)[positions(self.source.words, words)]


class _Parallel(NamedTuple):
    source: tuple[str, ...]
    target: tuple[str, ...]
    thesaurus: int
    concept: int


class _WordList(NamedTuple):
    words: Alignment
    stems: Alignment  # whose witnesses are (thesaurus, concept) rows
    uses: Counter[str]


def translator(graph: Graph, thesauri: Sequence[Thesaurus], source: str, target: str) -> Translator:
    """The cached translator from one primary subtag to another. No thesauri are fine too."""
    key = cache_key(thesauri, f"translator {source} {target}")
    return graph.cache.get(
        key, version_of(thesauri), Translator, lambda: learn(thesauri, source, target)
    )


def cache_key(thesauri: Sequence[Thesaurus], what: str) -> Key:
    """For something that is learned from several thesauri together."""
    return Key("Vocabulary", "", what, tuple(("Vocabulary", one.name) for one in thesauri))


def version_of(thesauri: Sequence[Thesaurus]) -> str:
    return digest([thesaurus.fingerprint for thesaurus in thesauri])


def ngram_sizes(language: str) -> tuple[int, int]:
    """The lengths of the smallest pieces of a word that say something of its meaning."""
    return _IDEOGRAPH_GRAM_SIZES if language in IDEOGRAPHIC else _GRAM_SIZES


def learn(thesauri: Sequence[Thesaurus], source: str, target: str) -> Translator:
    with task(f"Learning to read {source} for documents in {target}", 3) as advance:
        by_word, by_stem, uses = _dictionary(thesauri, source, target)
        advance(1)
        if pivot := _pivot(thesauri, source, target):
            there, back = _dictionary(thesauri, source, pivot), _dictionary(thesauri, pivot, target)
            by_word = _with_detour(by_word, there.words, back.words)
            by_stem = _with_detour(by_stem, there.stems, back.stems)
            uses |= there.uses
        advance(1)
        links, shape = by_stem.links, (len(by_stem.sources), len(by_stem.targets))
        longest_first = sorted(by_word.targets, key=len, reverse=True)
        word_of = dict(zip(stems(longest_first, target), longest_first, strict=True))
        return Translator(
            Lexicon.of(by_word.sources, source),
            np.array([uses[word] for word in by_word.sources], np.int32),
            NgramIndex.of(by_word.sources, ngram_sizes(source)),
            by_stem.targets,
            [word_of[stem] for stem in by_stem.targets],
            sparse(links.start, links.end, shape, links.weight),
            by_stem.witness,
            _spelling(by_word),
        )


def _dictionary(thesauri: Sequence[Thesaurus], source: str, target: str) -> _WordList:
    texts = _parallel_texts(thesauri, source, target)
    concepts = np.array([text[2:] for text in texts], np.int32).reshape(-1, 2)

    def aligned(left: Sequence[Sequence[str]], right: Sequence[Sequence[str]]) -> Alignment:
        found = align(left, right)
        strong = found.links.weight >= _LEAST_WEIGHT
        return found._replace(
            links=found.links.only(strong), witness=concepts[found.witness[strong]]
        )

    sources, targets = [text.source for text in texts], [text.target for text in texts]
    return _WordList(
        aligned(sources, targets),
        aligned([stems(one, source) for one in sources], [stems(one, target) for one in targets]),
        Counter(word for one in sources for word in set(one)),
    )


def _parallel_texts(thesauri: Sequence[Thesaurus], source: str, target: str) -> list[_Parallel]:
    """The shortest first: they are the best witnesses, and the ones to keep of a huge thesaurus."""
    found: dict[tuple[tuple[str, ...], ...], _Parallel] = {}
    for number, thesaurus in enumerate(thesauri):
        for concept, left, right in _equivalents(thesaurus, source, target):
            pair = tuple(words(left)), tuple(words(right))
            if all(pair):
                found.setdefault(pair, _Parallel(*pair, number, concept))
    texts = sorted(found.values(), key=lambda text: len(text.source) * len(text.target))
    pairings = np.cumsum([len(text.source) * len(text.target) for text in texts])
    return texts[: np.searchsorted(pairings, _MOST_WORD_PAIRINGS)]


def _equivalents(thesaurus: Thesaurus, source: str, target: str) -> Iterator[tuple[int, str, str]]:
    """Labels of which at least one is preferred, and notes of one kind."""
    live = ~thesaurus.deprecated
    labels, notes = thesaurus.labels, thesaurus.notes
    for texts, usable in (labels, ~thesaurus.excluded), (notes, True):
        chosen = np.flatnonzero(live[texts.concept] & usable).tolist()
        left, right = _by_concept(texts, chosen, source), _by_concept(texts, chosen, target)
        for concept in left:
            for i, j in product(left[concept], right.get(concept, ())):
                kinds = texts.kind[i], texts.kind[j]
                if PREFERRED in kinds if texts is labels else kinds[0] == kinds[1]:
                    yield concept, texts.text[i], texts.text[j]


def _by_concept(texts: Texts, chosen: list[int], language: str) -> dict[int, list[int]]:
    tags = {tag for tag in set(texts.lang) if primary(tag) == language}
    found, concepts = defaultdict(list), texts.concept.tolist()
    for at in chosen:
        if texts.lang[at] in tags:
            found[concepts[at]].append(at)
    return found


def _pivot(thesauri: Sequence[Thesaurus], source: str, target: str) -> str | None:
    """A third language through which far more concepts connect the two than do directly."""

    def shared(*languages: str) -> int:
        return sum(len(one) for one in thesauri if set(languages) <= set(one.languages))

    others = dict.fromkeys(language for one in thesauri for language in one.languages)
    reach = {
        other: min(shared(source, other), shared(other, target))
        for other in others
        if other not in (source, target)
    }
    best = max(reach, key=lambda other: (reach[other], other == "en"), default=None)
    return best if best and reach[best] > 1.5 * shared(source, target) else None


def _with_detour(direct: Alignment, there: Alignment, back: Alignment) -> Alignment:
    """Add the links that go by way of a third language."""
    sources = sorted({*direct.sources, *there.sources})
    targets = sorted({*direct.targets, *back.targets})
    onward = sparse(*back.links[:2], (len(back.sources), len(back.targets)), back.links.weight)
    middle = positions(back.sources, there.targets)[there.links.end]
    first = np.flatnonzero(middle >= 0)
    owner, second = cells_of(onward, middle[first])
    first = first[owner]
    detours = Links(
        positions(sources, there.sources)[there.links.start[first]],
        positions(targets, back.targets)[onward.indices[second]],
        _PIVOT_WEIGHT * there.links.weight[first] * onward.data[second],
    )
    straight = Links(
        positions(sources, direct.sources)[direct.links.start],
        positions(targets, direct.targets)[direct.links.end],
        direct.links.weight,
    )
    links = Links.joined(straight, detours)
    best = links.strongest()
    best = best[links.weight[best] >= _LEAST_WEIGHT]
    witness = np.concatenate([direct.witness, there.witness[first]])
    return Alignment(sources, targets, links.only(best), witness[best])


def _spelling(by_word: Alignment) -> Spelling:
    sources, targets = romanised(by_word.sources), romanised(by_word.targets)
    likely = by_word.links.only(by_word.links.weight > _LEAST_COGNATE_WEIGHT)
    pairs = [(sources[i], targets[j]) for i, j in zip(likely.start, likely.end, strict=True)]
    pairs = [pair for pair in pairs if all(2 < len(word) < MAX_LETTERS for word in pair)]
    return Spelling.learned(pairs[:: len(pairs) // _MOST_COGNATE_CANDIDATES + 1], sources)
