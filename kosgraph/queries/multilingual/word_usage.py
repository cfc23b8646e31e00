"""How much each language uses a word, going by a corpus, its thesauri and its dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, position
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual.partitions import language_partition
from kosgraph.store.dictionaries import Dictionary
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.folding import unaccented
from kosgraph.text.languages import primary
from kosgraph.text.words import words

# This is added to each total, so that the words of a tiny source do not seem common.
_UNSEEN_USES = 20_000
_TYPED_WITHOUT_ACCENTS = 0.3
_SAMPLED_TEXTS = 100_000
_SAMPLED_WORDS = 2000
_MIN_LETTER_SHARE = 1e-4


class Usage(NamedTuple):
    """One source's words in one language: a word's share of all uses, and the usual letters."""

    share: Callable[[str], float]
    letters: str
    size: int  # the number of different words


@dataclass(frozen=True)
class _WordShares:
    keys: list[str]  # sorted; each is a language, a space and a word
    shares: Floats
    languages: dict[str, tuple[str, int]]  # the letters and the size of each

    @classmethod
    def of(cls, texts: Mapping[str, list[str]]) -> "_WordShares":
        shares, languages = {}, {}
        for language, some in texts.items():
            counts = Counter(words(" ".join(_sample(some, _SAMPLED_TEXTS))))
            languages[language] = _letters(list(counts)), len(counts)
            total = counts.total() + _UNSEEN_USES
            plain = _without_accents(list(counts), list(counts.values()))
            for word in {*counts, *plain}:
                shares[f"{language} {word}"] = (counts[word] + plain.get(word, 0)) / total
        keys = sorted(shares)
        return cls(keys, np.array([shares[key] for key in keys], np.float32), languages)

    def usages(self) -> dict[str, Usage]:
        return {
            name: Usage(partial(self._share, name), *rest) for name, rest in self.languages.items()
        }

    def _share(self, language: str, word: str) -> float:
        at = position(self.keys, f"{language} {word}")
        return 0.0 if at is None else float(self.shares[at])


def corpus_usage(graph: Graph, snapshot: Snapshot, language: str) -> Usage:
    """A word is used once by each document that has it."""
    partition, terms = language_partition(graph, snapshot, language), snapshot.terms
    own = partition.lexicon.words

    def measure() -> tuple[Floats, str]:
        inside = partition.documents
        uses = terms.sizes if inside is None else terms.counts.sign() @ inside.astype(np.float32)
        return uses[partition.terms] / (uses.sum() + _UNSEEN_USES), _letters(own)

    shares, letters = snapshot.derive(("word shares", language), measure)

    def share(word: str) -> float:
        if (at := position(own, word)) is not None:
            return float(shares[at])
        if not word.isascii():
            return 0.0
        plain = snapshot.derive(("plain shares", language), lambda: _without_accents(own, shares))
        return plain.get(word, 0.0)

    return Usage(share, letters, len(own))


def thesaurus_usage(graph: Graph, thesaurus: Thesaurus) -> dict[str, Usage]:
    def build() -> _WordShares:
        texts = defaultdict(list)
        for _, text, tag, _ in (*thesaurus.labels, *thesaurus.notes):
            texts[primary(tag)].append(text)
        return _WordShares.of({language: texts[language] for language in thesaurus.languages})

    key = Key("Vocabulary", thesaurus.name, "word shares")
    return graph.cache.get(key, thesaurus.fingerprint, _WordShares, build).usages()


def dictionary_usage(graph: Graph, dictionary: Dictionary) -> dict[str, Usage]:
    def build() -> _WordShares:
        texts: dict[str, list[str]] = defaultdict(list)
        for table in dictionary.tables(dictionary.languages):
            for language, cells in table.items():
                texts[language] += cells
        return _WordShares.of(texts)

    key = Key("Dictionary", dictionary.name, "word shares")
    return graph.cache.get(key, dictionary.fingerprint, _WordShares, build).usages()


def _without_accents(written: list[str], uses: Sequence[float] | Floats) -> dict[str, float]:
    """The uses of the words that have accents, under the forms in which they may be typed."""
    accented = [at for at, word in enumerate(written) if not word.isascii()]
    found: dict[str, float] = defaultdict(float)
    for at, plain in zip(accented, unaccented([written[at] for at in accented]), strict=True):
        if plain.isascii():
            found[plain] += _TYPED_WITHOUT_ACCENTS * float(uses[at])
    return found


def _letters(written: list[str]) -> str:
    counts = Counter("".join(_sample(written, _SAMPLED_WORDS)))
    least = counts.total() * _MIN_LETTER_SHARE
    return "".join(letter for letter, count in counts.items() if count > least)


def _sample(texts: list[str], size: int) -> list[str]:
    return texts[:: len(texts) // size + 1]
