"""Learn a translator from thesauri: a concept's labels and notes are parallel text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, TypeVar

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

T = TypeVar("T")

IDEOGRAPHIC = "zh", "ja"

_MIN_WEIGHT = 0.02
_MIN_COGNATE_WEIGHT = 0.22
_MAX_COGNATE_CANDIDATES = 20_000
_MAX_WORD_PAIRINGS = 10_000_000
_PIVOT_WEIGHT = 0.8
_NGRAM_SIZES = 3, 4
_IDEOGRAPH_NGRAM_SIZES = 1, 2


@dataclass(frozen=True)
class Translator:
    """A translation model for one pair of languages. It does not depend on any corpus."""

    source: Lexicon
    uses: Ints  # for each source word, the number of parallel texts that contain it
    source_ngrams: NgramIndex
    target_stems: list[str]
    target_words: list[str]  # the shortest word of each of those stems
    dictionary: Sparse  # source stems × target stems
    origins: Ints  # for each dictionary entry, the (thesaurus, concept) that is its best example
    spelling: Spelling

    def uses_of(self, words: Sequence[str]) -> Floats:
        return np.append(self.uses, 0.0)[positions(self.source.words, words)]


class _ParallelText(NamedTuple):
    source: tuple[str, ...]
    target: tuple[str, ...]
    thesaurus: int
    concept: int


class _AlignedTexts(NamedTuple):
    words: Alignment
    stems: Alignment  # whose origins are (thesaurus, concept) rows
    uses: Counter[str]


def translator(graph: Graph, thesauri: Sequence[Thesaurus], source: str, target: str) -> Translator:
    """The cached translator from one primary subtag to another. `thesauri` may be empty."""
    what = f"translator {source} {target}"
    return cached_for(graph, thesauri, what, Translator, lambda: learn(thesauri, source, target))


def cached_for(
    graph: Graph, thesauri: Sequence[Thesaurus], what: str, kind: type[T], build: Callable[[], T]
) -> T:
    """Cache a value that is derived from several thesauri together."""
    key = Key("Vocabulary", "", what, tuple(("Vocabulary", one.name) for one in thesauri))
    return graph.cache.get(key, version_of(thesauri), kind, build)


def version_of(thesauri: Sequence[Thesaurus]) -> str:
    return digest([thesaurus.fingerprint for thesaurus in thesauri])


def ngram_sizes(language: str) -> tuple[int, int]:
    """The lengths of the shortest character n-grams that carry meaning in a language."""
    return _IDEOGRAPH_NGRAM_SIZES if language in IDEOGRAPHIC else _NGRAM_SIZES


def learn(thesauri: Sequence[Thesaurus], source: str, target: str) -> Translator:
    with task(f"Learning to translate {source} into {target}", 3) as advance:
        by_word, by_stem, uses = _dictionary(thesauri, source, target)
        advance(1)
        if pivot := _pivot(thesauri, source, target):
            to_pivot = _dictionary(thesauri, source, pivot)
            from_pivot = _dictionary(thesauri, pivot, target)
            by_word = _with_pivot(by_word, to_pivot.words, from_pivot.words)
            by_stem = _with_pivot(by_stem, to_pivot.stems, from_pivot.stems)
            uses |= to_pivot.uses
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
            by_stem.origins,
            _spelling(by_word),
        )


def _dictionary(thesauri: Sequence[Thesaurus], source: str, target: str) -> _AlignedTexts:
    texts = _parallel_texts(thesauri, source, target)
    concepts = np.array([text[2:] for text in texts], np.int32).reshape(-1, 2)

    def aligned(left: Sequence[Sequence[str]], right: Sequence[Sequence[str]]) -> Alignment:
        found = align(left, right)
        strong = found.links.weight >= _MIN_WEIGHT
        return found._replace(
            links=found.links.only(strong), origins=concepts[found.origins[strong]]
        )

    sources, targets = [text.source for text in texts], [text.target for text in texts]
    return _AlignedTexts(
        aligned(sources, targets),
        aligned([stems(one, source) for one in sources], [stems(one, target) for one in targets]),
        Counter(word for one in sources for word in set(one)),
    )


def _parallel_texts(thesauri: Sequence[Thesaurus], source: str, target: str) -> list[_ParallelText]:
    """Shortest first: short texts are the best examples, and the list may be truncated."""
    found: dict[tuple[tuple[str, ...], ...], _ParallelText] = {}
    for number, thesaurus in enumerate(thesauri):
        for concept, left, right in _equivalents(thesaurus, source, target):
            pair = tuple(words(left)), tuple(words(right))
            if all(pair):
                found.setdefault(pair, _ParallelText(*pair, number, concept))
    texts = sorted(found.values(), key=lambda text: len(text.source) * len(text.target))
    pairings = np.cumsum([len(text.source) * len(text.target) for text in texts])
    return texts[: np.searchsorted(pairings, _MAX_WORD_PAIRINGS)]


def _equivalents(thesaurus: Thesaurus, source: str, target: str) -> Iterator[tuple[int, str, str]]:
    """Pairs of a concept's labels (at least one is preferred), and pairs of notes of one kind."""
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
    """A third language that links the two through far more concepts than they share directly."""

    def shared(*languages: str) -> int:
        return sum(len(one) for one in thesauri if set(languages) <= set(one.languages))

    others = dict.fromkeys(language for one in thesauri for language in one.languages)
    coverage = {
        other: min(shared(source, other), shared(other, target))
        for other in others
        if other not in (source, target)
    }
    best = max(coverage, key=lambda other: (coverage[other], other == "en"), default=None)
    return best if best and coverage[best] > 1.5 * shared(source, target) else None


def _with_pivot(direct: Alignment, to_pivot: Alignment, from_pivot: Alignment) -> Alignment:
    """Add the links that go through a pivot language."""
    sources = sorted({*direct.sources, *to_pivot.sources})
    targets = sorted({*direct.targets, *from_pivot.targets})
    shape = len(from_pivot.sources), len(from_pivot.targets)
    onward = sparse(*from_pivot.links[:2], shape, from_pivot.links.weight)
    middle = positions(from_pivot.sources, to_pivot.targets)[to_pivot.links.end]
    first = np.flatnonzero(middle >= 0)
    owner, second = cells_of(onward, middle[first])
    first = first[owner]
    indirect = Links(
        positions(sources, to_pivot.sources)[to_pivot.links.start[first]],
        positions(targets, from_pivot.targets)[onward.indices[second]],
        _PIVOT_WEIGHT * to_pivot.links.weight[first] * onward.data[second],
    )
    known = Links(
        positions(sources, direct.sources)[direct.links.start],
        positions(targets, direct.targets)[direct.links.end],
        direct.links.weight,
    )
    links = Links.joined(known, indirect)
    best = links.strongest()
    best = best[links.weight[best] >= _MIN_WEIGHT]
    origins = np.concatenate([direct.origins, to_pivot.origins[first]])
    return Alignment(sources, targets, links.only(best), origins[best])


def _spelling(by_word: Alignment) -> Spelling:
    sources, targets = romanised(by_word.sources), romanised(by_word.targets)
    likely = by_word.links.only(by_word.links.weight > _MIN_COGNATE_WEIGHT)
    pairs = [(sources[i], targets[j]) for i, j in zip(likely.start, likely.end, strict=True)]
    pairs = [pair for pair in pairs if all(2 < len(word) < MAX_LETTERS for word in pair)]
    return Spelling.learned(pairs[:: len(pairs) // _MAX_COGNATE_CANDIDATES + 1], sources)
