"""Learn a translator for one pair of languages from thesauri and dictionaries."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from kosgraph.arrays import Floats, Ints, Sparse, position, positions, sparse, top
from kosgraph.bulk import in_bulk
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import task
from kosgraph.queries.translation.alignment import Alignment, align, with_pivot
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.links import Links
from kosgraph.queries.translation.ngram_index import NgramIndex
from kosgraph.queries.translation.parallel_text import parallel_text
from kosgraph.queries.translation.sources import TranslationSources
from kosgraph.queries.translation.spelling import MAX_LETTERS, Spelling, romanised
from kosgraph.queries.translation.table import TranslationWeights, translation_weights
from kosgraph.text.folding import unaccented

T = TypeVar("T")

IDEOGRAPHIC = "zh", "ja"

_MIN_COGNATE_WEIGHT = 0.3
_MAX_COGNATE_CANDIDATES = 20_000
_MAX_COMMON_WORDS = 100_000
_NGRAM_SIZES = 3, 4
_IDEOGRAPH_NGRAM_SIZES = 1, 2


@dataclass(frozen=True)
class PackedTexts:
    """Many texts in one array, which the cache reads far faster than a list of strings."""

    utf8: Ints
    bounds: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "PackedTexts":
        encoded = [text.encode() for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]))

    def __getitem__(self, at: int) -> str:
        return self.utf8[self.bounds[at] : self.bounds[at + 1]].tobytes().decode()


@dataclass(frozen=True)
class Translator:
    """A translation model for one pair of languages. It does not depend on any corpus."""

    source: Lexicon
    accented_words: Ints  # the source words with accents, in the order of their bare forms
    common_words: Ints  # the source words that the parallel text uses most
    common_ngrams: NgramIndex  # of those words
    target_stems: list[str]
    target_words: PackedTexts
    commonest_targets: Ints  # for each target stem, its commonest word
    target_peaks: Floats  # the weight of the strongest link to each target stem
    table: Sparse  # (source words, then source stems) × target stems
    meanings: Ints  # for each cell of the table, the target word that supports it most
    examples: Ints  # for each cell, the pair of texts that is its best example
    origins: Ints  # for each example, the number of its source, and its concept or -1
    entries: PackedTexts  # for each example from a dictionary, its two texts
    spelling: Spelling

    def with_accents(self, word: str) -> str:
        """The source word for one that was typed without its accents, or else the word itself."""
        words, accented = self.source.words, self.accented_words

        def bare(at: int) -> str:
            return unaccented([words[at]])[0]

        if position(words, word) is not None:
            return word
        at = bisect_left(accented, word, key=bare)
        return words[accented[at]] if at < len(accented) and bare(accented[at]) == word else word

    def familiarity(self, stems: Sequence[str]) -> Floats:
        """How surely each target stem is known to translate some word, from 0 to 1."""
        return np.append(self.target_peaks, 0)[positions(self.target_stems, stems)]


def translator(graph: Graph, sources: TranslationSources, source: str, target: str) -> Translator:
    """The cached translator from one primary subtag to another. There may be no sources."""
    key = Key("Vocabulary", "", f"translator {source} {target}", sources.in_graph)
    return graph.cache.get(key, sources.version, Translator, lambda: learn(sources, source, target))


def cached_for(
    graph: Graph, thesauri: Sequence[Thesaurus], what: str, kind: type[T], build: Callable[[], T]
) -> T:
    """Cache a value that is derived from several thesauri together."""
    sources = TranslationSources(thesauri)
    key = Key("Vocabulary", "", what, sources.in_graph)
    return graph.cache.get(key, sources.version, kind, build)


def ngram_sizes(language: str) -> tuple[int, int]:
    """The lengths of the shortest character n-grams that carry meaning in a language."""
    return _IDEOGRAPH_NGRAM_SIZES if language in IDEOGRAPHIC else _NGRAM_SIZES


@in_bulk()
def learn(sources: TranslationSources, source: str, target: str) -> Translator:
    pivot = sources.pivot(source, target)
    pairs = [(source, target), *([(source, pivot), (pivot, target)] if pivot else [])]
    with task(f"Learning to translate {source} into {target}", 2 * len(pairs) + 1) as advance:
        alignments = []
        for pair in pairs:
            text = parallel_text(sources, *pair)
            advance(1)
            alignments.append(align(text))
            advance(1)
        return _translator(with_pivot(*alignments) if pivot else alignments[0])


def _translator(alignment: Alignment) -> Translator:
    source, target = alignment.source, alignment.target
    weights = translation_weights(alignment)
    row, stem, weight = weights.links
    used, examples = np.unique(alignment.texts[weights.best], return_inverse=True)
    origins, entries, *_ = alignment.examples.only(used)
    common = top(alignment.uses, _MAX_COMMON_WORDS)
    common_words = [source.words[at] for at in common.tolist()]
    return Translator(
        source,
        _accented(source.words, alignment.uses),
        common,
        NgramIndex.of(common_words, ngram_sizes(source.language)),
        target.stems,
        PackedTexts.of(target.words),
        _commonest_word_of_each_stem(target, alignment.counts),
        Links(stem, row, weight).peaks(len(target.stems)).astype(np.float32),
        sparse(row, stem, (len(source.words) + len(source.stems), len(target.stems)), weight),
        alignment.counts.end[weights.best].astype(np.int32),
        examples.astype(np.int32),
        origins,
        PackedTexts.of(entries),
        Spelling.learned(_possible_cognates(alignment, weights), romanised(common_words)),
    )


def _commonest_word_of_each_stem(target: Lexicon, counts: Links) -> Ints:
    totals = np.bincount(counts.end, counts.weight, len(target.words))
    order = np.lexsort((-totals, target.stem_of))
    return order[np.diff(target.stem_of[order], prepend=-1) > 0]


def _accented(words: list[str], uses: Floats) -> Ints:
    """Of words with the same bare form, the most used comes first."""
    bare = unaccented(words)
    found = [at for at, word in enumerate(words) if word != bare[at]]
    return np.array(sorted(found, key=lambda at: (bare[at], -uses[at])), np.int32)


def _possible_cognates(alignment: Alignment, weights: TranslationWeights) -> list[tuple[str, str]]:
    """A sample of the likely translations, romanised."""
    source, target, links = alignment.source.words, alignment.target.words, weights.links
    likely = weights.best[(links.weight > _MIN_COGNATE_WEIGHT) & (links.start < len(source))]
    sample = alignment.counts.only(likely[:: len(likely) // _MAX_COGNATE_CANDIDATES + 1])
    pairs = zip(
        romanised([source[at] for at in sample.start.tolist()]),
        romanised([target[at] for at in sample.end.tolist()]),
        strict=True,
    )
    return [pair for pair in pairs if all(2 < len(word) < MAX_LETTERS for word in pair)]
