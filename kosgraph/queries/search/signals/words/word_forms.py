"""Expand a query's words to their forms in the documents of the query's own language."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from kosgraph.arrays import Ints, Mask, positions
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.queries.multilingual.partitions import LanguagePartition
from kosgraph.queries.search.evidence import MatchReason
from kosgraph.queries.search.signals.words.form_index import FormDifference, FormIndex
from kosgraph.queries.search.signals.words.query_words import QueryWord
from kosgraph.queries.translation.links import Links
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.stop_words import stop_words

# How much an occurrence counts, beside 1 for the word as typed. The last difference that applies
# is the reason that the evidence gives.
_DIFFERENCES: dict[FormDifference, tuple[float, MatchReason]] = {
    FormDifference.VARIANT: (0.45, "variant"),
    FormDifference.DERIVATION: (0.55, "stem"),
    FormDifference.INFLECTION: (0.6, "lemma"),
    FormDifference.ACCENTS: (0.45, "accents"),
    FormDifference.HYPHENATION: (0.45, "hyphenation"),
    FormDifference.COMPOUND: (0.3, "compound"),
    FormDifference.COMPLETION: (0.6, "prefix"),
}
_WEIGHTS = np.array(
    [
        prod(weight for one, (weight, _) in _DIFFERENCES.items() if one & bits)
        for bits in range(sum(FormDifference) + 1)
    ]
)


@dataclass(frozen=True)
class WordForms:
    """The forms of the words in one language's documents. Terms are rows of the `Postings`."""

    terms: FormIndex
    term_rows: Ints
    hyphenated: FormIndex
    hyphenated_rows: Ints
    stop_rows: Ints

    @classmethod
    def of(cls, graph: Graph, snapshot: Snapshot, partition: LanguagePartition) -> "WordForms":
        language, words = partition.lexicon.language, partition.lexicon.words

        def index(what: str, terms: list[str]) -> FormIndex:
            def update(cached: FormIndex | None) -> tuple[FormIndex, int | None]:
                if cached and cached.terms == terms:
                    return cached, 0
                changed = max(abs(len(terms) - len(cached.terms)), 1) if cached else None
                return FormIndex.of(terms, language, cached), changed

            key = Key("Corpus", snapshot.corpus, f"forms of {what} {language}")
            return graph.cache.renew(key, snapshot.version, FormIndex, update)

        def build() -> WordForms:
            hyphenated, rows = snapshot.texts.hyphenated.within(partition.documents)
            stops = positions(words, sorted(stop_words(language)))
            return cls(
                index("terms", words),
                partition.terms,
                index("hyphenated words", hyphenated),
                rows + len(snapshot.terms.names),
                partition.terms[stops[stops >= 0]],
            )

        return snapshot.derive(("word forms", language), build)

    def expand(self, words: Sequence[QueryWord]) -> tuple[Links, Ints]:
        """Links from the words to rows, sorted by word, and the differences of each link."""
        asked = [(at, word.form, 0) for at, word in enumerate(words)]
        for at, word in enumerate(words):
            asked += [(at, form, FormDifference.HYPHENATION) for form in word.joined]
            asked += [(at, form, FormDifference.COMPLETION) for form in word.completions]
        owners, extra = (np.array([one[part] for one in asked], np.int32) for part in (0, 2))
        form, row, differences = self.find([form for _, form, _ in asked])
        differences |= extra[form]
        least = Links(owners[form], row, -differences.astype(float)).strongest()
        return Links(owners[form], row, _WEIGHTS[differences]).only(least), differences[least]

    def find(self, forms: Sequence[str]) -> tuple[Ints, Ints, Ints]:
        """Positions in `forms`, the rows that they match, and the differences."""
        keys = self.terms.keys_of(forms)
        is_hyphenated = np.array(["-" in form for form in forms], bool)

        def found(index: FormIndex, rows: Ints, differs: Mask) -> tuple[Ints, Ints, Ints]:
            form, term, differences = index.find(keys)
            differences |= differs[form] * FormDifference.HYPHENATION
            differences[differences == 0] = FormDifference.VARIANT
            differences[term == positions(index.terms, forms)[form]] = 0
            return form, rows[term], differences

        closed = found(self.terms, self.term_rows, is_hyphenated)
        hyphenated = found(self.hyphenated, self.hyphenated_rows, ~is_hyphenated)
        form, row, differences = map(np.concatenate, zip(closed, hyphenated, strict=True))
        # A stop word is no form of another word: `comida` does not find `como`.
        kept = np.isin(differences, (0, FormDifference.ACCENTS)) | ~np.isin(row, self.stop_rows)
        return form[kept], row[kept], differences[kept]


def reason_for(differences: int, same_stem: bool) -> MatchReason:
    reasons = [reason for one, (_, reason) in _DIFFERENCES.items() if one & differences]
    return "stem" if not reasons or (same_stem and reasons[-1] == "lemma") else reasons[-1]
